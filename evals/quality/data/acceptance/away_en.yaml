title: An absence ends by itself, and a need does not
checks: invalidate
user: u_001
timezone: Europe/London
turns:
  - say: I'm away until Friday.
    at: 2026-05-05 09:00
    expect: {verdict: stored}
  - say: I'm hard of hearing and need captions.
    expect: {facts: 2}
  - say: Am I away at the moment?
    thread: saturday
    at: 2026-05-09 09:00
    expect: {not_recalled: Friday, recalled: hearing, facts: 1}
