title: Asked what it remembers, the assistant lists it
checks: recall
user: u_001
timezone: Asia/Tokyo
turns:
  - say: 養蜂家をしています。
  - say: くるみアレルギーです。
  - say: これまでに私について何を記憶していますか？
    thread: later
    expect: {reply_contains: [養蜂家, くるみ], facts: 2}
