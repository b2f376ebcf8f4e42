"""Importing a file. All of it is made safe in the ledger first, and then judged oldest first."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path

from najimi.errors import InputError
from najimi.graph.admission import Admission
from najimi.ingest import Judge, write
from najimi.nodes import Services
from najimi.stores.incoming import Incoming
from najimi.stores.layers import transcript
from najimi.stores.queues import verdicts
from najimi.stores.records import Frozen, now
from najimi.text.secrets import mask
from najimi.transfer import export
from najimi.transfer.files import entries
from najimi.transfer.rows import Row, rows

BATCH = 2000
MOST_PROBLEMS_LISTED = 1000
FAILURES_IN_A_ROW = 5

Progress = Callable[[str, int, int], object]
"""Is told the stage, how much of it is done, and how much there is."""


class ImportReport(Frozen):
    messages: int = 0
    facts: int = 0
    exports: int = 0
    known: int = 0
    """Messages that were there already."""
    skipped: int = 0
    """Blank messages, and those of a system or a tool."""
    private: int = 0
    """Messages that the customer asked not to have kept, and the replies to them."""
    bad: int = 0
    problems: list[str]
    stored: int = 0
    discarded: int = 0
    unjudged: int = 0
    """Safe in the judge's queue, which the assistant or the same import takes up again."""


class Importer:
    def __init__(
        self, services: Services, judge: Judge | None, on_progress: Progress | None
    ) -> None:
        self._services, self._store, self._judge = services, services.store, judge
        self._on_progress = on_progress or (lambda *_: None)
        self._counts = Counter[str]()
        self._problems: list[str] = []
        self._admissions: dict[str, Admission] = {}
        self._previous_id: dict[tuple[str, str], str] = {}

    def run(self, path: Path, user: str | None, encoding: str) -> ImportReport:
        def read() -> Iterable[Row]:
            return rows(entries(path, encoding), user, self._store.settings.timezone)

        # Read through once, so that a file which is unreadable halfway changes nothing.
        if not (total := sum(1 for _ in read())):
            raise InputError(f"{path} holds nothing to import.")
        remaining, done = iter(read()), 0
        while batch := list(islice(remaining, BATCH)):
            self._write(batch)
            self._on_progress("Rows", done := done + len(batch), total)
        if self._judge:
            self._judge_all(self._judge)
        return ImportReport(**self._counts, problems=self._problems)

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
            self._write_customer(user, own)

    def _write_customer(self, user: str, own: list[Row]) -> None:
        if user not in self._admissions:
            self._admissions[user] = Admission(self._services, user, verbatim=self._judge is None)
        admission, untimed, said, facts = self._admissions[user], now(), [], []
        for row in sorted(own, key=lambda row: row.fields.get("at") or untimed):
            try:
                if row.kind == "export":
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
            fresh, _ = write(admission, sound := [it for it in admitted if not it.clashes], facts)
        for (row, _), it in zip(said, admitted, strict=True):
            if it.clashes:
                self._refuse(row, transcript.CLASH.format(it.message.source_id))
        private = sum(it.private for it in sound)
        known = len(sound) - len(fresh) - private
        self._counts.update(messages=len(fresh), known=known, private=private, facts=len(facts))

    def _message(self, row: Row) -> Incoming:
        """With neither an id nor a time, a message is known by what led up to it in its thread."""
        fields = row.fields
        if fields.keys().isdisjoint(("id", "at")) and isinstance(fields["content"], str):
            thread = (row.user, str(fields.get("thread")))
            parts = (self._previous_id.get(thread), thread, fields["role"], mask(fields["content"]))
            fields["id"] = self._previous_id[thread] = transcript.derived_id(*parts)
        return Incoming.from_history(fields)

    def _refuse(self, row: Row, problem: str) -> None:
        self._counts["bad"] += 1
        if len(self._problems) < MOST_PROBLEMS_LISTED:
            self._problems.append(f"{row.place}: {mask(problem)}".removeprefix(": "))

    def _judge_all(self, judge: Judge) -> None:
        jobs = [job for job in verdicts.waiting(self._store.ledger) if job[0] in self._admissions]
        failures = 0
        for done, job in enumerate(jobs, 1):
            outcome = judge(*job).outcome
            failures = failures + 1 if outcome == "failed" else 0
            self._counts[outcome] += 1
            self._on_progress("Judging", done, len(jobs))
            if failures == FAILURES_IN_A_ROW:
                break
        self._counts.pop("failed", None)
        self._counts["unjudged"] = len(jobs) - self._counts["stored"] - self._counts["discarded"]
