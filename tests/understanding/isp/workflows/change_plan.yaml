name: change_plan
version: 1.0
description: Change to another plan.
examples:
  - I want to change my plan.
  - Upgrade me to the faster plan.
  - Can I switch plans?
  - プランを変更したいです。
steps:
  - collect: plan
  - {call: change_plan, with: {name: plan}}
  - end: changed
