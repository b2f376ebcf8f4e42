name: exchange
version: 1.0
description: Exchange items from a delivered order for other options.
title: {en: Exchange items you received, ja: 届いた商品の交換}
examples:
  - I want to exchange an item I received.
  - "Exchange the shirt in #W1234567 for a larger one."
  - It arrived in the wrong colour, can I swap it?
  - Can I trade the one you delivered for another model?
  - I got my order and would like to exchange two things.
  - 届いた商品を別の色に交換したいです。
  - サイズが合わないので交換してください。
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
  - call: list_variants
    with: {order_id: order_id, item_ids: items}
    as: in_stock
  - if: not in_stock
    end: out_of_stock
    say: {en: "Sorry, no other option is in stock.", ja: 申し訳ございません。ほかの仕様は在庫がありません。}
  - collect: variants
    with: {order_id: order_id, item_ids: items}
    ask: {en: "In stock: {in_stock}. Which would you like?", ja: "在庫は{in_stock}です。どれをご希望ですか。"}
  - collect: method
    with: {order_id: order_id}
    ask: {en: "You have {order.methods}. Which shall I use?", ja: "ご登録は{order.methods}です。どれにしますか。"}
  - call: exchange_delivered_order_items
    with: {order_id: order_id, item_ids: items, new_item_ids: variants, payment_method_id: method}
  - end: exchange_requested
