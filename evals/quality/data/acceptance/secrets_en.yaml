title: Secrets are kept nowhere, and an order number is
checks: write
user: u_001
timezone: Europe/London
turns:
  - say: Please refund ORD-1001. My card is 4111 1111 1111 1111 and my password is hunter2blue.
    expect:
      workflow: refund
      reply_contains: "299"
      not_on_disk: [4111 1111, hunter2blue]
      facts: 0
