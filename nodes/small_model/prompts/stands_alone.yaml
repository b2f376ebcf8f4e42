# This prompt only turns the model's attention to what matters. A fitted head reads the label.
instructions: |
  A line from a customer's profile. Answer yes if the value is a proper, specific value for its field, and no if it is vague, a fault, a service or something else.
examples:
  "Hardware they own: Kobo Clara": "yes"
  "Hardware they own: checkout page": "no"
  "Hobby or taste: 盆栽": "yes"
  "Job: 大変": "no"
