title: One preference, said three ways, is one record
checks: write
user: u_001
timezone: Asia/Tokyo
turns:
  - say: 連絡はメールが一番助かります。
    expect: {verdict: stored}
  - say: 何かあればEメールでお知らせください。
    thread: second
  - say: Please get in touch by email.
    thread: third
    expect: {facts: 1, verdict: stored}
