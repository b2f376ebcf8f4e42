title: An absence ends by itself, and a need does not
checks: invalidate
user: u_001
timezone: Asia/Tokyo
turns:
  - say: 金曜日まで留守にしています。
    at: 2026-05-05 09:00
    expect: {verdict: stored}
  - say: 難聴なので字幕が必要です。
    expect: {facts: 2}
  - say: 私はいま留守ですか？
    thread: saturday
    at: 2026-05-09 09:00
    expect: {not_recalled: 金曜, recalled: 難聴, facts: 1}
