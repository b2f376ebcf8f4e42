"""A case: one problem of a customer's, with what both sides have said about it."""

from datetime import date, datetime
from typing import Literal

from pydantic import Field, computed_field

from najimi.stores.records import Fading, Frozen, new_id

Side = Literal["customer", "support"]
EntryKind = Literal["tried", "advice", "cause", "fix", "promise"]
MarkKind = Literal["reported", "solved", "failed", "kept", "withdrawn"]
Result = Literal["worked", "failed", "kept", "withdrawn"]


class Said(Frozen):
    text: str
    """The message's own words."""
    by: Side
    speaker: str | None = None
    message_id: str | None = None
    """None for what an operator set directly."""
    thread: str | None = None
    at: datetime
    """In the customer's zone."""
    learned_at: datetime
    place: int = 0
    """Where the words start in their message."""

    @property
    def moment(self) -> tuple[datetime, datetime, int]:
        """Exports often give a whole conversation one time, and then their order decides."""
        return self.at, self.learned_at, self.place


class Entry(Said):
    """One thing that was tried, advised, found or promised."""

    id: str = Field(default_factory=new_id)
    kind: EntryKind
    due: date | None = None
    """The last day on which a promise is on time."""
    result: Result | None = None
    """Derived from the case's marks."""

    @property
    def is_open_promise(self) -> bool:
        return self.kind == "promise" and self.result is None

    @property
    def is_standing_fix(self) -> bool:
        return self.kind == "fix" and self.result != "failed"

    def overdue(self, at: datetime) -> bool:
        today = at.astimezone(self.at.tzinfo).date()
        return self.is_open_promise and self.due is not None and self.due < today


class Mark(Said):
    """A word on how the case stands, such as "it is back" or "that worked"."""

    kind: MarkKind
    entry_id: str | None = None
    """The promise that was kept or withdrawn."""


class Case(Fading):
    """Its text is the problem, as the customer first put it."""

    layer = "episodic"

    status: Literal["open", "resolved"] = "open"
    subject: str | None = None
    entries: tuple[Entry, ...] = ()
    marks: tuple[Mark, ...]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def problem(self) -> str:
        return self.text

    @computed_field  # type: ignore[prop-decorator]
    @property
    def source_ids(self) -> list[str]:
        return list(dict.fromkeys(it.message_id for it in self.said() if it.message_id))

    @property
    def parts(self) -> list[str]:
        reports = (it.text for it in self.marks if it.kind == "reported")
        return list(dict.fromkeys([*reports, *(it.text for it in self.entries)]))

    @property
    def document(self) -> str:
        return "\n".join(self.parts)

    @property
    def shown(self) -> str:
        lines = []
        for it in self.said()[1:]:
            result = f", {it.result}" if isinstance(it, Entry) and it.result else ""
            lines.append(f"{it.kind}, from {it.speaker or it.by}{result}: {it.text}")
        return "\n".join([self.text, *lines])

    @property
    def open_promises(self) -> list[Entry]:
        return [it for it in self.entries if it.is_open_promise]

    @property
    def is_in_hand(self) -> bool:
        """Support still owes the customer something."""
        return self.status == "open" or bool(self.open_promises)

    @property
    def last_fix(self) -> Entry | Mark | None:
        """What made the problem go away the last time, or the customer's word that it had."""
        fixes = [it for it in self.entries if it.result == "worked" or it.is_standing_fix]
        solved = [it for it in self.marks if it.kind == "solved" and it.text]
        return fixes[-1] if fixes else solved[-1] if solved else None

    def said(self) -> list[Entry | Mark]:
        """In order, but with the problem first."""
        problem = next((it for it in self.marks if it.kind == "reported"), None)
        every: list[Entry | Mark] = [*self.marks, *self.entries]
        return sorted(every, key=lambda it: (it is not problem, it.moment))


class RecalledCase(Frozen):
    case: Case
    score: float
    """0 for one that is there only because it is unfinished."""


class Promise(Frozen):
    """An open promise, for a list across customers."""

    customer: str
    case_id: str
    problem: str
    entry: Entry
