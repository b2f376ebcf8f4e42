name: return
version: 1.0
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
    as: orders
  - collect: order_id
    ask: {en: "You have {orders}. Which order is it?", ja: "ご注文は{orders}です。どのご注文でしょうか。"}
  - call: show_order
    with: {order_id: order_id, status: "'delivered'"}
    as: order
  - collect: items
    with: {order_id: order_id}
    ask: {en: "It has {order.items}. Which items do you mean?", ja: "商品は{order.items}です。どの商品でしょうか。"}
  - collect: method
    with: {order_id: order_id}
    ask: {en: "You have {order.methods}. Which shall I use?", ja: "ご登録は{order.methods}です。どれにしますか。"}
  - call: return_delivered_order_items
    with: {order_id: order_id, item_ids: items, payment_method_id: method}
  - end: return_requested
