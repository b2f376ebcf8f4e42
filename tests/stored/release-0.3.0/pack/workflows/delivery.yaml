name: delivery
version: 1.0
description: Send leaflets by courier.
examples: [Send me leaflets by courier., Can a courier bring leaflets?, チラシを配送してください。]
steps:
  - collect: copies
  - if: copies > limit
    ask_again: copies
    say: "We send at most {limit}."
  - collect: post_to
    optional: true
  - {collect: weight, optional: true}
  - {collect: signed_for, optional: true}
  - {collect: arrives, optional: true}
  - {collect: mail, optional: true}
  - {collect: ring, optional: true}
  - call: list_couriers
    as: couriers
  - collect: courier
    among: couriers
  - call: send_leaflets
    with: {copies: copies, address: post_to, courier: courier}
  - end: sent
