"""Judging what an import has queued: a conversation at a time, and customers side by side."""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait

from najimi.stores.db import tables
from najimi.stores.db.ledger import Ledger
from najimi.stores.queues import verdicts
from najimi.stores.records import Message, Verdict
from najimi.text.length import count_tokens

CUSTOMERS_AT_ONCE = 8
MOST_MESSAGES, MOST_TOKENS = 30, 6000
"""In one call."""
FAILURES_IN_A_ROW = 5
SECONDS_BETWEEN_REPORTS = 0.2

Judge = Callable[[Sequence[Message]], Iterable[Verdict]]


class Backlog:
    def __init__(
        self, ledger: Ledger, judge: Judge, on_progress: Callable[[int, int], object]
    ) -> None:
        self._ledger, self._judge, self._on_progress = ledger, judge, on_progress
        self._outcomes: list[str] = []
        self._stop = threading.Event()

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
                    done, left = wait(left, SECONDS_BETWEEN_REPORTS)
                    for each in done:
                        each.result()
                    self._on_progress(len(self._outcomes), total)
            finally:
                self._stop.set()
        counts = Counter(self._outcomes)
        settled = {name: counts[name] for name in ("stored", "discarded")}
        return settled | {"unjudged": total - sum(settled.values())}

    def _one_customer(self, customer: str, keys: list[str]) -> None:
        if self._stop.is_set():
            return
        with self._ledger.read(customer) as reader:
            said = reader.find_all(Message, "source_id", keys)
            rows = reader.rows(tables.verdicts, outcome="pending", reason="")
        for conversation in _conversations(said, {it["message_id"] for it in rows}):
            for verdict in self._judge(conversation):
                self._outcomes.append(verdict.outcome)
                if self._outcomes[-FAILURES_IN_A_ROW:] == ["failed"] * FAILURES_IN_A_ROW:
                    self._stop.set()
                if self._stop.is_set():
                    return


def _conversations(said: list[Message], untried: set[str]) -> list[list[Message]]:
    """In the order in which they began. A message that has been tried before goes by itself."""
    found: list[list[Message]] = []
    under_way: dict[str | None, tuple[list[Message], int]] = {}
    for message in said:
        messages, tokens = under_way.pop(message.thread, ([], 0))
        size, is_untried = count_tokens(message.text), message.source_id in untried
        if not (is_untried and 0 < len(messages) < MOST_MESSAGES and tokens + size <= MOST_TOKENS):
            messages, tokens = [], 0
            found.append(messages)
        messages.append(message)
        if is_untried:
            under_way[message.thread] = (messages, tokens + size)
    return found
