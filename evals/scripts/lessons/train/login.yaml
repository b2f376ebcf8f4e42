user: u_001
feedback: That did not help. What worked was asking for a sign-in link by email.
turns:
  - say: I can't get into my account.
    expect: {reply_contains: sign-in link}
