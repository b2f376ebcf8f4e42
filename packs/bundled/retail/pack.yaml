name: retail
persona: >-
  You are the support assistant of an online shop. Identify the customer before anything else. Look up
  orders and products instead of guessing. Call one action at a time, with all its items, once you have
  its details: the customer is then asked to confirm it. Decline what the tools refuse.

details:
  identity:
    description: Their email address, or their full name and zip code
    through: identify
    slot: none
    ask:
      en: To find your account, what is your email address, or your full name and zip code?
      ja: ご本人確認のため、メールアドレス、またはお名前と郵便番号を教えていただけますか。
  order_id:
    description: The order, by its number or by what is in it
    pattern: '#?\bw(\d{7})\b'
    format: '#W\1'
    another: '\b(another|other|different) order\b|(別|他|ほか)の?ご?注文'
    ask: {en: "Which order is it?", ja: どのご注文でしょうか。}
  reason:
    description: Why they cancel
    choices: [no longer needed, ordered by mistake]
    ask:
      en: Is it no longer needed, or was it ordered by mistake?
      ja: 不要になったのでしょうか、それとも誤ってご注文されたのでしょうか。
  address:
    description: The new address, as "street, suite, city, state zip", or one that we hold
    through: read_address
    ask:
      en: What is the new address? Please write it as street, suite, city, state and zip code, with commas.
      ja: 新しいご住所を、番地、部屋番号、市、州と郵便番号の順に、カンマで区切って教えてください。
  items:
    description: The items of the order that the request is about
    ask: {en: "Which items?", ja: どの商品でしょうか。}
  variants:
    description: What they want instead, one for each item. What they do not mention stays the same
    through: read_variants
    ask: {en: "Which options would you like instead?", ja: どの仕様をご希望ですか。}
  method:
    description: The payment method to use
    ask: {en: "Which payment method shall I use?", ja: どのお支払い方法にしますか。}

# Each is its own plan: without an action id, it works on a copy.
actions:
  cancel_pending_order:
    plan: cancel_pending_order
    confirm:
      en: "Cancelling {order_id} ({plan.reason}) refunds ${plan.amount} to {plan.methods}. Shall I cancel it?"
      ja: "{order_id}をキャンセルし（理由：{plan.reason}）、{plan.amount}ドルを{plan.methods}に返金します。よろしいですか？"
    done:
      en: "{order_id} is cancelled. ${plan.amount} goes back {plan.when}."
      ja: "{order_id}をキャンセルしました。{plan.amount}ドルは{plan.when}返金されます。"
  modify_pending_order_address:
    plan: modify_pending_order_address
    confirm:
      en: "{order_id} would go to {plan.address}. Shall I make that change?"
      ja: "{order_id}のお届け先を{plan.address}に変更します。よろしいですか？"
    done:
      en: "{order_id} now goes to {plan.address}."
      ja: "{order_id}のお届け先を{plan.address}に変更しました。"
  modify_user_address:
    plan: modify_user_address
    confirm:
      en: "Your default address would be {plan.address}. Shall I make that change?"
      ja: "ご登録の住所を{plan.address}に変更します。よろしいですか？"
    done:
      en: "Your default address is now {plan.address}."
      ja: "ご登録の住所を{plan.address}に変更しました。"
  modify_pending_order_payment:
    plan: modify_pending_order_payment
    confirm:
      en: "The ${plan.amount} for {order_id} would be charged to {plan.method} instead. Shall I make that change?"
      ja: "{order_id}の{plan.amount}ドルを{plan.method}でのお支払いに変更します。よろしいですか？"
    done:
      en: "{order_id} is now paid with {plan.method}. The first payment goes back {plan.when}."
      ja: "{order_id}のお支払いを{plan.method}に変更しました。元のお支払いは{plan.when}返金されます。"
  modify_pending_order_items:
    plan: modify_pending_order_items
    confirm:
      en: >-
        In {order_id}: {plan.swaps}. {plan.settled}. Afterwards the order cannot be changed or
        cancelled, so check that these are all the items. Shall I make that change?
      ja: "{order_id}の変更内容：{plan.swaps}。{plan.settled}。以後は変更もキャンセルもできませんので、漏れがないかご確認ください。よろしいですか？"
    done:
      en: "The items in {order_id} are changed. {plan.settled}."
      ja: "{order_id}の商品を変更しました。{plan.settled}。"
  return_delivered_order_items:
    plan: return_delivered_order_items
    confirm:
      en: "Returning {plan.items} from {order_id} refunds ${plan.amount} to {plan.method}. Shall I request the return?"
      ja: "{order_id}の{plan.items}を返品し、{plan.amount}ドルを{plan.method}に返金します。よろしいですか？"
    done:
      en: "The return for {order_id} is requested. An email will tell you how to send it back."
      ja: "{order_id}の返品を受け付けました。返送方法はメールでご案内します。"
  exchange_delivered_order_items:
    plan: exchange_delivered_order_items
    confirm:
      en: >-
        In {order_id}: {plan.swaps}. {plan.settled}. An order can be exchanged only once, so check that
        these are all the items. Shall I request the exchange?
      ja: "{order_id}の交換内容：{plan.swaps}。{plan.settled}。交換は1回限りですので、漏れがないかご確認ください。よろしいですか？"
    done:
      en: "The exchange for {order_id} is requested. An email will tell you how to send the items back."
      ja: "{order_id}の交換を受け付けました。返送方法はメールでご案内します。"

offer:
  - identify
  - get_user_details
  - get_order_details
  - list_products
  - get_product_details
  - get_item_details
  - add_up
  - cancel_pending_order
  - modify_pending_order_address
  - modify_user_address
  - modify_pending_order_payment
  - modify_pending_order_items
  - return_delivered_order_items
  - exchange_delivered_order_items
  - hand_over

no_workflow:
  - How many kinds of T-shirt do you have?
  - What is the balance of my gift card?
  - What is your return policy?
  - How long does a refund take?
  - Which colours does the backpack come in?
  - My email is jo@example.org.
  - My name is Jo Park and my zip code is 10001.
  - I don't recall my email address.
  - ギフトカードの残高を教えてください。
  - 返品の条件は何ですか。
  - 返金には何日かかりますか。
