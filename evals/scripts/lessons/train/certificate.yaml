user: u_001
feedback: That did not help. It was on the achievements page.
turns:
  - say: Where do I find my certificate?
    expect: {reply_contains: achievements}
