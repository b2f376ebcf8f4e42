name: invoice
version: 1.0
description: Give the invoice details of an order.

examples:
  - I need an invoice.
  - Can you send me the invoice for ORD-2040?
  - Where can I find my receipt?
  - I need a receipt for my company's expense report.
  - What's the invoice number for my order?
  - Could I get proof of payment?
  - Show me the billing details of ORD-2040.
  - How much was I charged for my order?
  - 請求書をお願いします。
  - ORD-2040の請求書を送ってもらえますか。
  - 領収書はどこで確認できますか。
  - 会社の経費精算に領収書が必要です。
  - 注文の請求書番号を教えてください。
  - 支払いの証明になる書類がほしいです。
  - ORD-2040の支払い明細を見せてください。
  - インボイスを発行してほしい。
  - 購入したときのレシートはもらえますか。

follow_ups:
  - How much did I pay for it?
  - それはいくら払いましたか。

steps:
  - collect: order_id
    ask:
      en: I can look up the invoice details. What is your order number?
      ja: 請求書の内容をお調べします。ご注文番号を教えていただけますか。

  - call: look_up_order
    with: {order_id: order_id}
    as: order

  - if: not order
    end: order_not_found
    grounds:
      - en: "{order_id} is not among this customer's orders"
        ja: "{order_id}はお客様のご注文にない"
    say:
      en: I can't find {order_id} on your account. Could you check the order number?
      ja: お客様のご注文の中に{order_id}が見つかりませんでした。ご注文番号をお確かめいただけますか。

  - if: not order.invoice_number
    end: no_invoice
    grounds:
      - en: the order has no invoice number
        ja: 注文に請求書番号がない
    say:
      en: >-
        No invoice is on record for {order_id}. The order was for {order.course}, {order.price},
        bought on {order.purchased_on:date}.
      ja: "{order_id}の請求書は記録にございません。ご注文は「{order.course}」、金額は{order.price}、ご購入日は{order.purchased_on:date}です。"

  - end: invoice_details_given
    grounds:
      - en: invoice {order.invoice_number} is on record
        ja: 請求書{order.invoice_number}の記録がある
    say:
      en: >-
        The invoice for {order_id} is {order.invoice_number}: {order.course}, {order.price}, bought
        on {order.purchased_on:date}.
      ja: "{order_id}の請求書番号は{order.invoice_number}です。講座は「{order.course}」、金額は{order.price}、ご購入日は{order.purchased_on:date}です。"
