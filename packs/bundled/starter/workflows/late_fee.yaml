name: late_fee
version: 1.0
description: Tell the late fee on a loan.
examples:
  - How much is my late fee?
  - What do I owe on LN-300?
  - Is there a fine for my overdue book?
  - My book is late, what will it cost?
  - 延滞料はいくらですか。
steps:
  - collect: loan_id
  - call: find_loan
    with: {loan_id: loan_id}
    as: loan
  - if: not loan
    end: not_found
    say: {en: "I can't find {loan_id} among your loans.", ja: "{loan_id}は見つかりません。"}
  - end: told
    say: {en: "The fee on {loan.title} is ${loan.fee}.", ja: "{loan.title}の延滞料は{loan.fee}ドルです。"}
