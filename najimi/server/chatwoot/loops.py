"""Notices when the assistant is probably talking to another machine."""

from datetime import timedelta

from najimi.stores.db.ledger import Ledger
from najimi.stores.layers import transcript
from najimi.stores.queues import deliveries
from najimi.stores.queues.deliveries import Delivery
from najimi.stores.records import now
from najimi.text.mail import new_lines

MOST_MAILS = {timedelta(minutes=10): 6, timedelta(days=1): 15}
MOST_CHATS = {timedelta(minutes=10): 40, timedelta(days=1): 200}
"""Answers to one customer, since a machine may open a new conversation each time."""
MOST_REPEATS = 2
SHORTEST_REPEAT = 16
"""A person may well say "yes" three times running."""


def count_answer(ledger: Ledger, delivery: Delivery) -> None:
    deliveries.mark(ledger, _answer(delivery))


def is_looping(ledger: Ledger, delivery: Delivery) -> bool:
    limits = MOST_MAILS if delivery.data.get("is_mail") else MOST_CHATS
    for span, most in limits.items():
        if deliveries.count_marks(ledger, _answer(delivery), since=now() - span) >= most:
            return True
    with ledger.read(delivery.customer) as reader:
        latest = transcript.latest(reader, delivery.data["thread"], 2 * MOST_REPEATS)
    text = new_lines(delivery.data["text"])
    theirs = [new_lines(message.text) for message in latest if message.role == "user"]
    return len(text) >= SHORTEST_REPEAT and theirs == [text] * MOST_REPEATS


def _answer(delivery: Delivery) -> object:
    return ("answered", delivery.customer, delivery.data["channel"])
