title: One more device replaces none, and one given away ends
checks: invalidate
user: u_001
timezone: Asia/Tokyo
turns:
  - say: プリンターを持っています。
  - say: スキャナーも買いました。
  - say: タブレットも持っています。
    expect: {facts: 3}
  - say: タブレットは人に譲りました。
    expect: {facts: 2}
  - say: 私が持っている機器は何ですか？
    thread: later
    expect: {recalled: [プリンター, スキャナー], reply_contains: [プリンター, スキャナー], reply_lacks: タブレット}
