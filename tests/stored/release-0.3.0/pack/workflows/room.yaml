name: room
version: 1.0
description: Book a study room.
examples: [I want to book a study room., Is a study room free?, 自習室を予約したいです。]
steps:
  - collect: day
    brief: Day?
  - collect: seats
  - collect: side
    optional: true
  - collect: equipment
    among: "['lamp', 'screen', 'whiteboard']"
    many: true
  - collect: post_to
  - call: book_room
    with: {day: day, seats: seats}
    meanwhile: room_offered
    grounds: ["It has {seats} seats."]
  - end: room_booked
