user: u_001
turns:
  - say: How much is the late fee on LN-100?
    expect: {workflow: late_fee, reply_contains: $3}
