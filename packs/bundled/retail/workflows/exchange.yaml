name: exchange
version: 3.0
description: Swap an order's items for other options, before it ships or once it has arrived.
title: {en: Change or exchange items, ja: 商品の変更・交換}
examples:
  - I want to exchange an item I received.
  - "Exchange the shirt in #W1234567 for a larger one."
  - It arrived in the wrong colour, can I swap it?
  - Can I trade the one you delivered for another model?
  - I got my order and would like to exchange two things.
  - Modify an item in my pending order.
  - Can I change the colour before it ships?
  - I just ordered the wrong size, please change it.
  - "Change the lamp in #W1234567 to the black one."
  - Upgrade an item in the order I just placed.
  - 発送前の注文の色を変更したいです。
  - 注文したばかりの商品のサイズを変えてください。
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
  - call: pair_up
    with: {order_id: order_id, item_ids: items, variant_ids: variants}
    as: swaps
  - if: not swaps
    ask_again: variants
    say: {en: Please choose one replacement for each item., ja: 商品ごとに交換先を1つお選びください。}
  - collect: method
    among: order.methods
  # Customers say "exchange" and "change" alike. Where the order is decides which it is.
  - if: order.status == 'pending'
    call: modify_pending_order_items
    with: {order_id: order_id, item_ids: swaps.old, new_item_ids: swaps.new, payment_method_id: method}
  - if: order.status == 'pending'
    end: items_changed
  - call: exchange_delivered_order_items
    with: {order_id: order_id, item_ids: swaps.old, new_item_ids: swaps.new, payment_method_id: method}
  - end: exchange_requested
