name: cancel
version: 2.1
description: Cancel a pending order.
title: {en: Cancel an order, ja: 注文のキャンセル}
examples:
  - Please cancel my order.
  - "Cancel #W1234567, I no longer need it."
  - I ordered this by mistake and want to call it off.
  - Can I still cancel before it ships?
  - I don't want my pending order any more.
  - 注文をキャンセルしたいです。
  - 間違えて注文したので取り消してください。
  - 発送前ならキャンセルできますか。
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
  - collect: reason
  - call: cancel_pending_order
    with: {order_id: order_id, reason: reason}
  - end: cancelled
