name: person
version: 1.0
description: Pass the conversation to a person.
examples: [I want to talk to a person.]
steps:
  - hand_over: asked_for_a_person
