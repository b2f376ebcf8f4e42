persona: You are the help desk of a town library.

# What the judge should remember, besides the built-in slots.
slots:
  home_branch: {description: the branch that they usually visit}

# What workflows collect from a customer.
details:
  loan_id:
    pattern: '\bln[- ]?(\d+)'
    format: LN-\1
    ask: {en: "What is the loan number?", ja: 貸出番号を教えてください。}
