"""Importing a file. All of it is made safe in the ledger first, and then judged oldest first."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import islice
from pathlib import Path

from pydantic import Field

from najimi.errors import InputError
from najimi.inputs import DateOrder
from najimi.nodes import Services
from najimi.stores.records import Frozen
from najimi.transfer.backlog import Backlog, Judge
from najimi.transfer.columns import Columns
from najimi.transfer.doubts import Doubts, Said
from najimi.transfer.files import entries
from najimi.transfer.helpdesks.conversations import Gathered
from najimi.transfer.rows import Row, RowReader
from najimi.transfer.writing import Writer

BATCH = 2000

Progress = Callable[[str, int, int], object]
"""Is told the stage, how much of it is done, and how much there is."""


class ImportReport(Frozen):
    messages: int = 0
    facts: int = 0
    unchanged: int = 0
    """Attributes that an earlier table had given already."""
    ended: int = 0
    """Attributes that an earlier table gave, and that this one has dropped."""
    notes: int = 0
    """Internal notes, which only operators see."""
    exports: int = 0
    known: int = 0
    """Messages that were there already."""
    skipped: int = 0
    """Blank and deleted messages, and those of a system, a tool or a third person."""
    skipped_as: dict[str, int] = Field(default_factory=dict)
    """How many of the file's rows were skipped for each reason."""
    private: int = 0
    """Messages that the customer asked not to have kept, and the replies to them."""
    forgotten: int = 0
    """Rows and attributes left out because they were purged, or their customer was erased."""
    missing: list[str] = Field(default_factory=list)
    """What a helpdesk's file shows that it lacks, such as a further page."""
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
        self._writer = Writer(services, judged=judge is not None, dry_run=dry_run)
        # What one pass over the file learns for the next.
        self._askers = defaultdict[str, set[str]](set)
        self._staff: dict[object, str | None] = {}

    def run(self, source: Source) -> ImportReport:
        self._services.chat.free_tier.expect_customers()
        self._store.embedder.free_tier.expect_customers()
        if "author_id" in source.columns.values():  # Support may write first in a thread.
            deque(self._read(source)[1], maxlen=0)
        # Read through once, so that a file which is unreadable halfway changes nothing.
        total, survey = self._survey(source)
        remaining, done = self._read(source)[1], 0
        while batch := list(islice(remaining, BATCH)):
            with self._store.index.catching_up_once():
                self._writer.write(batch)
            self._on_progress("Rows", done := done + len(batch), total)
        judged = self._work_off(self._judge) if self._judge and not self._dry_run else {}
        for customer in () if self._dry_run else self._writer.customers():
            self._store.corpora.save_if_due(customer)
        return survey.replace(**self._writer.counts, **judged, problems=self._writer.problems)

    def _work_off(self, judge: Judge) -> Mapping[str, int]:
        """A merge moves a visitor's waiting messages to the account, so they are judged there."""
        counts = Counter[str]()
        while True:
            backlog = Backlog(self._store.ledger, judge, partial(self._on_progress, "Judging"))
            del counts["unjudged"]
            counts.update(
                backlog.work_off(self._writer.customers(), self._services.interpreter.at_once)
            )
            if not self._writer.follow_merges():
                return counts

    def _read(self, source: Source) -> tuple[RowReader, Iterator[Row]]:
        columns, zone = Columns(source.columns), self._store.settings.timezone
        gathered = Gathered(columns.roles, self._staff)
        reader = RowReader(columns, source.user, zone, source.date_order, gathered, self._askers)
        return reader, reader.rows(entries(source.path, source.encoding, columns))

    def _survey(self, source: Source) -> tuple[int, ImportReport]:
        (reader, rows), total, times = self._read(source), 0, list[datetime]()
        skipped, doubts = Counter[str](), Doubts(reader.columns)
        for row in rows:
            total += 1
            if row.kind == "skipped":
                skipped[row.problem] += 1
            if row.kind == "attributes":
                doubts.see_attributes(row)
            if row.unread is not None:
                thread = str(row.fields["thread"]) if "thread" in row.fields else None
                doubts.see(Said(row.user, thread, row.fields["role"]), row.unread)
            if row.user:
                self._writer.expect(row.user)
            if row.kind != "export" and (at := row.fields.get("at")):
                times = [min([*times, at]), max([*times, at])]
        if not total:
            raise InputError(f"{source.path} holds nothing to import.")
        missing = reader.gathered.missing_lines()
        if skipped.total() == total:
            nothing = f"Every row of {source.path} is blank, deleted or a system's message."
            raise InputError(" ".join([nothing, *missing]))
        reader.columns.check_all_were_found()
        doubts.check()
        return total, ImportReport(
            problems=[],
            skipped_as=dict(skipped),
            missing=missing,
            dry_run=self._dry_run,
            source=reader.source,
            columns=reader.columns.taken_for,
            unused=reader.columns.unused,
            customers=sorted(self._writer.customers() - {"-"}),
            first_at=times[0] if times else None,
            last_at=times[-1] if times else None,
        )
