name: move_visit
version: 1.0
description: Move a repair visit that is already booked to another day.
examples:
  - Can the engineer come on a different day?
  - I need to rearrange my appointment.
  - 修理の日程を変更したいです。
  - 訪問を別の日にできますか。
steps:
  - {call: list_visits, as: visits}
  - {if: not visits, end: nothing_booked, say: {en: You have no visit booked., ja: ご予約中の訪問はありません。}}
  - {collect: visit, among: visits}
  - collect: day
    ask: {en: "The booking is: {visit.label}. Which day would suit you instead?", ja: "ご予約は「{visit.label}」です。いつに変更しますか。"}
  - {call: is_free, with: {day: day}, as: free}
  - {if: not free, ask_again: day, say: {en: "No engineer is free on {day:date}.", ja: "{day:date}は担当者の空きがありません。"}}
  - {call: move_visit, with: {visit: visit, day: day}}
  - end: moved
