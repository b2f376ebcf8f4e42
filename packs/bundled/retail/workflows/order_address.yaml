name: order_address
version: 2.1
description: Change the shipping address of a pending order.
title: {en: Send an order elsewhere, ja: お届け先の変更}
examples:
  - Change the shipping address on my order.
  - "Can #W1234567 go to a different address?"
  - I gave the wrong delivery address for my order.
  - Please ship my pending order somewhere else.
  - Send this order to my office instead.
  - 注文のお届け先を変更したいです。
  - この注文を別の住所に送ってください。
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
  - call: list_addresses
    with: {order_id: order_id}
    as: addresses
  - collect: address
    among: addresses
    with: {order_id: order_id}
  - call: modify_pending_order_address
    with:
      order_id: order_id
      address1: address.address1
      address2: address.address2
      city: address.city
      state: address.state
      country: address.country
      zip: address.zip
  - end: address_changed
