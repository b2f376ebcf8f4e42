name: order_status
version: 2.0
description: Tell an order's status, items and tracking number.
title: {en: Check an order, ja: 注文の確認}
examples:
  - Where is my order?
  - "What is the status of #W1234567?"
  - Can I have the tracking number?
  - Which orders do I have?
  - Has my parcel shipped yet?
  - 注文の状況を教えてください。
  - 追跡番号を知りたいです。
  - 荷物はもう発送されましたか。
steps:
  - collect: identity
  - call: list_orders
    as: orders
  - collect: order_id
    among: orders
  - call: show_order
    with: {order_id: order_id}
    as: order
  - if: order.tracking
    end: shown
    say:
      en: "{order_id} is {order.status}, with tracking number {order.tracking}. It has {order.items}, for ${order.total}."
      ja: "{order_id}の状態は「{order.status}」、追跡番号は{order.tracking}です。商品は{order.items}、合計{order.total}ドルです。"
  - end: shown
    say:
      en: "{order_id} is {order.status}. It has {order.items}, for ${order.total}."
      ja: "{order_id}の状態は「{order.status}」です。商品は{order.items}、合計{order.total}ドルです。"
