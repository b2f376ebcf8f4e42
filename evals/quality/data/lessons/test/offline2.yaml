user: u_001
turns:
  - say: Is there a way to view the course offline?
    expect: {reply_contains: tablet}
