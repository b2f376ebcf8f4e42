"""Runs the judge's half of the graph on queued messages, so that no reply waits for it."""

import logging
import threading
import time
from collections import deque
from concurrent.futures import Future, wait
from contextlib import suppress
from queue import SimpleQueue

from najimi.errors import NajimiError, StoreError
from najimi.graph.build import judge_graph
from najimi.nodes import Services
from najimi.nodes.should_store import record_failure
from najimi.stores.queues import verdicts
from najimi.stores.queues.verdicts import Key
from najimi.stores.records import Verdict

log = logging.getLogger(__name__)

SECONDS_TO_FINISH = 120


class Judging:
    """Judges the messages that it holds: one customer's in order, and customers side by side."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._graph = judge_graph(lambda _: services).compile(checkpointer=False)
        self._lock = threading.Lock()
        self._lanes: dict[str, deque[str]] = {}
        self._futures: dict[Key, Future[Verdict]] = {}
        # Jobs whose failure the ledger could not be told of. They would wait out their lease.
        self._interrupted: deque[Key] = deque()
        self._ready: SimpleQueue[str | None] = SimpleQueue()
        self._closing = threading.Event()
        self._retrying = threading.Thread(target=self._retry_due, name="najimi-judge", daemon=True)

    def judge(self, customer: str, message_id: str) -> Verdict:
        """Judge a queued message now, on this thread."""
        try:
            # Another worker may have the same job. The second finds it done, and asks no model.
            lock = self._services.store.ledger.lock(f"judge {customer}")
            with lock, self._services.tracing.span("judge"):
                state = self._graph.invoke({"customer": customer, "message_id": message_id})
        except Exception as error:
            verdict = record_failure(self._services, customer, message_id, error)
            log.error("A verdict could not be applied: %s", verdict.reason)
            return verdict
        return Verdict.model_validate(state["verdict"])

    def start(self) -> None:
        """Work in the background, beginning with whatever an earlier run left in the queue."""
        ledger = self._services.store.ledger
        if ledger.is_shared:
            self._take_due()  # The rest is in other workers' hands.
        else:
            for job in verdicts.waiting(ledger):
                self.submit(*job)
        # Daemons, because what they leave undone is safe in the queue.
        self._retrying.start()
        for _ in range(self._services.interpreter.at_once):
            threading.Thread(target=self._work, name="najimi-judge", daemon=True).start()

    def submit(self, customer: str, message_id: str) -> Future[Verdict]:
        with self._lock:
            if (customer, message_id) not in self._futures:
                self._futures[customer, message_id] = Future()
                if customer not in self._lanes:
                    self._ready.put(customer)
                self._lanes.setdefault(customer, deque()).append(message_id)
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
            for future in self._futures.values():
                future.set_exception(StoreError("Closed before the verdict; it stays queued."))
            left = [*self._futures, *self._interrupted]
            self._futures.clear()
        with suppress(NajimiError):  # Their leases then run out by themselves.
            verdicts.release(self._services.store.ledger, left)
        for _ in range(self._services.interpreter.at_once):
            self._ready.put(None)

    def _work(self) -> None:
        while (customer := self._ready.get()) is not None:
            with self._lock:
                if customer not in self._lanes:
                    continue
                message_id = self._lanes[customer].popleft()
            outcome: Verdict | NajimiError
            try:
                outcome = self.judge(customer, message_id)
            except NajimiError as error:
                outcome = error
            self._finish(customer, message_id, outcome)

    def _finish(self, customer: str, message_id: str, outcome: Verdict | NajimiError) -> None:
        with self._lock:
            if (future := self._futures.pop((customer, message_id), None)) is None:
                return
            if isinstance(outcome, NajimiError):
                self._interrupted.append((customer, message_id))
            if self._lanes[customer]:
                self._ready.put(customer)
            else:
                del self._lanes[customer]
        if isinstance(outcome, Verdict):
            future.set_result(outcome)
        else:
            future.set_exception(outcome)

    def _retry_due(self) -> None:
        renew_every, renewed = verdicts.LEASE.total_seconds() / 5, time.monotonic()
        while not self._closing.wait(min(self._services.settings.judge_retry_delay, renew_every)):
            try:
                if time.monotonic() - renewed >= renew_every:
                    verdicts.renew(self._services.store.ledger, [*self._in_hand()])
                    renewed = time.monotonic()
                self._resume_interrupted()
                self._take_due()
            except NajimiError as error:
                log.warning("The judge's queue waits: %s", error)

    def _in_hand(self) -> set[Key]:
        with self._lock:
            return set(self._futures)

    def _take_due(self) -> None:
        ledger = self._services.store.ledger
        due, in_hand = verdicts.waiting(ledger, due_only=True), self._in_hand()
        for job in verdicts.claim(ledger, [job for job in due if job not in in_hand]):
            self.submit(*job)

    def _resume_interrupted(self) -> None:
        """The failure is written first, so that no model is paid while the disk is full."""
        while self._interrupted:
            error = StoreError("The ledger could not be written.")
            record_failure(self._services, *self._interrupted[0], error)
            self.submit(*self._interrupted.popleft())
