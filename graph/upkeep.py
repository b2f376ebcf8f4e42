"""What falls due by itself while the assistant runs: consolidation, reviews and forgetting."""

import logging
import random
import threading
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial

from najimi.errors import NajimiError
from najimi.nodes import Services
from najimi.nodes.consolidation import consolidate
from najimi.nodes.learning import review
from najimi.stores.forgetting import purge, retention
from najimi.stores.records import now

log = logging.getLogger(__name__)

SECONDS_BETWEEN_ROUNDS = 30
SECONDS_TO_FINISH = 60
SWEEP_EVERY = timedelta(days=1)
SWEPT_AT = "swept_at"


class Upkeep:
    def __init__(self, services: Services) -> None:
        self._services, self._store = services, services.store
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._work, name="najimi-upkeep", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join(SECONDS_TO_FINISH)

    def _work(self) -> None:
        # Another process may have left a purge or index writes for this one, which owns Chroma.
        left_for_us = (partial(purge.finish, self._store), self._store.index.heal)
        while True:
            for chore in (*left_for_us, self._consolidate, self._review, self._sweep):
                self._try(chore)
            if self._closing.wait(SECONDS_BETWEEN_ROUNDS):
                return

    def _try(self, chore: Callable[[], object]) -> None:
        try:
            if not self._closing.is_set():
                chore()
        except NajimiError as error:
            log.warning("Upkeep failed, and will be tried again: %s", error)

    def _consolidate(self) -> None:
        if after := self._services.settings.consolidate_after:
            for customer in self._store.ledger.customers(with_new_threads=after):
                self._try(partial(consolidate, self._services, customer))

    def _review(self) -> None:
        if minutes := self._services.settings.review_after_minutes:
            for thread in review.due(self._store.ledger, timedelta(minutes=minutes)):
                self._try(partial(review.review, self._services, *thread))

    def _sweep(self) -> None:
        ledger, at = self._store.ledger, now()
        if (last := ledger.get_meta(SWEPT_AT)) and at - datetime.fromisoformat(last) < SWEEP_EVERY:
            return
        customers = ledger.customers()
        # So that processes which never live through a whole sweep still reach everybody.
        random.shuffle(customers)
        for customer in customers:
            if self._closing.is_set():
                return
            retention.prune(self._store, customer, at)
            retention.expire(self._store, customer, at)
        self._store.index.catch_up()
        ledger.set_meta(SWEPT_AT, at)
