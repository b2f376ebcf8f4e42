user: u_001
turns:
  - say: The test page hangs when I press send.
    expect: {reply_contains: private}
