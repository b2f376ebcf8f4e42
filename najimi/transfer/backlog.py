"""Judging what an import has queued: a conversation at a time, and customers side by side."""

import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

from najimi.errors import StoreError
from najimi.stores.db.ledger import Ledger
from najimi.stores.queues import verdicts
from najimi.stores.records import Message, Verdict
from najimi.text.length import count_tokens

CUSTOMERS_AT_ONCE = 8
MOST_MESSAGES, MOST_TOKENS = 30, 6000
"""In one call."""
FAILURES_IN_A_ROW = 5
"""Of calls, however many messages each held."""
SECONDS_BETWEEN_REPORTS = 0.2
SECONDS_BETWEEN_RENEWALS = 5

Judge = Callable[[Sequence[Message]], Iterable[Sequence[Verdict]]]
"""Gives the verdicts in groups. A call that fails gives one group."""


class Backlog:
    def __init__(
        self, ledger: Ledger, judge: Judge, on_progress: Callable[[int, int], object]
    ) -> None:
        self._ledger, self._judge, self._on_progress = ledger, judge, on_progress
        self._outcomes: list[str] = []
        self._failures, self._renew_at = 0, 0.0
        self._counting, self._stop = threading.Lock(), threading.Event()

    def work_off(self, customers: Collection[str], at_once: int) -> dict[str, int]:
        """Gives how many were stored, discarded, and left unjudged."""
        jobs = defaultdict[str, list[str]](list)
        for customer, key in verdicts.waiting(self._ledger):
            if customer in customers:
                jobs[customer].append(key)
        total = sum(map(len, jobs.values()))
        with ThreadPoolExecutor(min(at_once, CUSTOMERS_AT_ONCE)) as pool:
            left = {pool.submit(self._one_customer, *it) for it in jobs.items()}
            try:
                while left:
                    self._keep_the_lease()
                    done, left = wait(left, SECONDS_BETWEEN_REPORTS)
                    for each in done:
                        each.result()
                    self._on_progress(len(self._outcomes), total)
            finally:
                self._stop.set()
                with suppress(StoreError):  # It then runs out by itself.
                    verdicts.end_import_lease(self._ledger)
        counts = Counter(self._outcomes)
        settled = {name: counts[name] for name in ("stored", "discarded")}
        return settled | {"unjudged": total - sum(settled.values())}

    def _keep_the_lease(self) -> None:
        """Or a running assistant would take the messages over, and judge them one by one."""
        if time.monotonic() >= self._renew_at:
            self._renew_at = time.monotonic() + SECONDS_BETWEEN_RENEWALS
            with self._ledger.transaction() as connection:
                verdicts.renew_import_lease(connection)

    def _one_customer(self, customer: str, keys: list[str]) -> None:
        if self._stop.is_set():
            return
        with self._ledger.read(customer) as reader:
            said = reader.find_all(Message, "source_id", keys)
            untried = verdicts.untried(reader)
        for conversation in _conversations(said, untried):
            for group in self._judge(conversation):
                self._count(group)
                if self._stop.is_set():
                    return

    def _count(self, group: Sequence[Verdict]) -> None:
        with self._counting:
            self._outcomes += [it.outcome for it in group]
            self._failures = self._failures + 1 if group[0].outcome == "failed" else 0
            if self._failures >= FAILURES_IN_A_ROW:
                self._stop.set()


def _conversations(said: list[Message], untried: set[str]) -> list[list[Message]]:
    """Unbroken runs of one thread, oldest first. A message that has been tried before goes alone.

    A run ends at another thread's message: "I sold it" must not be judged before "I have one".
    """
    found: list[list[Message]] = []
    run: list[Message] = []
    tokens = 0
    for message in said:
        size = count_tokens(message.text)
        fits = 0 < len(run) < MOST_MESSAGES and tokens + size <= MOST_TOKENS
        follows = fits and run[-1].thread == message.thread
        if not (follows and {run[-1].source_id, message.source_id} <= untried):
            run, tokens = [], 0
            found.append(run)
        run.append(message)
        tokens += size
    return found
