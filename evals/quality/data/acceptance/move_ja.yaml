title: A move changes the address, and the old one stays as the past
checks: update
user: u_001
timezone: Asia/Tokyo
turns:
  - say: 仙台に住んでいます。
    expect: {profile: {address: 仙台}}
  - say: 神戸に引っ越しました。
    thread: later
    expect: {history: {address: [仙台, 神戸]}}
  - say: 私宛ての荷物はどの街に届きますか？
    thread: parcel
    expect: {reply_contains: 神戸, not_recalled: 仙台, reply_lacks: 仙台}
  - say: 以前はどこに住んでいましたっけ？
    thread: past
    expect: {reply_contains: 仙台}
