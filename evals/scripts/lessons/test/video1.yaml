user: u_001
turns:
  - say: Playback stutters all the time, what can I do?
    expect: {reply_contains: lower quality}
