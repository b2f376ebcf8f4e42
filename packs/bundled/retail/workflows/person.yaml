name: person
version: 1.0
description: Hand the conversation to a person.
title: {en: Talk to a person, ja: 担当者への引き継ぎ}
examples:
  - Let me talk to a human.
  - Transfer me to an agent.
  - I want to speak to your manager.
  - Can a real person help me?
  - Please escalate this.
  - 担当者につないでください。
  - 人と話したいです。
steps:
  - hand_over: The customer asked for a person.
