name: lettings
persona: >-
  You are the tenants' desk of a property manager. You arrange repair visits, parking permits and rent statements.

slots:
  number_plate: {description: The number plate of the tenant's own car}

details:
  flat:
    description: The flat that needs the repair
    ask: {en: "Which flat is it?", ja: どちらのお部屋でしょうか。}
  problem:
    description: What is wrong and where, for an engineer who has not seen this chat
    ask: {en: "What needs repairing?", ja: どのような不具合でしょうか。}
  day:
    description: The day on which the engineer is to come
    type: date
    ask: {en: "Which day suits you?", ja: ご都合のよい日を教えてください。}
  phone:
    description: The number for the engineer to ring
    type: phone
    ask: {en: "Which number should the engineer ring?", ja: 担当者からご連絡するお電話番号を教えてください。}
  care:
    description: What the engineer must allow for, such as the tenant's health, hearing or mobility
    slot: needs
    ask: {en: "Is there anything that the engineer should allow for?", ja: 訪問の際に配慮が必要なことはありますか。}
  visit:
    description: The repair visit that is already booked
    ask: {en: "Which visit is it?", ja: どのご予約でしょうか。}
  plate:
    description: The number plate of the car that the permit is for
    slot: number_plate
    ask: {en: "What is the car's number plate?", ja: お車のナンバーを教えてください。}
  address:
    description: The postal address that the statement goes to
    ask: {en: "Which address shall I post it to?", ja: 送付先のご住所を教えてください。}

actions:
  book_repair:
    plan: book_repair
    confirm:
      en: "An engineer would come to {flat} on {day:date} about this: {problem}. They would ring {phone}. {plan.note}Shall I book it?"
      ja: "{day:date}に{flat}へ「{problem}」の修理に伺います。ご連絡先は{phone}です。{plan.note}予約してよろしいですか？"
    done:
      en: "The visit is booked for {day:date}."
      ja: "{day:date}の訪問を予約しました。"
  move_visit:
    plan: move_visit
    confirm:
      en: "Shall I move this visit to {day:date}: {plan.label}?"
      ja: "「{plan.label}」の訪問を{day:date}に変更してよろしいですか？"
    done:
      en: "The visit is now on {day:date}."
      ja: "訪問日を{day:date}に変更しました。"
  cancel_visit:
    plan: cancel_visit
    confirm:
      en: "Shall I cancel this visit: {plan.label}?"
      ja: "「{plan.label}」の訪問をキャンセルしてよろしいですか？"
    done: {en: The visit is cancelled., ja: 訪問をキャンセルしました。}
  issue_permit:
    confirm:
      en: "Shall I issue a month's parking permit for {plate}?"
      ja: "{plate}の駐車許可証（1か月分）を発行してよろしいですか？"
    done: {en: "The permit for {plate} is issued.", ja: "{plate}の駐車許可証を発行しました。"}
  post_statement:
    confirm:
      en: "Shall I post your rent statement to {address}?"
      ja: "家賃の明細書を{address}に郵送してよろしいですか？"
    done: {en: "The statement will be posted to {address}.", ja: "明細書を{address}に郵送します。"}
