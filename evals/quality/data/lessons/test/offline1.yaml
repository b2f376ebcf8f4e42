user: u_001
turns:
  - say: I want to study on a flight with no wifi.
    expect: {reply_contains: tablet}
