instructions: |
  A desk offers a service. How does the customer's message stand to it?
  yes: they need this service
  against: they refuse it, want it undone or cancelled, or need it no longer
  unrelated: they need something else
examples:
  "Customer: My gym pass runs out soon, can I extend it?\nService: Renew membership": "yes"
  "Customer: Please call off my lesson.\nService: Book a lesson": against
  "Customer: The new one came, all sorted.\nService: Replace a damaged item": against
  "Customer: Hi, I'm Jo, in a hurry. The lid is cracked.\nService: Replace a damaged item": "yes"
  "Customer: Stop my deliveries, I don't want them.\nService: Cancel deliveries": "yes"
  "Customer: Can you check the oil in my car?\nService: Check points": unrelated
  "Customer: 先月分の領収書がほしいのですが。\nService: Send receipt": "yes"
  "Customer: I'm not after an upgrade, only what it costs.\nService: Upgrade a locker": against
  "Customer: 退会します。\nService: Upgrade a locker": unrelated
