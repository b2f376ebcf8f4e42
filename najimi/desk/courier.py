"""Works through the queue of deliveries: each lane in order, and lanes side by side."""

import logging
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from functools import cache

import httpx

from najimi.errors import NajimiError, cause
from najimi.stores.db.ledger import Ledger
from najimi.stores.queues import deliveries
from najimi.stores.queues.deliveries import Delivery

log = logging.getLogger(__name__)

SECONDS_BETWEEN_LOOKS = 0.5
SECONDS_TO_FINISH = 30
LANES_AT_ONCE = 8
FIRST_WAIT, LONGEST_WAIT = 1, 3600
HTTP_SECONDS = 15

# Reading the certificates takes longer than most posts.
_tls = cache(httpx.create_ssl_context)


class UndeliveredError(NajimiError):
    def __init__(self, reason: str, *, for_good: bool = False) -> None:
        super().__init__(reason)
        self.for_good = for_good


@dataclass(frozen=True)
class Carrier:
    """How one kind is delivered. A crash may have `carry` called again for the same delivery."""

    carry: Callable[[Delivery], object]
    attempts: int
    give_up: Callable[[Delivery], object] = lambda _: None
    lanes_at_once: int = LANES_AT_ONCE
    """Each kind has its own, so that one which is slow cannot hold up another."""
    patience: int = 1
    """How many times longer than usual it waits before a retry."""


class Courier:
    def __init__(
        self,
        ledger: Ledger,
        carriers: Mapping[str, Carrier],
        chore: Callable[[], object] = lambda: None,
    ) -> None:
        """`chore` is run before each look at the queue."""
        self._ledger, self._carriers, self._chore = ledger, carriers, chore
        self._working: dict[str, dict[str, threading.Thread]] = {kind: {} for kind in carriers}
        self._closing = threading.Event()
        self._looking = threading.Thread(target=self._look, name="najimi-courier", daemon=True)

    def start(self) -> None:
        self._looking.start()

    def close(self) -> None:
        """What is left stays in the queue."""
        self._closing.set()
        self._looking.join()
        deadline = time.monotonic() + SECONDS_TO_FINISH
        for thread in (it for lanes in self._working.values() for it in lanes.values()):
            thread.join(max(0, deadline - time.monotonic()))

    def _look(self) -> None:
        wait = SECONDS_BETWEEN_LOOKS
        while not self._closing.wait(wait):
            try:
                self._chore()
                for kind in self._carriers:
                    self._start_lanes(kind)
                wait = SECONDS_BETWEEN_LOOKS
            except Exception as error:
                log.warning("Deliveries wait: %s", cause(error))
                wait = min(2 * wait, 10)

    def _start_lanes(self, kind: str) -> None:
        working = {lane: it for lane, it in self._working[kind].items() if it.is_alive()}
        self._working[kind] = working
        for lane in deliveries.lanes_due(self._ledger, [kind]):
            if lane not in working and len(working) < self._carriers[kind].lanes_at_once:
                working[lane] = threading.Thread(
                    target=self._work, args=(lane,), name="najimi-courier", daemon=True
                )
                working[lane].start()

    def _work(self, lane: str) -> None:
        try:
            with self._ledger.lock(f"lane {lane}"):
                while not self._closing.is_set() and (it := deliveries.next_in(self._ledger, lane)):
                    self._try(it, self._carriers[it.kind])
        except Exception as error:
            log.warning("Deliveries wait: %s", cause(error))

    def _try(self, delivery: Delivery, carrier: Carrier) -> None:
        try:
            carrier.carry(delivery)
        except Exception as error:
            for_good = isinstance(error, UndeliveredError) and error.for_good
            if not for_good and delivery.attempts + 1 < carrier.attempts:
                wait = min(FIRST_WAIT * carrier.patience * 2**delivery.attempts, LONGEST_WAIT)
                log.warning("A delivery (%s) waits %d s: %s", delivery.kind, wait, cause(error))
                deliveries.postpone(self._ledger, delivery, timedelta(seconds=wait))
                return
            log.error("A delivery (%s) is given up: %s", delivery.kind, cause(error))
            carrier.give_up(delivery)
        deliveries.finish(self._ledger, delivery)


def post(url: str, body: bytes, headers: Mapping[str, str], final: tuple[int, ...]) -> None:
    """`final` has the statuses that no retry would change."""
    try:
        answer = httpx.post(
            url,
            content=body,
            headers={"content-type": "application/json", **headers},
            timeout=HTTP_SECONDS,
            verify=_tls(),
        )
    except httpx.HTTPError as error:
        raise UndeliveredError(f"The receiver gave no answer ({type(error).__name__}).") from None
    if not answer.is_success:
        status = answer.status_code
        raise UndeliveredError(f"The receiver answered {status}.", for_good=status in final)
