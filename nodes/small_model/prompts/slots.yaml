instructions: |
  Which of the listed fields does the customer's sentence fill in? Answer with its name, or "none".
examples:
  "Fields: seat (preferred seat on a plane); meal (special meal)\nSentence: I always take the aisle.": seat
  "Fields: seat (preferred seat on a plane); meal (special meal)\nSentence: I have two cats.": none
  "Fields: branch (usual branch); car (the car that they drive)\nSentence: いつも横浜店を使っています。": branch
  "Fields: branch (usual branch); car (the car that they drive)\nSentence: 趣味は盆栽です。": none
