name: statement
version: 1.0
description: Post a statement of the rent paid.
examples:
  - Please send me a rent statement.
  - I need proof of my rent payments on paper.
  - 家賃の明細書を郵送してください。
steps:
  - collect: address
  - {call: post_statement, with: {address: address}}
  - end: posted
