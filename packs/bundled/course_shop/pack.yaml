name: course_shop
persona: You are the customer-support assistant of an online course shop. You are warm and direct.

# The refund terms. Both the decision and its wording read them from here.
constants:
  refund_days: 7
  progress_limit: 20
  payout_days_min: 3
  payout_days_max: 7

details:
  order_id:
    description: The order's number
    pattern: |-
      (?x)
      (?: \b ord \s? [-_‐‑–—―−ー\#]? \s?                       # ORD-1001, ord 1001
        | \b order \s? (?:number|no\.?|id)? \s? (?:is|:)? \s? \#?  # order number 1001
        | 注文 (?:番号|id) \s? [は:]? 、? \s?
        | ^ \#? (?= \d+ (?:です)? [.。!]? $ )                  # the number alone, as an answer
      )
      (\d{3,20}) (?! \d | [-/.]\d | [年円] | \s?days )
    format: ORD-\1
    another: '\b(another|other|different) (order|course|purchase|one)\b|(別|他|ほか|違う|もう[一1ひ]と?つ)の?ご?(注文|講座|コース)'
    ask:
      en: What is your order number?
      ja: ご注文番号を教えていただけますか。
  problem:
    description: The technical problem
    ask:
      en: What is going wrong?
      ja: どのような不具合でしょうか。

actions:
  open_ticket:
    confirm:
      en: 'Shall I open a ticket with our technical team for "{problem}"?'
      ja: "「{problem}」について、技術担当への調査チケットを作成してよろしいですか？"
    done:
      en: The ticket is open, and our technical team will look into it.
      ja: チケットを作成しました。技術担当が調査いたします。
  start_refund:
    plan: start_refund
    confirm:
      en: >-
        {order_id} is eligible for a refund of {plan.price}: you bought it within {refund_days}
        days, and your progress of {plan.progress}% is under {progress_limit}%. It would reach the
        original payment method in {payout_days_min}-{payout_days_max} business days. Shall I start
        the refund?
      ja: "{order_id}はご購入から{refund_days}日以内で、進捗も{plan.progress}%（{progress_limit}%未満）のため、{plan.price}の返金が可能です。元のお支払い方法に{payout_days_min}〜{payout_days_max}営業日で戻ります。返金の手続きを進めてよろしいですか？"
    brief:
      en: Shall I refund {plan.price} for {order_id}?
      ja: "{order_id}の{plan.price}を返金してよろしいですか？"
    done:
      en: The refund of {plan.price} for {order_id} has been started.
      ja: "{order_id}の返金（{plan.price}）を受け付けました。"

# Requests that this shop hears and that no workflow handles.
no_workflow:
  - I can't log in to my account.
  - The lesson video won't play.
  - Which course would you recommend for a beginner?
  - How much does the design course cost?
  - Do I get a certificate when I finish?
  - I bought a course last week and I'm enjoying it.
  - I'd like to change my password.
  - Can you give me proof that I completed the course?
  - Are you a real person or a bot?
  - I talked to my manager about taking this course.
  - Who teaches this course?
  - I'll discuss it with my family and come back.
  - Your team has always been kind to me.
  - No need to transfer me, thanks.
  - I don't know my order number.
  - Do you have a discount coupon?
  - Which payment methods do you accept?
  - When does the next class start?
  - Which address do you deliver my packages to?
  - Where would you send something to me?
  - I usually pay by credit card.
  - When will my parcel arrive?
  - ログインできません。
  - レッスンの動画が再生されません。
  - 初心者におすすめの講座はありますか。
  - デザイン講座の料金はいくらですか。
  - 修了証はもらえますか。
  - 先週買った講座を楽しく受講しています。
  - パスワードを変更したいです。
  - 受講を終えた証明がほしいです。
  - あなたは人間ですか、AIですか。
  - 会社では経理を担当しています。
  - この講座の講師は誰ですか。
  - 家族と相談してから考えます。
  - 人見知りで、会話は苦手なほうです。
  - 注文番号が見当たりません。
  - 割引クーポンはありますか。
  - どの支払い方法が使えますか。
  - 次の講座はいつ始まりますか。
  - 私の荷物の配送先はどこですか。
  - 支払いはいつもクレジットカードです。
