user: u_001
feedback: No use. It went through in a private window.
turns:
  - say: My quiz answers will not submit.
    expect: {reply_contains: private}
