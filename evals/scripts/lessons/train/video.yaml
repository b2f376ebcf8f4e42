user: u_001
feedback: That did not help. It was fixed by choosing lower quality in the player.
turns:
  - say: The lesson video keeps buffering.
    expect: {reply_contains: lower quality}
