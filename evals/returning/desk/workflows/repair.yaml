name: repair
version: 1.0
description: Book an engineer to repair something in the tenant's flat.
examples:
  - Something is broken in my flat.
  - Can you send somebody to fix it?
  - I need to report a fault.
  - 部屋の設備が壊れました。
  - 修理に来てほしいです。
steps:
  - {call: list_flats, as: flats}
  - {collect: flat, among: flats}
  - collect: problem
  - collect: day
  - {call: is_free, with: {day: day}, as: free}
  - {if: not free, ask_again: day, say: {en: "No engineer is free on {day:date}.", ja: "{day:date}は担当者の空きがありません。"}}
  - collect: phone
  - {collect: care, optional: true}
  - call: book_repair
    with: {flat: flat, problem: problem, day: day, phone: phone, care: care}
  - end: booked
