"""Importing a file. All of it is made safe in the ledger first, and then judged oldest first."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import islice
from pathlib import Path

from pydantic import Field

from najimi.errors import InputError
from najimi.graph.admission import Admission, ErasedError
from najimi.ingest import write
from najimi.inputs import DateOrder
from najimi.nodes import Services
from najimi.stores.incoming import Admitted, Incoming
from najimi.stores.layers import notes, transcript
from najimi.stores.queues import verdicts
from najimi.stores.records import Fact, Frozen, now
from najimi.text.secrets import mask
from najimi.transfer import export
from najimi.transfer.backlog import Backlog, Judge
from najimi.transfer.columns import Columns
from najimi.transfer.doubts import Doubts, Said
from najimi.transfer.files import entries
from najimi.transfer.rows import Row, RowReader

BATCH = 2000
MOST_PROBLEMS_LISTED = 1000

Progress = Callable[[str, int, int], object]
"""Is told the stage, how much of it is done, and how much there is."""


class ImportReport(Frozen):
    messages: int = 0
    facts: int = 0
    notes: int = 0
    """Internal notes, which only operators see."""
    exports: int = 0
    known: int = 0
    """Messages that were there already."""
    skipped: int = 0
    """Blank and deleted messages, those of a system or a tool, and an erased customer's."""
    skipped_as: dict[str, int] = Field(default_factory=dict)
    """How many of the file's rows were skipped for each reason."""
    private: int = 0
    """Messages that the customer asked not to have kept, and the replies to them."""
    bad: int = 0
    problems: list[str]
    stored: int = 0
    discarded: int = 0
    unjudged: int = 0
    """Safe in the judge's queue, which the assistant or the same import takes up again."""
    dry_run: bool = False
    """Nothing was written, and the counts are of what would be."""
    source: str | None = None
    """Zendesk, Intercom or Chatwoot, if the file came from one."""
    columns: dict[str, str] = Field(default_factory=dict)
    """The field that each column was taken for."""
    unused: list[str] = Field(default_factory=list)
    customers: list[str] = Field(default_factory=list)
    first_at: datetime | None = None
    last_at: datetime | None = None
    judge_calls: int = 0
    """In a dry run, the messages that the judge would read. It makes at most a call for each."""


@dataclass(frozen=True)
class Source:
    """A file, and how to read it."""

    path: Path
    user: str | None
    encoding: str
    columns: Mapping[str, str]
    date_order: DateOrder | None


