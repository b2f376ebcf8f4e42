name: change_items
version: 1.0
description: Change the options of items in an order that has not shipped.
title: {en: Change items before they ship, ja: 発送前の商品の変更}
examples:
  - Modify an item in my pending order.
  - Can I change the colour before it ships?
  - I just ordered the wrong size, please change it.
  - "Change the lamp in #W1234567 to the black one."
  - Upgrade an item in the order I just placed.
  - 発送前の注文の色を変更したいです。
  - 注文したばかりの商品のサイズを変えてください。
steps:
  - collect: identity
  - call: list_orders
    as: orders
  - collect: order_id
    ask: {en: "You have {orders}. Which order is it?", ja: "ご注文は{orders}です。どのご注文でしょうか。"}
  - call: show_order
    with: {order_id: order_id, status: "'pending'"}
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
  - call: modify_pending_order_items
    with: {order_id: order_id, item_ids: items, new_item_ids: variants, payment_method_id: method}
  - end: items_changed
