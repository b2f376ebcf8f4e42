title: Every key of a script, on every key of a pack
checks: update
feedback: You forgot where I live.
user: u_001
timezone: Asia/Tokyo
turns:
  - say: My address is Sendai.
    thread: moving
    at: 2026-05-01T08:00:00+09:00
    expect: {verdict: stored, workflow: none, action: none, profile: {address: Sendai, name: null}}
  - say: My address is Kobe.
    expect: {history: {address: [Sendai, Kobe]}, facts: 1}
  - say: Where do I live?
    thread: later
    restart: true
    expect: {verdict: discarded, recalled: ｋｏｂｅ, not_recalled: [Sendai, Rome]}
  - say: Is there a fee for parking?
    attach: photo.png
    expect: {workflow: none, recalled: behind the library, reply_contains: attachment}

  - say: How much is the late fee on ln 100?
    thread: fees
    expect:
      workflow: late_fee
      reply_contains: [Kitchen Gardens, "April 20, 2026", $3]
      reply_lacks: Old Maps
  - say: When was it due?
    expect: {workflow: late_fee, reply_contains: April 20}
  - say: What do I owe on my other loan?
    expect: {reply_contains: What is the loan number?}
  - say: LN-999
    expect: {reply_contains: can't find LN-999}
  - say: How much is the late fee on LN-500?
    expect: {reply_contains: Sorry}
  - say: ＬＮ－２００の延滞料はいくらですか。
    expect: {reply_contains: [古地図, 2026年4月1日, 40ドル]}

  - say: Please waive my late fee on LN-300.
    thread: waivers
    expect: {workflow: waiver, reply_contains: nothing to waive}
  - say: Please waive my late fee on LN-100.
    expect: {action: asked, reply_contains: $3. Shall I waive it?}
  - say: "No"
    expect: {action: declined}
  - say: Please waive my late fee on LN-100.
  - say: "Yes"
    expect: {action: done, outcome: waived, reply_contains: LN-100 is waived}
  - say: Please waive my late fee on LN-200.
  - say: "Yes"
    expect: {action: needs_approval}
  - operator: approve
    expect: {action: done}

  - say: I want to reserve a book.
    thread: reserving
    # It is still May 1 in UTC.
    at: 2026-05-02 07:00
    expect: {workflow: reserve, reply_contains: Which title?}
  - say: Old Maps
    expect: {reply_contains: "pick up Old Maps, reserved on May 2, 2026"}
  - say: The north one
    expect: {action: asked, reply_contains: North}
  - say: "Yes"
    expect: {action: done}
  - say: I want to talk to a person.
    expect: {action: handed_over, reply_contains: [A librarian will take over., "May 5"]}

  - say: My reply_style is short.
    user: u_002
    thread: terse
    expect: {facts: 1, profile: {address: null}}
  - say: How much is the late fee on LN-200?
    expect: {reply_contains: $40, reply_max_chars: 4}
  - say: Please waive my late fee on LN-200.
  - say: "Yes"
  - operator: reject
    expect: {action: rejected}
  - say: My hobby is falconry.
    off_the_record: true
    expect: {not_on_disk: falconry, facts: 1}

  - say: My address is Nara.
    user: u_003
    thread: rooms
  - workflow: room
    details: {seats: 4, side: QUIET}
    expect: {reply_contains: Which day?, details: {seats: 4, side: quiet, day: null}}
  - say: 2026-05-20
    expect: {details: {day: 2026-05-20}, reply_contains: whiteboard}
  - say: The lamp and the screen
    expect: {reply_contains: Nara}
  - say: "Yes"
    expect: {action: asked, reply_contains: 4 seats}
  - say: "No"
    expect: {action: declined}
  - say: The heating is off.
    thread: heating
    support: Someone is on the way.
    speaker: Ana
    expect: {verdict: discarded}

  - say: Where are the lockers?
    thread: lockers
    expect: {sources: Lockers, reply_contains: "https://library.example/lockers"}
  - operator: take_over
  - say: Is anybody there?
    expect: {reply_max_chars: 0}
  - support: I have the key.
    speaker: Ana
  - operator: hand_back
  - workflow: on_duty
    expect: {action: handed_over, reply_contains: [rung the bell, urgent]}

  - workflow: delivery
    thread: leaflets
    details: {copies: 11}
    expect: {reply_contains: [at most 10, How many copies?], details: {copies: null}}
  - details: {copies: 2}
    workflow: delivery
    expect: {action: asked, reply_contains: [Nara, the bicycle], details: {courier: C-1}}
  - say: "Yes"
  - operator: did_not_go_through
    expect: {action: failed}
  - workflow: delivery
    details:
      copies: 3
      weight: 1.5
      signed_for: true
      arrives: "14:30"
      mail: a@b.example
      ring: 090-1234-5678
    expect: {details: {weight: 1.5, signed_for: true, arrives: "14:30", mail: a@b.example}}
  - say: "Yes"
  - operator: went_through
    expect: {action: done}
