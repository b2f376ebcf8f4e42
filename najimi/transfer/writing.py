"""Puts a file's rows into the ledger, a customer at a time, or in a dry run counts them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import partial

from najimi import ingest
from najimi.errors import InputError
from najimi.graph.admission import Admission, ErasedError
from najimi.nodes import Services
from najimi.stores.incoming import Admitted, Incoming
from najimi.stores.layers import attributes, notes, solved_threads, transcript
from najimi.stores.layers.attributes import Cell
from najimi.stores.queues import verdicts
from najimi.stores.records import Fact, now
from najimi.stores.tombstones import Forgotten
from najimi.text.secrets import PLACEHOLDER, mask, masked_under
from najimi.transfer import export
from najimi.transfer.merging import account_of
from najimi.transfer.rows import Row

MOST_PROBLEMS_LISTED = 1000


class Writer:
    """For one import. `counts` has the names of the report's fields."""

    def __init__(self, services: Services, *, judged: bool, dry_run: bool) -> None:
        self._services, self._store = services, services.store
        self._judged, self._dry_run = judged, dry_run
        self.counts = Counter[str]()
        self.problems: list[str] = []
        self._admissions: dict[str, Admission] = {}
        """By the id that the file gives. After a merge, that of the account."""
        self._previous_id: dict[tuple[str, str], str] = {}
        self._solved_at: dict[tuple[str, str], datetime] = {}
        self._would_write: set[tuple[str, str]] = set()

    def expect(self, user: str) -> None:
        """From now on, erasing this customer ends the import for them."""
        if user not in self._admissions:
            self._admissions[user] = self._admission(account_of(self._store, user))

    def customers(self) -> set[str]:
        return {admission.customer for admission in self._admissions.values()}

    def follow_merges(self, users: Collection[str] | None = None) -> bool:
        """Whether any of them has been merged into an account since the last look."""
        moved = False
        for user in self._admissions if users is None else users:
            known_as = self._admissions[user].customer
            if (account := account_of(self._store, known_as)) != known_as:
                self._admissions[user], moved = self._admission(account), True
        return moved

    def write(self, batch: Sequence[Row]) -> None:
        by_customer, untimed = defaultdict[str, list[Row]](list), now()
        for row in batch:
            if row.kind == "bad":
                self._refuse(row, row.problem)
            elif row.kind == "skipped":
                self.counts["skipped"] += 1
            elif row.kind == "export":
                self._take_export(row)
            else:
                by_customer[row.user].append(row)
        for user, own in by_customer.items():
            self.expect(user)
            self._write_customer(user, sorted(own, key=lambda row: row.fields.get("at") or untimed))

    def _admission(self, customer: str) -> Admission:
        # A dry run asks no model, so it cannot hear a customer's wish for privacy.
        return Admission(self._services, customer, verbatim=self._dry_run or not self._judged)

    def _take_export(self, row: Row) -> None:
        with self._refusing(row):
            left_out = export.take_in(self._store, row.fields, dry_run=self._dry_run)
            self.counts.update(exports=1, forgotten=left_out)

    def _write_customer(self, user: str, rows: list[Row]) -> None:
        admission = self._admissions[user]
        with admission.lock():  # A merge and an erasure take it too.
            try:
                with self._store.ledger.read(admission.customer) as reader:
                    admission.check_not_erased(reader)
                self._write_rows(admission, rows)
                return
            except ErasedError:
                pass
        if self.follow_merges([user]):
            self._write_customer(user, rows)
        else:
            self.counts["forgotten"] += len(rows)

    def _write_rows(self, admission: Admission, rows: list[Row]) -> None:
        gone, said, facts = ingest.forgotten(admission), [], []
        for row in rows:
            with self._refusing(row):
                if row.kind == "attributes":
                    self._update_attributes(admission, row, gone)
                elif row.kind == "message":
                    said.append((row, self._message(row)))
                elif gone.has_fact(fact := admission.fact(**row.fields), dated="at" in row.fields):
                    self.counts["forgotten"] += 1
                else:
                    facts.append(fact)
        sound = self._admit(admission, said, gone)
        admitted = [message for _, message in sound]
        fresh, noted = (self._count if self._dry_run else self._commit)(admission, admitted, facts)
        private = sum(message.private for message in admitted)
        known = len(admitted) - fresh - noted - private
        self.counts.update(
            messages=fresh, notes=noted, known=known, private=private, facts=len(facts)
        )
        if not self._dry_run:
            self._solve_threads(admission.customer, sound)

    def _admit(
        self, admission: Admission, said: list[tuple[Row, Incoming]], gone: Forgotten
    ) -> list[tuple[Row, Admitted]]:
        """Without what has been forgotten, and what has another message's id."""
        sound, batch = [], [incoming for _, incoming in said]
        every = admission.admit(batch, partial(gone.has_message, in_file=True)) if batch else []
        for (row, _), admitted in zip(said, every, strict=True):
            if admitted.forgotten:
                self.counts["forgotten"] += 1
            elif admitted.clashes:
                self._refuse(row, transcript.CLASH.format(admitted.message.source_id))
            else:
                sound.append((row, admitted))
        return sound

    def _commit(
        self, admission: Admission, admitted: list[Admitted], facts: list[Fact]
    ) -> tuple[int, int]:
        """Returns how many messages were new, and how many notes."""
        written = ingest.write(admission, admitted, facts, is_the_last=False)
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
            known_notes = {note.id for note in notes.find(reader)}
        if self._judged:
            settled = sum(verdict.outcome not in verdicts.OPEN for verdict in judged)
            self.counts["judge_calls"] += len(said) - settled
        new_notes = {it.message.source_id for it in unseen if it.is_a_note} - known_notes
        return sum(it.first is None for it in said), len(new_notes)

    def _update_attributes(self, admission: Admission, row: Row, gone: Forgotten) -> None:
        customer, at = admission.customer, min(row.fields.get("at") or now(), now())
        if customer != row.user and customer in self._admissions:
            # The two rows would replace each other's values at every import.
            raise InputError(f"{row.user!r} was merged into {customer!r}, who has a row too.")
        cells = [
            Cell(slot, admission.fact(text, slot, at, attributes.source_id()) if text else None)
            for slot, text in row.fields["cells"].items()
            if not PLACEHOLDER.fullmatch(masked_under(text, slot))  # Nothing would be left of it.
        ]
        # A row's time says when the CRM changed, and not that the customer said it again.
        kept = [cell for cell in cells if not (cell.fact and gone.has_fact(cell.fact, dated=False))]
        with self._store.ledger.read(customer) as reader:
            changes = attributes.compare(reader, kept, at)
        if not self._dry_run:
            if changes.ended:
                with self._store.ledger.edit(customer, create=False) as edit:
                    attributes.end(edit, changes.ended, at)
            ingest.write(admission, [], changes.new, is_the_last=False)
        self.counts.update(
            facts=len(changes.new),
            ended=len(changes.ended),
            unchanged=changes.unchanged,
            forgotten=len(cells) - len(kept),
        )

    def _solve_threads(self, customer: str, said: list[tuple[Row, Admitted]]) -> None:
        threads = set()
        for row, admitted in said:
            message = admitted.first or admitted.message
            if row.solved and message.thread:
                threads.add(message.thread)
                times = (message.at, row.solved_at, self._solved_at.get((customer, message.thread)))
                self._solved_at[customer, message.thread] = max(filter(None, times))
        if threads:
            with self._store.ledger.edit(customer, create=False) as edit:
                for thread in threads:
                    solved_threads.solve(edit, thread, self._solved_at[customer, thread])

    def _message(self, row: Row) -> Incoming:
        """With neither an id nor a time, a message is known by what led up to it in its thread."""
        fields = row.fields
        if fields.keys().isdisjoint(("id", "at")) and isinstance(fields["content"], str):
            thread = (row.user, str(fields.get("thread")))
            side = "user" if fields["role"] == "user" else "assistant"
            parts = (self._previous_id.get(thread), thread, side, mask(fields["content"]))
            fields["id"] = self._previous_id[thread] = transcript.derived_id(*parts)
        return Incoming.from_history(fields)

    @contextmanager
    def _refusing(self, row: Row) -> Iterator[None]:
        try:
            yield
        except ErasedError:
            raise
        except InputError as error:
            self._refuse(row, str(error))

    def _refuse(self, row: Row, problem: str) -> None:
        self.counts["bad"] += 1
        if len(self.problems) < MOST_PROBLEMS_LISTED:
            self.problems.append(f"{row.place}: {mask(problem)}".removeprefix(": "))
