title: Same as last time
user: robin
turns:
  - say: The lesson video stops with error 503.
    support: Sorry about that. Please clear your browser's cache.
    speaker: Ana
    thread: march
    at: 2026-03-03 10:00
    expect: {verdict: stored}
  - say: Same problem as last time. Please open a ticket.
    thread: april
    at: 2026-04-14 09:30
    restart: true
    expect: {workflow: ticket, reply_contains: error 503}
  # A capable model goes straight to the gate, and the local one first offers the last case.
  - say: "Yes"
  - say: Yes, thank you.
