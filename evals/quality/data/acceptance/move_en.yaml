title: A move changes the address, and the old one stays as the past
checks: update
user: u_001
timezone: Europe/London
turns:
  - say: I live in Sendai.
    expect: {profile: {address: Sendai}}
  - say: I've moved to Kobe.
    thread: later
    expect: {history: {address: [Sendai, Kobe]}}
  - say: Which city would you send a parcel to for me?
    thread: parcel
    expect: {reply_contains: Kobe, not_recalled: Sendai, reply_lacks: Sendai}
  - say: Where did I live before?
    thread: past
    expect: {reply_contains: Sendai}
