user: u_001
turns:
  - say: How do I hand in a quiz that keeps failing?
    expect: {reply_contains: private}
