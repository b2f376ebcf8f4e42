"""An imported ticket that was solved resolves its cases and their promises.

A thread's cases are not all known until its last verdict, so its waiting jobs carry the news.
"""

from datetime import datetime

from najimi.stores.case_records import Case, Mark
from najimi.stores.db import tables
from najimi.stores.db.ledger import Edit
from najimi.stores.layers import case_history, cases
from najimi.stores.queues import verdicts
from najimi.stores.records import now


def solve(edit: Edit, thread: str, at: datetime) -> None:
    waiting = verdicts.unjudged(edit, thread=thread)
    for message in waiting:
        edit.set(tables.verdicts, {"message_id": message.source_id}, solved_at=at)
    if not waiting:
        _close(edit, thread, at)


def after_verdict(edit: Edit, job: verdicts.Job) -> None:
    thread = job.message.thread
    if job.solved_at and thread and not verdicts.unjudged(edit, thread=thread):
        _close(edit, thread, job.solved_at)


def _close(edit: Edit, thread: str, at: datetime) -> None:
    """A helpdesk's word that all that was said in a thread, up to `at`, has been dealt with."""
    for case in edit.find(Case):
        said = [one for one in case.said() if one.thread == thread and one.at <= at]
        if not said:
            continue
        # Dated as the thread's last word, so that a later report elsewhere keeps the case open.
        last = max(one.at for one in said)
        solved = Mark(
            kind="solved", text="", by="support", thread=thread, at=last, learned_at=now()
        )
        marks = [
            solved.replace(kind="kept", entry_id=promise.id)
            for promise in case.open_promises
            if promise in said
        ]
        if (then := case_history.as_of(case, last)) and then.status == "open":
            marks.append(solved)
        if marks:
            cases.add_to(edit, case, marks)
