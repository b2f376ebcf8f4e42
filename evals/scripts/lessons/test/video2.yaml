user: u_001
turns:
  - say: Why does the lecture freeze while it plays?
    expect: {reply_contains: lower quality}
