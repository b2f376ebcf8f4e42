name: on_duty
version: 1.0
description: Fetch whoever is on duty.
examples: [Fetch whoever is on duty., Who is on duty?, 当番を呼んでください。]
steps:
  - hand_over: They need whoever is on duty.
    priority: urgent
    say: I have rung the bell.
