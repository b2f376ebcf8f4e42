name: permit
version: 1.0
description: Issue or renew a month's parking permit.
examples:
  - I need a parking permit.
  - How do I get a pass for the car park?
  - 駐車許可証を発行してください。
steps:
  - collect: plate
  - {call: issue_permit, with: {plate: plate}}
  - end: issued
