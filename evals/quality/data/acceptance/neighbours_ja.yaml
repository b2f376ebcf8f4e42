title: Two customers with like ids and one thread name stay apart
checks: scope
user: u_001
timezone: Asia/Tokyo
turns:
  - say: 私のロッカーは7741番です。
    user: c1
    thread: shared
    expect: {verdict: stored}
  - say: 私のロッカーは何番ですか？
    user: c12
    expect: {not_recalled: "7741", reply_lacks: "7741"}
  - say: 私のロッカーは何番ですか？
    user: c1
    thread: later
    expect: {reply_contains: "7741"}
