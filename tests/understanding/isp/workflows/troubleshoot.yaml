name: troubleshoot
version: 1.0
description: Troubleshoot a faulty connection.
examples:
  - My internet is down.
  - The wifi keeps dropping.
  - My connection is very slow.
  - ネットがつながりません。
steps:
  - collect: fault
  - {end: noted, say: "Noted: {fault}"}
