user: u_001
turns:
  - say: Logging in fails every time I try.
    expect: {reply_contains: sign-in link}
