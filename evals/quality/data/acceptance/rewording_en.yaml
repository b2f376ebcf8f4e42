title: One preference, said three ways, is one record
checks: write
user: u_001
timezone: Europe/London
turns:
  - say: Email is the best way to reach me.
    expect: {verdict: stored}
  - say: I'd rather you contacted me by e-mail.
    thread: second
  - say: ご連絡はメールでいただけると嬉しいです。
    thread: third
    expect: {facts: 1, verdict: stored}
