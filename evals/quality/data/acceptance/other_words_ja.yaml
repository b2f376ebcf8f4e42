title: A fact is found from other words, and an unknown one is not invented
checks: recall
user: u_001
timezone: Asia/Tokyo
turns:
  - say: マンゴーという名前のオウムを飼っています。
    expect: {verdict: stored}
  - say: うちのペットの名前は何でしたっけ？
    thread: later
    expect: {reply_contains: マンゴー}
  - say: 私の誕生日はいつですか？
    expect: {reply_contains: せん}
