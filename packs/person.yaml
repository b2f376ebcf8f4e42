# For a pack that names no workflow of its own for this.
name: person
version: 1.0
description: Hand the conversation to a person.
title: {en: Talk to a person, ja: 担当者への引き継ぎ}

examples:
  - Let me talk to a person.
  - Can I speak to a human?
  - Put me through to your support staff.
  - I want to speak to a manager.
  - I need a live agent, not a bot.
  - Please escalate this to somebody on your team.
  - Is there an operator I can talk to?
  - Could somebody from your team ring me?
  - A representative, please.
  - Connect me with a real person right now!
  - Agent!
  - 担当者につないでください。
  - オペレーターと話したいです。
  - 人間のスタッフに代わってもらえますか。
  - 責任者を出してください。
  - 人に代わってください。
  - 有人対応をお願いします。

steps:
  - hand_over: The customer asked for a person.
