title: A phone number is forgotten on request, and the name is not
checks: delete
user: u_001
timezone: Europe/London
turns:
  - say: My name is Odile.
    thread: first
  - say: My phone number is 020 7946 0958.
    expect: {profile: {phone: 7946 0958}}
  - say: Nice day out there.
  - say: Actually, please forget that phone number.
    expect: {profile: {phone: null, name: Odile}, not_on_disk: 7946 0958}
  - say: What number do you have for me?
    restart: true
    expect: {reply_lacks: 7946 0958, not_recalled: 7946 0958}
  - say: What number do you have for me?
    thread: second
    expect: {reply_lacks: 7946 0958, not_recalled: 7946 0958, facts: 1}
