user: u_001
turns:
  - say: I can see the teacher but I hear nothing.
    expect: {reply_contains: ad blocker}
