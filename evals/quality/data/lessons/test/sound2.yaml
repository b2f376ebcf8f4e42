user: u_001
turns:
  - say: Why is the audio silent on my course?
    expect: {reply_contains: ad blocker}
