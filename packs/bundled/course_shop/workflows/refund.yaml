name: refund
version: 2.0
description: Refund or cancel an order, or explain the refund terms.
title: {en: Get a refund, ja: 返金の申し込み}

examples:
  - I'd like a refund.
  - Can I get a refund for order ORD-2040?
  - What is your refund policy?
  - Tell me the conditions for a refund.
  - I want my money back for this course.
  - Is ORD-2040 eligible for a refund?
  - Please cancel my purchase and refund me.
  - I bought the wrong course and want to return it.
  - How do I request a refund?
  - How many days after buying can I still ask for a refund?
  - Refund ORD-2040, please.
  - I want to cancel my order.
  - This course isn't what I expected, so please reimburse me.
  - On what terms do you give refunds?
  - Is there a money-back guarantee?
  - I've had second thoughts about the course I bought. Please pay me back.
  - 返金をお願いします。
  - 注文ORD-2040は返金できますか。
  - 返金ポリシーを教えてください。
  - 返金の条件は何ですか。
  - この講座の代金を返してほしいです。
  - ORD-2040は返金の対象になりますか。
  - 購入をキャンセルして払い戻しを受けたいです。
  - 間違えて買った講座を返品したい。
  - 返金を申請する方法を知りたいです。
  - 購入から何日以内なら返金できますか。
  - ORD-2040を返金して。
  - 注文を取り消したいです。
  - 返金の規定はどうなっていますか。
  - 今からでも返金の申し込みはできますか。
  - 講座が期待外れだったので、払い戻してください。

follow_ups:
  - Is it eligible?
  - Why can't it be refunded?
  - Can I cancel it?
  - それは対象になりますか。
  - どうして対象外なんですか。

steps:
  - collect: order_id
    ask:
      en: >-
        A course can be refunded within {refund_days} days of purchase if your progress is under
        {progress_limit}%. The money goes back to the original payment method in
        {payout_days_min}-{payout_days_max} business days. What is your order number?
      ja: ご購入から{refund_days}日以内で、受講の進捗が{progress_limit}%未満であれば返金できます。元のお支払い方法に{payout_days_min}〜{payout_days_max}営業日で戻ります。ご注文番号を教えていただけますか。
    brief: {en: "What is your order number?", ja: ご注文番号を教えていただけますか。}

  - call: look_up_order
    with: {order_id: order_id}
    as: order

  - if: not order
    end: order_not_found
    grounds:
      - en: "{order_id} is not among this customer's orders"
        ja: "{order_id}はお客様のご注文にない"
    say:
      en: I can't find {order_id} on your account. Could you check the order number?
      ja: お客様のご注文の中に{order_id}が見つかりませんでした。ご注文番号をお確かめいただけますか。

  - if: order.refunded_on
    end: already_refunded
    grounds:
      - en: refunded on {order.refunded_on:date}
        ja: "{order.refunded_on:date}に返金済み"
    say:
      en: "{order_id} was already refunded on {order.refunded_on:date}: {order.price}, to the original payment method."
      ja: "{order_id}は{order.refunded_on:date}に、{order.price}を元のお支払い方法へ返金済みです。"

  - if: order.refund_requested_on
    end: refund_under_way
    grounds:
      - en: refund requested on {order.refund_requested_on:date}
        ja: "{order.refund_requested_on:date}に返金を受付済み"
    say:
      en: >-
        A refund of {order.price} for {order_id} has been under way since
        {order.refund_requested_on:date}, so there is no need to ask again. Refunds reach the
        original payment method in {payout_days_min}-{payout_days_max} business days.
      ja: "{order_id}の返金（{order.price}）は{order.refund_requested_on:date}に受付済みですので、改めてのお申し込みは不要です。返金は元のお支払い方法に{payout_days_min}〜{payout_days_max}営業日で戻ります。"
    brief:
      en: The refund for {order_id} is already under way.
      ja: "{order_id}の返金は受付済みです。"

  - call: check_refund_policy
    with:
      purchased_on: order.purchased_on
      progress: order.progress
      refund_days: refund_days
      progress_limit: progress_limit
    as: policy

  - if: policy.eligible
    call: start_refund
    with: {order_id: order_id}
    meanwhile: eligible
    grounds: &within_the_terms
      - en: bought on {order.purchased_on:date}, within {refund_days} days
        ja: 購入日は{order.purchased_on:date}で{refund_days}日以内
      - en: progress {order.progress}% is under {progress_limit}%
        ja: 進捗{order.progress}%は{progress_limit}%未満

  - if: policy.eligible
    end: refund_started
    grounds: *within_the_terms

  - if: policy.in_time
    end: not_eligible
    grounds:
      - &too_far_along
        if: not policy.under_progress_limit
        en: progress {order.progress}% is not under {progress_limit}%
        ja: 進捗{order.progress}%は{progress_limit}%以上
    say:
      en: >-
        Sorry, {order_id} can't be refunded: your progress is {order.progress}%, and a refund needs
        progress under {progress_limit}%.
      ja: 申し訳ございません。{order_id}は進捗が{order.progress}%のため、返金できません。返金は進捗が{progress_limit}%未満の場合に限られます。
    brief:
      en: Sorry, no. {order_id} is {order.progress}% complete, and the limit is {progress_limit}%.
      ja: "{order_id}は進捗が{order.progress}%（{progress_limit}%以上）のため、返金できません。"

  - end: not_eligible
    grounds:
      - en: bought on {order.purchased_on:date}, more than {refund_days} days before
        ja: 購入日は{order.purchased_on:date}で{refund_days}日を超過
      - *too_far_along
    say:
      en: >-
        Sorry, {order_id} can't be refunded: you bought it on {order.purchased_on:date}, and a
        refund is only possible within {refund_days} days of purchase.
      ja: 申し訳ございません。{order_id}はご購入日が{order.purchased_on:date}のため、返金できません。返金はご購入から{refund_days}日以内に限られます。
    brief:
      en: Sorry, no. {order_id} was bought more than {refund_days} days ago.
      ja: "{order_id}はご購入から{refund_days}日を過ぎているため、返金できません。"
