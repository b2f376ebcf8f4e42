name: cancel
version: 1.0
description: Cancel a visit.
examples: [Cancel my visit.]
steps:
  - {call: list_visits, as: visits}
  - {collect: visit, among: visits}
  - {call: cancel, with: {visit: visit}}
  - end: cancelled
