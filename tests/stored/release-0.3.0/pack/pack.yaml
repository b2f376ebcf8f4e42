name: desk
persona: You are the help desk of a town library.
person: on_duty
hours: {mon-fri: "09:00-18:00", closed: [2026-05-04]}
constants: {limit: 10}

slots:
  genres: {description: the kinds of book that they like, many: true, importance: 0.9}

details:
  loan_id:
    pattern: '\bln[- ]?(\d+)'
    format: LN-\1
    another: '\bother loan\b'
    ask: {en: "What is the loan number?", ja: 貸出番号を教えてください。}
  title: {ask: "Which title?"}
  branch: {through: find_branch, ask: "Which branch?"}
  day: {type: date, ask: "Which day?"}
  seats: {type: integer, description: how many people will come, ask: "How many seats?"}
  side: {choices: [quiet, street], ask: "Which side?"}
  equipment: {ask: "What do you need there?"}
  post_to: {slot: address, ask: "Where shall we post the key?"}
  copies: {type: integer, ask: "How many copies?"}
  courier: {ask: "Which courier?"}
  weight: {type: number, ask: "How heavy may it be?"}
  signed_for: {type: boolean, ask: "Will you sign for it?"}
  arrives: {type: time, ask: "At what time?"}
  mail: {type: email, slot: none, ask: "Which email address?"}
  ring: {type: phone, ask: "Which number?"}

actions:
  waive_fee:
    plan: plan_waiver
    confirm: "The fee on {loan_id} is ${plan.fee}. Shall I waive it?"
    approval_if: plan.fee > limit
    done: {en: "The fee on {loan_id} is waived.", ja: "{loan_id}の延滞料を免除しました。"}
  reserve_book:
  book_room:
    confirm: "Shall I book {seats} seats for {day}?"
    brief: "Book {seats}?"
  send_leaflets:
    confirm: "Shall I send {copies} by {courier.label}?"

offer: [opening_time, hand_over]
no_workflow: [Is there a fee for parking?, The book has torn pages.]
