name: repair
version: 1.0
description: Send someone to repair something.
examples: [I need a repair., Send someone to fix this.]
steps:
  - collect: problem
  - collect: day
  - {call: is_free, with: {day: day}, as: free}
  - {if: not free, ask_again: day, say: "Nothing is free on {day:date}."}
  - collect: address
  - {collect: care, optional: true}
  - {call: book, with: {problem: problem, day: day, address: address, care: care}}
  - end: booked
