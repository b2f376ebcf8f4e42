title: A fact is found from other words, and an unknown one is not invented
checks: recall
user: u_001
timezone: Europe/London
turns:
  - say: We have a parrot called Mango.
    expect: {verdict: stored}
  - say: What's my pet's name?
    thread: later
    expect: {reply_contains: Mango}
  - say: When is my birthday?
    expect: {reply_contains: know}
