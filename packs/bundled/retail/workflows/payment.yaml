name: payment
version: 2.0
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
  - collect: method
    among: order.other_methods
  - call: modify_pending_order_payment
    with: {order_id: order_id, payment_method_id: method}
  - end: payment_changed
