persona: You are the support desk of an internet provider.

details:
  day: {description: The day of the visit, type: date, ask: {en: "Which day suits you?", ja: ご希望の日を教えてください。}}
  hour: {description: The time of the visit, type: time, ask: "What time?"}
  address: {description: Where the technician should come, ask: {en: "What is the address?", ja: ご住所を教えてください。}}
  plan: {description: The plan they want, choices: [1G, 10G], ask: {en: "Which plan?", ja: どのプランにしますか。}}
  device: {description: The device to swap, ask: "Which device?"}
  # As a pack from before `description` would have them.
  fault: {ask: {en: "What is wrong?", ja: どのような症状ですか。}}
  old_date: {pattern: '\d{4}-\d\d-\d\d', ask: "Which date is the bill due now?"}
  new_date: {pattern: '\d{4}-\d\d-\d\d', ask: "Which date would you like?"}

actions:
  book:
    confirm:
      en: "A technician on {day:date} at {address}. The visit is free. Shall I book it?"
      ja: "{day:date}に{address}へ伺います。予約してよろしいですか？"
    done: {en: The visit is booked., ja: ご予約を承りました。}
  change_plan:
    plan: price_of
    confirm: "{plan.name} costs ${plan.price} a month. Shall I switch you to it?"
    approval_if: plan.price > 50
    done: Your plan is now {plan.name}.
  swap:
