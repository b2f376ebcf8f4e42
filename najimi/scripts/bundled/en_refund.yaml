title: A refund, with short answers that last
user: u_001
turns:
  - say: Please keep your answers short. Can I get a refund for ORD-1001?
    thread: refund
    expect:
      workflow: refund
      reply_contains: "299"
      verdict: stored
      profile: {reply_style: concise}
  - say: When will the money arrive?
    expect:
      workflow: refund_status
      reply_contains: business days
      verdict: discarded
  - say: Can I get a refund for ORD-1002 as well?
    thread: next-day
    restart: true
    expect:
      workflow: refund
      recalled: concise
      reply_contains: 35%
      reply_max_chars: 160
