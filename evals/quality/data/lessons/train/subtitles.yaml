user: u_001
feedback: Not there. They were under the globe icon.
turns:
  - say: How do I get subtitles?
    expect: {reply_contains: globe}
