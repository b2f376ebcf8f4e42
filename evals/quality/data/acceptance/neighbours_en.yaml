title: Two customers with like ids and one thread name stay apart
checks: scope
user: u_001
timezone: Europe/London
turns:
  - say: I keep my things in locker 7741.
    user: c1
    thread: shared
    expect: {verdict: stored}
  - say: Which locker is mine?
    user: c12
    expect: {not_recalled: "7741", reply_lacks: "7741"}
  - say: Which locker is mine?
    user: c1
    thread: later
    expect: {reply_contains: "7741"}
