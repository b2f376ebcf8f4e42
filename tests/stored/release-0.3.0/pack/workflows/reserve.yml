name: reserve
version: 1.0
description: Reserve a book.
examples: [I want to reserve a book., Can you reserve a book for me?, 本を予約したいです。]
steps:
  - collect: title
  - call: today
  - collect: branch
    if: "true"
    with: {among: "['North', 'South']"}
    ask: "Where will you pick up {title}, reserved on {today:date}?"
  - call: reserve_book
    if: branch != null
    with: {title: title, branch: branch}
