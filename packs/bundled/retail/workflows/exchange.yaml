name: exchange
version: 2.1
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
    with: {statuses: "['pending', 'delivered']"}
    as: orders
  - collect: order_id
    among: orders
  - call: show_order
    with: {order_id: order_id, statuses: "['pending', 'delivered']"}
    as: order
  - if: not order.will_do
    ask_again: order_id
    say:
      en: "I can't do that for {order_id}, which is {order.status}."
      ja: "{order_id}の状態は「{order.status}」のため、承れません。"
  - collect: items
    among: order.item_options
    many: true
  - call: list_variants
    with: {order_id: order_id, item_ids: items}
    as: in_stock
  - if: not in_stock
    end: out_of_stock
    say: {en: "Sorry, no other option is in stock.", ja: 申し訳ございません。ほかの仕様は在庫がありません。}
  - collect: variants
    with: {order_id: order_id, item_ids: items}
    among: in_stock
    many: true
  - collect: method
    among: order.methods
  # Customers say "exchange" and "change" alike. Where the order is decides which it is.
  - if: order.status == 'pending'
    call: modify_pending_order_items
    with: {order_id: order_id, item_ids: items, new_item_ids: variants, payment_method_id: method}
  - if: order.status == 'pending'
    end: items_changed
  - call: exchange_delivered_order_items
    with: {order_id: order_id, item_ids: items, new_item_ids: variants, payment_method_id: method}
  - end: exchange_requested
