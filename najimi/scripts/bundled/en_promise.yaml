title: Back about a promise
user: noel
turns:
  - say: You charged me twice for the pottery course.
    support: Sorry about that. We will credit the $40 to your account by Friday.
    speaker: Ana
    thread: with-ana
    at: 2026-03-03 10:00
    expect: {verdict: stored, facts: 0}
  - say: Where's the credit you promised?
    thread: next-week
    at: 2026-03-10 09:30
    restart: true
    expect: {recalled: by Friday}
