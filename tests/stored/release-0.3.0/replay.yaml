title: Thread fee, 2026-12-31
replay: true
user: 常連
timezone: Asia/Tokyo
turns:
- say: How much is the late fee on LN-100?
  thread: fee
  at: '2026-12-31T18:29:06.121255+09:00'
  original_reply: Happy to help. The fee on Kitchen Gardens, due April 20, 2026, is
    $3.
  expect:
    workflow: late_fee
    outcome: told
    details:
      loan_id: LN-100
    action: none
  tools:
  - tool: find_loan
    arguments: '{"loan_id": "LN-100"}'
    result: '{"title": {"en": "Kitchen Gardens", "ja": "家庭菜園"}, "fee": 3, "due": {"najimi:date":
      "2026-04-20"}}'
remembered:
  facts:
  - id: d06586e067b56a91
    text: 住所は仙台です
    at: '2026-12-01T18:29:05.898539+09:00'
    learned_at: '2026-12-31T09:29:05.944437Z'
    importance: 0.9
    slot: address
    value: 仙台
    confidence: 0.9
    valid_from: '2026-12-01T18:29:05.898539+09:00'
    valid_to: '2026-12-31T18:29:05.999042+09:00'
    sources:
    - id: 855fa87090b58f35
      quote: 住所は仙台です
      at: '2026-12-01T18:29:05.898539+09:00'
      effective_at: '2026-12-01T18:29:05.898539+09:00'
      learned_at: '2026-12-31T09:29:05.944437Z'
      confidence: 0.9
      origin: judge
      thread: default
      reason: A lasting fact.
  - id: 37b0c4ddaae72fc8
    text: 住所は神戸です
    at: '2026-12-31T18:29:05.999042+09:00'
    learned_at: '2026-12-31T09:29:06.060004Z'
    importance: 0.9
    slot: address
    value: 神戸
    confidence: 0.9
    valid_from: '2026-12-31T18:29:05.999042+09:00'
    sources:
    - id: 90d3c00cdffb77a5
      quote: 住所は神戸です
      at: '2026-12-31T18:29:05.999042+09:00'
      effective_at: '2026-12-31T18:29:05.999042+09:00'
      learned_at: '2026-12-31T09:29:06.060004Z'
      confidence: 0.9
      origin: judge
      thread: default
      reason: A lasting fact.
  messages:
  - id: 01fccc3d0bb8f2d1
    text: 住所は仙台です。
    at: '2026-12-01T09:29:05.898539Z'
    learned_at: '2026-12-31T09:29:05.900042Z'
    source_id: 855fa87090b58f35
    role: user
    thread: default
    utc_offset: 540
  - id: e3cd1bc492437550
    text: Happy to help.
    at: '2026-12-01T09:29:05.898539Z'
    learned_at: '2026-12-31T09:29:05.927080Z'
    source_id: 855fa87090b58f35:reply
    role: assistant
    thread: default
    utc_offset: 540
    reply_to: 855fa87090b58f35
  - id: 5e707a7233c6ec91
    text: 住所は神戸です。
    at: '2026-12-31T09:29:05.999042Z'
    learned_at: '2026-12-31T09:29:06.001054Z'
    source_id: 90d3c00cdffb77a5
    role: user
    thread: default
    utc_offset: 540
  - id: 37562b156206689b
    text: Happy to help.
    at: '2026-12-31T09:29:05.999042Z'
    learned_at: '2026-12-31T09:29:06.036289Z'
    source_id: 90d3c00cdffb77a5:reply
    role: assistant
    thread: default
    utc_offset: 540
    reply_to: 90d3c00cdffb77a5
