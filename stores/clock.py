"""Whether the clock can be trusted with deleting things."""

import logging
from datetime import datetime, timedelta
from functools import cache

from najimi.stores.db.ledger import Ledger

log = logging.getLogger(__name__)

CLOCK = "clock"
LONGEST_STEP = timedelta(days=35)
"""Between two readings. It leaves room for a monthly job."""
PROBATION = timedelta(days=3)
"""A jump looks just like a long shutdown, until it has gone uncorrected for this long."""
_SECOND_JUMP = timedelta(days=360)
_NOTED_EVERY = timedelta(hours=1)


def is_believable(ledger: Ledger, at: datetime) -> bool:
    """Takes `at` as the clock's latest reading. A step back is harmless: less is then due."""
    noted = {name: datetime.fromisoformat(it) for name, it in ledger.get_meta(CLOCK).items()}
    believed, jumped_to = noted["believed"], noted.get("jumped_to")
    if at - believed > LONGEST_STEP:
        if jumped_to is None or not jumped_to <= at < jumped_to + _SECOND_JUMP:
            ledger.set_meta(CLOCK, {"believed": believed, "jumped_to": (jumped_to := at)})
        if at < jumped_to + PROBATION:
            _warn_once(ledger.name, believed, jumped_to)
            return False
    if jumped_to or abs(at - believed) > _NOTED_EVERY:
        ledger.set_meta(CLOCK, {"believed": at})
    return True


@cache
def _warn_once(ledger: str, believed: datetime, jumped_to: datetime) -> None:
    log.warning(
        "The clock has jumped from %s to %s, so nothing in %s expires or fades for now."
        " Correct it if it is wrong. If it is right, expiry resumes on %s.",
        *(believed.date(), jumped_to.date(), ledger, (jumped_to + PROBATION).date()),
    )
