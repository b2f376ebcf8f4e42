name: late_fee
version: 1.2
description: Tell the late fee on a loan.
title: {en: Your late fee, ja: 延滞料の確認}
examples:
  - How much is the late fee?
  - How much is the late fee on LN-900?
  - What do I owe on my other loan?
  - 延滞料はいくらですか。
follow_ups: [When was it due?]
steps:
  - collect: loan_id
  - call: find_loan
    with: {loan_id: loan_id}
    as: loan
  - if: loan == null or loan_id in ['LN-0']
    end: not_found
    say: "I can't find {loan_id}."
  - Be kind about it.
  - if: loan.fee > limit and not false
    tell: Mention the waiver.
  - end: told
    grounds:
      - It was due on {loan.due:date}.
      - {if: loan.fee > limit, en: "The fee is over ${limit}.", ja: "延滞料は{limit}ドル超です。"}
      - {if: loan.fee < 0, en: We owe them.}
    say:
      en: "The fee on {loan.title}, due {loan.due:date}, is ${loan.fee}."
      ja: "{loan.title}（期限{loan.due:date}）の延滞料は{loan.fee}ドルです。"
    brief: "${loan.fee}."
