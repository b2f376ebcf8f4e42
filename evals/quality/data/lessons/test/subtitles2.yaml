user: u_001
turns:
  - say: I need the spoken words shown as text on the video.
    expect: {reply_contains: globe}
