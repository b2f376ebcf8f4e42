name: waiver
version: 1.0
description: Waive a late fee.
examples: [Please waive my late fee., Please waive my late fee on LN-900., 免除してください。]
steps:
  - collect: loan_id
  - call: waive_fee
    with: {loan_id: loan_id}
  - end: waived
