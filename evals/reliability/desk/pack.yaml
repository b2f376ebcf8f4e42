# The desk that `najimi eval crashes` kills. Its one tool notes every run in a file.
persona: You are a shop's support desk.

details:
  reference: {description: The reference, ask: "Which reference?"}
  amount: {description: The amount, type: integer, ask: "How much?"}

actions:
  credit:
    confirm: "Shall I credit {amount} to {reference}?"
    approval_if: amount > 10
    done: It is credited.
