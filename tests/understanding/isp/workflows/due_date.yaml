name: due_date
version: 1.0
description: Move the date that a bill is due.
examples:
  - Can I move my due date?
  - I want to pay my bill later.
steps:
  - collect: old_date
  - collect: new_date
  - {end: noted, say: "From {old_date} to {new_date}."}
