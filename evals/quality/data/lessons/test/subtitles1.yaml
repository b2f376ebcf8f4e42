user: u_001
turns:
  - say: Can I turn on captions?
    expect: {reply_contains: globe}
