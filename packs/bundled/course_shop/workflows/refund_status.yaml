name: refund_status
version: 1.1
description: Tell where a refund stands, and when and how the money comes back.

examples:
  - When will I get my refund?
  - What's the status of my refund for ORD-2040?
  - How long does a refund take to arrive?
  - My refund hasn't shown up yet.
  - When will the money be back in my account?
  - Has the refund for ORD-2040 been processed?
  - Where is my refund?
  - I'm still waiting for my money.
  - Which card will the refund be paid to?
  - Any update on the refund I asked for?
  - 返金はいつになりますか。
  - ORD-2040の返金状況を教えてください。
  - 返金されるまで何日かかりますか。
  - 返金がまだ反映されていません。
  - お金はいつ口座に戻りますか。
  - ORD-2040の返金処理は完了しましたか。
  - 返金はどうなっていますか。
  - まだ入金されていないのですが。
  - 返金はどのカードに振り込まれますか。
  - 先日お願いした返金の進み具合を確認したいです。

follow_ups:
  - When will it arrive?
  - How long will that take?
  - When do I get it?
  - Has it gone through yet?
  - Where will it be sent?
  - いつ戻りますか。
  - どのくらいかかりますか。
  - いつ届きますか。
  - もう処理されましたか。
  - どこに振り込まれますか。

steps:
  - collect: order_id
    ask:
      en: >-
        Refunds reach the original payment method in {payout_days_min}-{payout_days_max} business
        days. If you give me your order number, I can check yours.
      ja: 返金は元のお支払い方法に{payout_days_min}〜{payout_days_max}営業日で戻ります。ご注文番号を教えていただければ、状況をお調べします。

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
      en: The refund of {order.price} for {order_id} went to the original payment method on {order.refunded_on:date}.
      ja: "{order_id}は{order.refunded_on:date}に、{order.price}を元のお支払い方法へ返金済みです。"

  - if: order.refund_requested_on
    end: refund_under_way
    grounds:
      - en: refund requested on {order.refund_requested_on:date}
        ja: "{order.refund_requested_on:date}に返金を受付済み"
    say:
      en: >-
        The refund of {order.price} for {order_id} is under way. Refunds reach the original payment
        method {payout_days_min}-{payout_days_max} business days after the request, and yours was
        made on {order.refund_requested_on:date}.
      ja: "{order_id}の返金（{order.price}）は{order.refund_requested_on:date}に受け付け、現在お手続き中です。返金は受付から{payout_days_min}〜{payout_days_max}営業日で、元のお支払い方法に戻ります。"
    brief:
      en: "{order_id} is under way: {payout_days_min}-{payout_days_max} business days from {order.refund_requested_on:date}."
      ja: "{order_id}は手続き中です。{order.refund_requested_on:date}から{payout_days_min}〜{payout_days_max}営業日で戻ります。"

  - call: check_refund_policy
    with:
      purchased_on: order.purchased_on
      progress: order.progress
      refund_days: refund_days
      progress_limit: progress_limit
    as: policy

  - if: policy.eligible
    end: refund_not_started
    grounds:
      - en: eligible, with no refund requested
        ja: 返金の対象だが未申請
    say:
      en: >-
        The {order.price} for {order_id} will reach the original payment method
        {payout_days_min}-{payout_days_max} business days after the refund is started. It has not
        been started yet.
      ja: "{order_id}の{order.price}は、返金のお手続きから{payout_days_min}〜{payout_days_max}営業日で元のお支払い方法に戻ります。現時点では、お手続きはまだ始まっていません。"
    brief:
      en: >-
        {payout_days_min}-{payout_days_max} business days after the refund of {order_id} is
        started, to the original payment method.
      ja: "{order_id}の返金のお手続きから{payout_days_min}〜{payout_days_max}営業日で、元のお支払い方法に戻ります。"

  - end: not_eligible
    grounds:
      - if: not policy.in_time
        en: bought on {order.purchased_on:date}, more than {refund_days} days before
        ja: 購入日は{order.purchased_on:date}で{refund_days}日を超過
      - if: not policy.under_progress_limit
        en: progress {order.progress}% is not under {progress_limit}%
        ja: 進捗{order.progress}%は{progress_limit}%以上
    say:
      en: >-
        No refund is on its way for {order_id}, and it doesn't meet the refund terms: within
        {refund_days} days of purchase, with progress under {progress_limit}%.
      ja: "{order_id}は返金の条件（ご購入から{refund_days}日以内、進捗{progress_limit}%未満）を満たしていないため、返金の予定はございません。"
    brief:
      en: "{order_id} doesn't meet the refund terms, so no refund is on its way."
      ja: "{order_id}は返金の対象外のため、返金の予定はございません。"
