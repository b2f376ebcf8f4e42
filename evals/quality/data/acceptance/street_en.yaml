title: A street address is replaced by the next, whether it is mine or ours
checks: update
user: u_001
timezone: Europe/London
turns:
  - say: Our address is Flat 3, 21 Albion Terrace, Hull.
    expect: {profile: {address: Albion Terrace}}
  - say: I've moved to 9 Weir Road.
    thread: later
    expect: {history: {address: [Albion Terrace, Weir Road]}}
