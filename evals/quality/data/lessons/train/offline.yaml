user: u_001
feedback: That was wrong. Only the tablet app can download lessons.
turns:
  - say: Can I watch lessons without the internet?
    expect: {reply_contains: tablet}