class Importer:
    def __init__(
        self, services: Services, judge: Judge | None, on_progress: Progress | None, dry_run: bool
    ) -> None:
        self._services, self._store, self._judge = services, services.store, judge
        self._on_progress = on_progress or (lambda *_: None)
        self._dry_run = dry_run
        self._counts = Counter[str]()
        self._problems: list[str] = []
        self._admissions: dict[str, Admission] = {}
        self._askers = defaultdict[str, set[str]](set)
        self._previous_id: dict[tuple[str, str], str] = {}
        self._would_write: set[tuple[str, str]] = set()

    def run(self, source: Source) -> ImportReport:
        if "author_id" in source.columns.values():  # Support may write first in a thread.
            deque(self._read(source)[1], maxlen=0)
        # Read through once, so that a file which is unreadable halfway changes nothing.
        total, survey = self._survey(source)
        remaining, done = self._read(source)[1], 0
        while batch := list(islice(remaining, BATCH)):
            self._write(batch)
            self._on_progress("Rows", done := done + len(batch), total)
        if self._judge and not self._dry_run:
            at_once, told = (
                self._services.interpreter.at_once,
                partial(self._on_progress, "Judging"),
            )
            backlog = Backlog(self._store.ledger, self._judge, told)
            self._counts.update(backlog.work_off(self._admissions.keys(), at_once))
        for customer in () if self._dry_run else self._admissions:
            self._store.corpora.save_if_due(customer)
        return survey.replace(**self._counts, problems=self._problems)

    def _read(self, source: Source) -> tuple[RowReader, Iterator[Row]]:
        columns, zone = Columns(source.columns), self._store.settings.timezone
        reader = RowReader(columns, source.user, zone, source.date_order, self._askers)
        return reader, reader.rows(entries(source.path, source.encoding, columns))

    def _survey(self, source: Source) -> tuple[int, ImportReport]:
        (reader, rows), total, times = self._read(source), 0, list[datetime]()
        skipped, doubts = Counter[str](), Doubts(reader.columns)
        # A dry run asks no model, so it cannot hear a customer's wish for privacy.
        verbatim = self._judge is None or self._dry_run
        for row in rows:
            total += 1
            if row.kind == "skipped":
                skipped[row.problem] += 1
            if row.unread is not None:
                thread = str(row.fields["thread"]) if "thread" in row.fields else None
                doubts.see(Said(row.user, thread, row.fields["role"]), row.unread)
            if row.user and row.user not in self._admissions:
                self._admissions[row.user] = Admission(self._services, row.user, verbatim=verbatim)
            if row.kind != "export" and (at := row.fields.get("at")):
                times = [min([*times, at]), max([*times, at])]
        if not total:
            raise InputError(f"{source.path} holds nothing to import.")
        if skipped.total() == total:
            raise InputError(f"Every row of {source.path} is blank, deleted or a system's message.")
        reader.columns.check_all_were_found()
        doubts.check()
        return total, ImportReport(
            problems=[],
            skipped_as=dict(skipped),
            dry_run=self._dry_run,
            source=reader.source,
            columns=reader.columns.used,
            unused=reader.columns.unused,
            customers=sorted(self._admissions.keys() - {"-"}),
            first_at=times[0] if times else None,
            last_at=times[-1] if times else None,
        )

    def _write(self, batch: Sequence[Row]) -> None:
        by_customer = defaultdict[str, list[Row]](list)
        for row in batch:
            if row.kind == "bad":
                self._refuse(row, row.problem)
            elif row.kind == "skipped":
                self._counts["skipped"] += 1
            else:
                by_customer[row.user].append(row)
        for user, own in by_customer.items():
            try:
                self._write_customer(user, own)
            except ErasedError:
                self._counts["skipped"] += len(own)

    def _write_customer(self, user: str, own: list[Row]) -> None:
        admission, untimed, said, facts = self._admissions[user], now(), [], []
        for row in sorted(own, key=lambda row: row.fields.get("at") or untimed):
            try:
                if row.kind == "export":
                    if not self._dry_run:
                        export.take_in(self._store, row.fields)
                    self._counts["exports"] += 1
                elif row.kind == "fact":
                    facts.append(admission.fact(**row.fields))
                else:
                    said.append((row, self._message(row)))
            except InputError as error:
                self._refuse(row, str(error))
        with admission.lock():
            admitted = admission.admit([incoming for _, incoming in said])
            sound = [it for it in admitted if not it.clashes]
            fresh, noted = (self._count if self._dry_run else self._commit)(admission, sound, facts)
        for (row, _), it in zip(said, admitted, strict=True):
            if it.clashes:
                self._refuse(row, transcript.CLASH.format(it.message.source_id))
        private = sum(it.private for it in sound)
        known = len(sound) - fresh - noted - private
        self._counts.update(
            messages=fresh, notes=noted, known=known, private=private, facts=len(facts)
        )

    def _commit(
        self, admission: Admission, admitted: list[Admitted], facts: list[Fact]
    ) -> tuple[int, int]:
        """Returns how many messages were new, and how many notes."""
        written = write(admission, admitted, facts, is_the_last=False)
        return len(written.messages), len(written.notes)

    def _count(
        self, admission: Admission, admitted: list[Admitted], _: list[Fact]
    ) -> tuple[int, int]:
        """As `_commit`, without the writing."""
        user = admission.customer
        by_id = {(user, it.message.source_id): it for it in reversed(admitted)}
        unseen = [it for key, it in by_id.items() if key not in self._would_write]
        self._would_write.update(by_id)
        said = [it for it in unseen if not it.is_a_note]
        with self._store.ledger.read(user) as reader:
            judged = verdicts.of(reader, [it.message.source_id for it in said]).values()
            known_notes = {it.id for it in notes.find(reader)}
        if self._judge:
            settled = sum(it.outcome not in verdicts.OPEN for it in judged)
            self._counts["judge_calls"] += len(said) - settled
        new_notes = {it.message.source_id for it in unseen if it.is_a_note} - known_notes
        return sum(it.first is None for it in said), len(new_notes)

    def _message(self, row: Row) -> Incoming:
        """With neither an id nor a time, a message is known by what led up to it in its thread."""
        fields = row.fields
        if fields.keys().isdisjoint(("id", "at")) and isinstance(fields["content"], str):
            thread = (row.user, str(fields.get("thread")))
            side = "user" if fields["role"] == "user" else "assistant"
            parts = (self._previous_id.get(thread), thread, side, mask(fields["content"]))
            fields["id"] = self._previous_id[thread] = transcript.derived_id(*parts)
        return Incoming.from_history(fields)

    def _refuse(self, row: Row, problem: str) -> None:
        self._counts["bad"] += 1
        if len(self._problems) < MOST_PROBLEMS_LISTED:
            self._problems.append(f"{row.place}: {mask(problem)}".removeprefix(": "))
