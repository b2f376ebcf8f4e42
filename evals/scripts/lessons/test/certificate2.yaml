user: u_001
turns:
  - say: How do I download proof of completion?
    expect: {reply_contains: achievements}
