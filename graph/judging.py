"""Runs the judge's half of the graph on queued messages, so that no reply waits for it."""

import logging
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from contextvars import Context

from najimi.concurrency import in_thread, run_blocking, start
from najimi.errors import NajimiError, OutageError, StoreError
from najimi.graph import build
from najimi.nodes import Services, learning
from najimi.nodes.judge.checks import CheckedProposal
from najimi.nodes.judge.conversation import WhatToKeepOfAll
from najimi.nodes.privacy import late_wishes
from najimi.nodes.should_store import record_failure
from najimi.nodes.state import State
from najimi.stores.queues import verdicts
from najimi.stores.queues.verdicts import Key
from najimi.stores.records import Message, Verdict

log = logging.getLogger(__name__)

SECONDS_TO_FINISH = 120
MOST_IN_HAND = 2000
"""No more is taken from the queue, so that a backlog stays on disk and workers share it."""


class Judging:
    """Judges the messages that it holds: one customer's in order, and customers side by side."""

    def __init__(self, services: Services) -> None:
        self._services, self._ledger = services, services.store.ledger
        self._lock = threading.Lock()
        self._lanes: dict[str, deque[str]] = {}
        self._futures: dict[Key, Future[Verdict]] = {}
        self._expected: set[Key] = set()
        # Jobs whose failure the ledger could not be told of. They would wait out their lease.
        self._interrupted: deque[Key] = deque()
        self._ready: deque[str] = deque()
        self._workers = 0
        self._closing = threading.Event()
        self._retrying = threading.Thread(target=self._retry_due, name="najimi-judge", daemon=True)

    def judge(
        self, customer: str, message_id: str, proposal: CheckedProposal | None = None
    ) -> Verdict:
        """Judge a queued message now, and wait for the verdict."""
        return run_blocking(self._judge(customer, message_id, proposal))

    def judge_conversation(self, said: Sequence[Message]) -> Iterator[list[Verdict]]:
        """The same for a thread's untried messages, in one call if the model can do that.

        The verdicts come one at a time, but for those of a call that failed, which come together.
        """
        customer, parts = said[0].customer, None
        if len(said) > 1:
            try:
                if not (said := self._not_withheld(said)):
                    return
                question = WhatToKeepOfAll.about(said, self._services, learning.precedents)
                parts = run_blocking(self._services.interpreter.answer(question))
            except OutageError as error:
                yield [record_failure(self._services, customer, it.source_id, error) for it in said]
                return
            except NajimiError as error:
                log.warning("A conversation is judged message by message: %s", error)
        for number, message in enumerate(said):
            proposal = None
            if parts is not None:
                proposal = question.proposal_for(number, parts, self._services)
            yield [run_blocking(self._judge(customer, message.source_id, proposal))]

    def _not_withheld(self, said: Sequence[Message]) -> list[Message]:
        """The messages that remain once the customer's wishes for privacy are honoured."""
        customer, keys = said[0].customer, [message.source_id for message in said]
        with self._ledger.read(customer) as reader:
            jobs = [verdicts.find(reader, key) for key in keys]
        if any(job and job.unread for job in jobs):
            run_blocking(late_wishes.honour(self._services, customer))
        with self._ledger.read(customer) as reader:
            return reader.find_all(Message, "source_id", keys)

    @contextmanager
    def expecting(self, job: Key) -> Iterator[None]:
        """Keeps the lease on a message whose reply is still being written."""
        with self._lock:
            self._expected.add(job)
        try:
            yield
        finally:
            with self._lock:
                self._expected.discard(job)

    def start(self) -> None:
        """Work in the background, beginning with whatever an earlier run left in the queue."""
        if self._ledger.is_shared:
            self._take_due()  # The rest is in other workers' hands.
        else:
            for job in verdicts.next_up(self._ledger, MOST_IN_HAND, due_only=False):
                self.submit(*job)
        self._retrying.start()

    def submit(self, customer: str, message_id: str) -> Future[Verdict]:
        with self._lock:
            if (customer, message_id) not in self._futures:
                self._futures[customer, message_id] = Future()
                if customer not in self._lanes:
                    self._ready.append(customer)
                self._lanes.setdefault(customer, deque()).append(message_id)
                if self._ready and self._workers < self._services.interpreter.at_once:
                    self._workers += 1
                    start(self._work(), Context())  # Without the queuing turn's locks or trace.
            return self._futures[customer, message_id]

    def close(self) -> None:
        """Give the messages in hand their turn, unless the judge is stuck or failing."""
        self._closing.set()
        self._retrying.join()  # Or a job that it is claiming would be left with nobody.
        with self._lock:
            futures = list(self._futures.values())
        for future in futures:
            stuck = wait([future], SECONDS_TO_FINISH).not_done
            if stuck or future.exception() or future.result().outcome == "failed":
                break
        with self._lock:
            self._lanes.clear()
            self._ready.clear()
            for future in self._futures.values():
                future.set_exception(StoreError("Closed before the verdict; it stays queued."))
            left = [*self._futures, *self._interrupted]
            self._futures.clear()
        with suppress(NajimiError):  # Their leases then run out by themselves.
            verdicts.release(self._ledger, left)

    async def _work(self) -> None:
        while job := self._next_job():
            outcome: Verdict | NajimiError
            try:
                outcome = await self._judge(*job)
            except NajimiError as error:
                outcome = error
            self._finish(*job, outcome)

    def _next_job(self) -> Key | None:
        with self._lock:
            if self._ready:
                return (customer := self._ready.popleft()), self._lanes[customer].popleft()
            self._workers -= 1
            return None

    async def _judge(
        self, customer: str, message_id: str, proposal: CheckedProposal | None = None
    ) -> Verdict:
        try:
            # Another worker may have the same job. The second finds it done, and asks no model.
            async with self._ledger.alock(f"judge {customer}"):
                keys = [message_id]
                if self._ledger.is_shared and not proposal:
                    keys = await in_thread(self._with_those_before, customer, message_id)
                for key in keys:
                    with self._services.tracing.span("judge"):
                        job = State(customer=customer, message_id=key, proposal=proposal)
                        state = await build.judge(job, self._services)
        except Exception as error:
            verdict = await in_thread(record_failure, self._services, customer, message_id, error)
            log.error("A verdict could not be applied: %s", verdict.reason)
            return verdict
        return Verdict.model_validate(state["verdict"])

    def _with_those_before(self, customer: str, message_id: str) -> list[str]:
        """The worker that took their earlier messages may be behind, or dead."""
        with self._ledger.read(customer) as reader:
            return verdicts.untried_up_to(reader, message_id)

    def _finish(self, customer: str, message_id: str, outcome: Verdict | NajimiError) -> None:
        with self._lock:
            if (future := self._futures.pop((customer, message_id), None)) is None:
                return
            if isinstance(outcome, NajimiError):
                self._interrupted.append((customer, message_id))
            if self._lanes[customer]:
                self._ready.append(customer)
            else:
                del self._lanes[customer]
        if isinstance(outcome, Verdict):
            future.set_result(outcome)
        else:
            future.set_exception(outcome)

    def _retry_due(self) -> None:
        lease = verdicts.lease(is_shared=self._ledger.is_shared)
        renew_every, renewed = lease.total_seconds() / 4, time.monotonic()
        while not self._closing.wait(min(self._services.settings.judge_retry_delay, renew_every)):
            try:
                if time.monotonic() - renewed >= renew_every:
                    verdicts.renew(self._ledger, [*self._in_hand()])
                    renewed = time.monotonic()
                self._resume_interrupted()
                self._take_due()
            except NajimiError as error:
                log.warning("The judge's queue waits: %s", error)

    def _in_hand(self) -> set[Key]:
        with self._lock:
            return {*self._futures, *self._expected}

    def _take_due(self) -> None:
        due, in_hand = verdicts.next_up(self._ledger, MOST_IN_HAND), self._in_hand()
        room = max(MOST_IN_HAND - len(in_hand), 0)
        for job in verdicts.claim(self._ledger, [job for job in due if job not in in_hand][:room]):
            self.submit(*job)

    def _resume_interrupted(self) -> None:
        """The failure is written first, so that no model is paid while the disk is full."""
        while self._interrupted:
            error = StoreError("The ledger could not be written.")
            record_failure(self._services, *self._interrupted[0], error)
            self.submit(*self._interrupted.popleft())
