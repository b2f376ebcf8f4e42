title: One more device replaces none, and one given away ends
checks: invalidate
user: u_001
timezone: Europe/London
turns:
  - say: I own a printer.
  - say: I also bought a scanner.
  - say: I have a tablet too.
    expect: {facts: 3}
  - say: I gave my tablet away.
    expect: {facts: 2}
  - say: Which devices do I have?
    thread: later
    expect: {recalled: [printer, scanner], reply_contains: [printer, scanner], reply_lacks: tablet}
