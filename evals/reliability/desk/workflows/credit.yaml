name: credit
version: 1.0
description: Credit an amount.
examples: [Please credit my account.]
steps:
  - collect: reference
  - collect: amount
  - {call: credit, with: {reference: reference, amount: amount}}
  - end: credited
