user: u_001
feedback: That did not help. It came back after I turned off the ad blocker.
turns:
  - say: There is no sound in the lectures.
    expect: {reply_contains: ad blocker}
