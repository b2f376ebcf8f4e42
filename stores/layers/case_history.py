"""How a case stands, worked out from what was said and when. Pure functions."""

from collections.abc import Callable, Collection, Sequence
from datetime import datetime, timedelta

from najimi.stores.case_records import Case, Entry, Mark, Result, Said

MOST_ENTRIES = MOST_REPORTS = 50
TOO_SOON = timedelta(days=3)
"""A fix that fails within this time never worked. Later, the problem has come back."""


def settle(case: Case) -> Case | None:
    """The same whatever order the messages were judged in. None once no report is left."""
    marks = sorted(case.marks, key=lambda it: it.moment)
    entries = sorted(case.entries, key=lambda it: it.moment)
    if not (reports := [it for it in marks if it.kind == "reported"]):
        return None
    too_many: list[Said] = [*reports[1 : 1 - MOST_REPORTS]]
    too_many += [it for it in entries if it.kind != "promise"][:-MOST_ENTRIES]
    marks = [it for it in marks if it not in too_many]
    entries = [it for it in entries if it not in too_many]
    results = _results(entries, marks)
    return case.replace(
        text=reports[0].text,
        at=max(it.at for it in case.said()),
        learned_at=max(it.learned_at for it in case.said()),
        status="resolved" if _is_resolved(entries, marks) else "open",
        entries=tuple(it.replace(result=results.get(it.id)) for it in entries),
        marks=tuple(marks),
    )


def as_of(case: Case, time: datetime) -> Case | None:
    entries = tuple(it for it in case.entries if it.at <= time)
    marks = tuple(it for it in case.marks if it.at <= time)
    return settle(case.replace(entries=entries, marks=marks))


def without(
    case: Case, goes: Callable[[Said], bool], blank: str, kept_ids: Collection[str]
) -> Case | None:
    """A promise stays as it was, open or ended, though the words around it go."""
    entries = tuple(it for it in case.entries if not goes(it))
    ids = {it.id for it in entries}
    needed = [it for it in case.marks if it.entry_id in ids]
    reports = [it for it in case.marks if it.kind == "reported"]
    if all(map(goes, reports)) and any(it.is_open_promise or it.id in kept_ids for it in entries):
        needed.append(reports[0])
    marks = tuple(
        it.replace(text=blank, message_id=None, speaker=None) if goes(it) else it
        for it in case.marks
        if it in needed or not (goes(it) or it.entry_id)
    )
    return settle(case.replace(entries=entries, marks=marks))


def _results(entries: Sequence[Entry], marks: Sequence[Mark]) -> dict[str, Result]:
    results: dict[str, Result] = {}
    credited_by: dict[str, Mark] = {}
    # Message by message, with a report last: what was tried alongside it has not helped.
    for mark in sorted(marks, key=lambda it: (_message(it), it.kind == "reported", it.place)):
        untested = [
            it
            for it in entries
            if it.kind in ("tried", "advice", "fix")
            and _message(it) <= _message(mark)
            and it.id not in results
        ]
        before = [it for it in untested if it.moment <= mark.moment]
        if mark.entry_id:
            results[mark.entry_id] = "kept" if mark.kind == "kept" else "withdrawn"
        elif mark.kind == "failed":
            spoke_too_soon = [
                key
                for key, it in credited_by.items()
                if _message(it) != _message(mark) and mark.at - it.at <= TOO_SOON
            ]
            results |= dict.fromkeys([*(it.id for it in before), *spoke_too_soon], "failed")
        elif mark.kind == "reported":
            results |= {it.id: "failed" for it in untested if it.kind == "tried"}
        elif mark.by == "customer":
            latest = [it.id for it in before if _message(it) == _message(before[-1])]
            results |= dict.fromkeys(latest, "worked")
            credited_by |= dict.fromkeys(latest, mark)
    return results


def _is_resolved(entries: Sequence[Entry], marks: Sequence[Mark]) -> bool:
    """Of the two in one message, as in "it dropped, but works now", the ending counts."""
    turns = [(_message(it), it.kind == "solved") for it in marks if it.entry_id is None]
    return max([*turns, *((_message(it), True) for it in entries if it.kind == "fix")])[1]


def _message(said: Said) -> tuple[datetime, datetime]:
    return said.at, said.learned_at
