title: A refund, with short answers that last
user: u_001
turns:
  - say: Please keep your answers short. Can I get a refund for ORD-1003?
    thread: refund
    expect:
      workflow: refund
      reply_contains: 7 days
      verdict: stored
      profile: {reply_style: concise}
  - say: Sorry, wrong order. I meant ORD-1001.
    expect: {details: {order_id: ORD-1001}, action: asked, reply_contains: "299", reply_max_chars: 60}
  - say: Yes, refund it.
    expect: {action: done}
  - say: When will the money arrive?
    expect:
      workflow: refund_status
      reply_contains: [under way, business days]
      verdict: discarded
  - say: Can I get a refund for ORD-1002 as well?
    thread: next-day
    restart: true
    expect:
      workflow: refund
      recalled: concise
      reply_contains: 35%
      reply_max_chars: 160
