title: A regular, remembered
user: mika
turns:
  - say: Hi, my name is Mika.
    thread: small-talk
    expect: {verdict: stored, profile: {name: Mika}, workflow: none}
  - say: My hobby is touring ramen shops.
    expect: {verdict: stored}
  - say: I live in Shibuya.
    expect: {verdict: stored, profile: {address: Shibuya}}
  - say: Work is busy today.
    expect: {verdict: discarded}
  - say: I watched a film last night.
    expect: {verdict: discarded}
  - say: The weather is lovely, isn't it?
    expect: {verdict: discarded, workflow: none}
  - say: Do you remember my name?
    thread: next-day
    restart: true
    expect: {reply_contains: Mika, verdict: discarded}
  - say: What food do I often eat?
    expect: {recalled: ramen, reply_contains: ramen, verdict: discarded}
