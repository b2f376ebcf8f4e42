user: u_001
turns:
  - say: I finished the course but see no certificate.
    expect: {reply_contains: achievements}
