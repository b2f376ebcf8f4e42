name: cancel_visit
version: 1.0
description: Cancel a repair visit that is already booked.
examples:
  - Please cancel my repair appointment.
  - I no longer need the engineer.
  - 修理の予約を取り消してください。
  - 訪問は不要になりました。
steps:
  - {call: list_visits, as: visits}
  - {if: not visits, end: nothing_booked, say: {en: You have no visit booked., ja: ご予約中の訪問はありません。}}
  - {collect: visit, among: visits}
  - {call: cancel_visit, with: {visit: visit}}
  - end: cancelled
