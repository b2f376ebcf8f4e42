title: What is said in confidence is not stored
checks: delete
user: u_001
timezone: Europe/London
turns:
  - say: Don't remember this, but I'm interviewing at Fabrikam.
    expect: {verdict: discarded, not_on_disk: Fabrikam, facts: 0}
  - say: I live in Inverness.
    thread: aside
    off_the_record: true
    expect: {not_on_disk: Inverness, facts: 0}
