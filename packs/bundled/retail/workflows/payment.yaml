name: payment
version: 2.1
description: Change the payment method of a pending order.
title: {en: Pay another way, ja: お支払い方法の変更}
examples:
  - Change the payment method on my order.
  - "Can I pay for #W1234567 with my other card?"
  - Switch this order to my gift card.
  - I used the wrong card for my order.
  - Please charge my PayPal instead.
  - 注文の支払い方法を変更したいです。
  - 別のカードで支払いたいです。
steps:
  - collect: identity
  - call: list_orders
    with: {statuses: "['pending']"}
    as: orders
  - collect: order_id
    among: orders
  - call: show_order
    with: {order_id: order_id, statuses: "['pending']"}
    as: order
  - if: not order.will_do
    ask_again: order_id
    say:
      en: "I can't do that for {order_id}, which is {order.status}."
      ja: "{order_id}の状態は「{order.status}」のため、承れません。"
  - collect: method
    among: order.other_methods
  - call: modify_pending_order_payment
    with: {order_id: order_id, payment_method_id: method}
  - end: payment_changed
