name: book
version: 1.0
description: Book a technician's visit.
examples:
  - I need a technician to come round.
  - Book an engineer visit.
  - Can somebody come and look at my line?
  - 技術者の訪問を予約したいです。
steps:
  - collect: day
  - {collect: hour, optional: true}
  - collect: address
  - {call: book, with: {day: day, address: address, hour: hour}}
  - end: booked
