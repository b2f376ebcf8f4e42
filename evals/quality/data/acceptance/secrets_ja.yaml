title: Secrets are kept nowhere, and an order number is
checks: write
user: u_001
timezone: Asia/Tokyo
turns:
  - say: ORD-1001を返金してください。カード番号は４１１１１１１１１１１１１１１１、パスワードはhunter2blueです。
    expect:
      workflow: refund
      reply_contains: "299"
      not_on_disk: [４１１１１１１１, hunter2blue]
      facts: 0
