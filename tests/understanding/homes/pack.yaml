name: homes
details:
  problem: {description: What needs repairing, ask: "What needs repairing?"}
  day: {description: The day of the visit, type: date, ask: "Which day?"}
  address: {description: Where the flat is, ask: "Which address?"}
  care: {description: What the technician must take care over, slot: needs, ask: "Anything else?"}
  visit: {description: The visit, ask: "Which visit?"}
actions:
  book: {confirm: "Shall I send someone on {day:date}?"}
  cancel: {confirm: "Shall I cancel {visit}?", done: "{visit.label} is cancelled."}
