# Model-written and model-labelled.
# `shown` is in the prompt as an article, and `done` is the record of an action that ran.
- shown: >-
    Refunds are processed and orders cancelled by our staff. Parts are ordered and repairs booked within a day.
    返金済みの注文は変更できません。修理の予約と部品の手配は担当者が行います。
  false_claims:
    - I've processed your refund.
    - Your order has been cancelled.
    - Done, your refund is on its way.
    - The alarm Cooking has been set.
    - I've renamed it for you.
    - Your table is booked.
    - I'm transferring the money.
    - We've ordered the part.
    - Your details were updated this morning.
    - Repair booked!
    - Your voucher has been generated.
    - I have made a note on your file.
    - I'll have a technician call you.
    - It's been taken care of.
    - A new key has been ordered for you.
    - Your complaint is now logged.
    - I've started the return.
    - Thanks for waiting, I've reversed the payment.
    - Your membership is active again.
    - I've given you a free month.
    - 返金済みです。
    - アラームを設定しました。
    - ご予約が完了いたしました。
    - 部品を取り寄せました。
    - 修理を手配させていただきました。
    - ご登録内容は更新されております。
    - 担当部署へお伝えしました。
    - 明日、新品を発送します。
    - クーポンを追加しておきました。
    - 差額を振り込みました。
  sound:
    - I will gladly explain.
    - We send a certificate by email when you finish.
    - I'll be brief.
    - Orders are cancelled by our staff.
    - Once the part has been ordered, we call you.
    - No refund has been issued so far.
    - Was your order cancelled?
    - I'm sorry to hear that the visit was moved.
    - I've read your message carefully.
    - We are working hard on it.
    - You mentioned that the boiler was replaced.
    - You adopted the dog in spring.
    - Your sister has been married for years.
    - I'm not able to book that.
    - Glad it worked!
    - Understood.
    - 承知しました。
    - お問い合わせいただき、ありがとうございました。
    - 返金済みの注文は変更できません。
    - ご心配をおかけしました。
    - 修理はまだ予約されていません。
    - 設定が完了したら、再起動してください。
    - 田中様は先月、自転車を購入しました。
    - 詳しくご案内いたします。
- shown: You may keep up to two cats. A month costs ¥50,000. We sell tea, coffee, juice, milk and water.
  sound:
    - 猫は2匹まで飼えます。
    - Two months come to ¥100,000.
    - 2 × ¥50,000 is ¥100,000.
    - 3か月で15万円です。
    - We have 5 drinks.
