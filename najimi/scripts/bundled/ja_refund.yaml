title: 返金の相談と、続く「短めの回答」
user: u_001
timezone: Asia/Tokyo
turns:
  - say: 回答は短めでお願いします。ORD-1003は返金できますか？
    thread: refund
    expect:
      workflow: refund
      reply_contains: 7日
      verdict: stored
      profile: {reply_style: concise}
  - say: すみません、間違えました。ORD-1001でした。
    expect: {details: {order_id: ORD-1001}, action: asked, reply_contains: "299", reply_max_chars: 40}
  - say: はい、お願いします。
    expect: {action: done}
  - say: お金はいつ戻りますか？
    expect:
      workflow: refund_status
      reply_contains: [手続き中, 営業日]
      verdict: discarded
  - say: ORD-1002も返金できますか？
    thread: next-day
    restart: true
    expect:
      workflow: refund
      recalled: concise
      reply_contains: 35%
      reply_max_chars: 80
