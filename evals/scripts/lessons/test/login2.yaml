user: u_001
turns:
  - say: My sign-in is not working, what now?
    expect: {reply_contains: sign-in link}
