"""Honours a wish for privacy in a message that was stored before any model had read it.

That happens in a verbatim import, and while the model is down.
"""

from collections.abc import Iterator, Mapping, Sequence

from najimi.concurrency import in_thread
from najimi.nodes import Services
from najimi.nodes.understanding.privacy import hear_wishes
from najimi.stores.desk import audit
from najimi.stores.forgetting.purge_scope import Scope
from najimi.stores.incoming import Kind
from najimi.stores.queues import verdicts
from najimi.stores.records import Message


async def honour(services: Services, customer: str) -> None:
    """Read all of the customer's unread messages. Raises ModelError if the model fails."""

    def find_unread() -> list[Message]:
        with services.store.ledger.read(customer) as reader:
            return verdicts.unread(reader)

    if unread := await in_thread(find_unread):
        wishes = await hear_wishes(services.interpreter, [message.text for message in unread])
        by_id = {message.source_id: wishes[message.text] for message in unread}
        await in_thread(_carry_out, services, customer, by_id)


def _carry_out(services: Services, customer: str, wishes: Mapping[str, Kind | None]) -> None:
    store = services.store
    if any(wishes.values()):
        with store.customer_lock(customer), audit.acting_as(audit.CUSTOMER):
            with store.ledger.read(customer) as reader:
                messages = reader.find(Message)
            for thread in {
                it.thread for it in messages if wishes.get(it.source_id) == "off_record"
            }:
                if thread is not None:
                    store.checkpoints.take_off_the_record(customer, thread)
            if ids := tuple(message.id for message in _withheld(messages, wishes)):
                services.purge(customer, Scope(ids=ids))
    with store.ledger.edit(customer, create=False) as edit:
        verdicts.mark_read(edit, [*wishes])


def _withheld(messages: Sequence[Message], wishes: Mapping[str, Kind | None]) -> Iterator[Message]:
    """A private message goes with its replies, and `off_record` takes the rest of its thread."""
    in_force: dict[str | None, Kind | None] = {}
    for message in messages:
        if message.role == "user" and in_force.get(message.thread) != "off_record":
            in_force[message.thread] = wishes.get(message.source_id)
        if in_force.get(message.thread):
            yield message
