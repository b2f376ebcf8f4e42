title: A name and a habit are kept, and the reply does not take them for its own
checks: write
user: u_001
timezone: Europe/London
turns:
  - say: I go by Robin.
    expect: {profile: {name: Robin}, reply_lacks: I go by}
  - say: I spend my Sundays visiting old churches.
    thread: later
    expect: {verdict: stored, reply_lacks: I spend my}
