"""Puts the judge's checked notes into cases."""

from collections.abc import Sequence
from typing import get_args

from najimi.nodes.judge.case_checks import CheckedNote
from najimi.stores.case_records import Case, Entry, EntryKind, Mark
from najimi.stores.db.ledger import Edit
from najimi.stores.layers import cases, subjects
from najimi.stores.records import CaseChange, Message


def write_notes(edit: Edit, notes: Sequence[CheckedNote]) -> list[CaseChange]:
    """A note is left out if its message or its case has been purged since."""
    changes: list[CaseChange] = []
    opened: Case | None = None
    for note in notes:
        message = edit.first(Message, source_id=note.message_id)
        opens = note.case_id is None and note.kind == "reported" and _is_apart(note, opened)
        key = None if opens else note.case_id or (opened and opened.id)
        case = edit.first(Case, id=key) if key else None
        if message is None or not (case or opens):
            continue
        if case := cases.add_to(edit, case, [_said(note, message)], note.subject):
            opened = case if note.kind == "reported" else opened
            changes.append(CaseChange(case_id=case.id, kind=note.kind))
    return changes


def _is_apart(problem: CheckedNote, opened: Case | None) -> bool:
    """A second problem in one message is more of the first, unless another thing has it."""
    if opened is None:
        return True
    one, other = problem.subject, opened.subject
    return bool(one and other and not subjects.may_be_one(one, other))


def _said(note: CheckedNote, message: Message) -> Entry | Mark:
    said = {
        "kind": note.kind,
        "text": note.quote,
        "by": "customer" if message.role == "user" else "support",
        "speaker": message.speaker,
        "message_id": message.source_id,
        "thread": message.thread,
        "at": message.local_time,
        "learned_at": message.learned_at,
        "place": max(message.text.find(note.quote), 0),
    }
    if note.kind not in get_args(EntryKind):
        return Mark.model_validate(said | {"entry_id": note.entry_id})
    return Entry.model_validate(said | {"due": note.due})
