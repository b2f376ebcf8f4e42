"""Work that must survive a crash: verdicts, actions, and requests already seen."""
