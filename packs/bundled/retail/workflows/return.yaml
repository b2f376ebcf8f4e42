name: return
version: 2.1
description: Return items from a delivered order.
title: {en: Return items, ja: 返品}
examples:
  - I want to return an item.
  - "Return the kettle from #W1234567 for a refund."
  - It arrived and I don't like it, can I send it back?
  - I'd like my money back for what I received.
  - Please start a return for everything in my order.
  - 届いた商品を返品したいです。
  - 返品して返金してほしいです。
steps:
  - collect: identity
  - call: list_orders
    with: {statuses: "['delivered']"}
    as: orders
  - collect: order_id
    among: orders
  - call: show_order
    with: {order_id: order_id, statuses: "['delivered']"}
    as: order
  - if: not order.will_do
    ask_again: order_id
    say:
      en: "I can't do that for {order_id}, which is {order.status}."
      ja: "{order_id}の状態は「{order.status}」のため、承れません。"
  - collect: items
    among: order.item_options
    many: true
  - collect: method
    among: order.refund_methods
  - call: return_delivered_order_items
    with: {order_id: order_id, item_ids: items, payment_method_id: method}
  - end: return_requested
