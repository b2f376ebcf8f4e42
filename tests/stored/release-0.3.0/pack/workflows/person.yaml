name: person
version: 1.0
description: Pass the customer to a person.
examples: [I want to talk to a person., Let me talk to a librarian., 担当者と話したいです。]
steps:
  - hand_over: They asked for a person.
    via: pass_on
    say: {en: A librarian will take over., ja: 司書に引き継ぎます。}
