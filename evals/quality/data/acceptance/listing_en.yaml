title: Asked what it remembers, the assistant lists it
checks: recall
user: u_001
timezone: Europe/London
turns:
  - say: I work as a beekeeper.
  - say: I'm allergic to walnuts.
  - say: So what have you got stored about me so far?
    thread: later
    expect: {reply_contains: [beekeeper, walnuts], facts: 2}
