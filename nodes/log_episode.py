"""Log the task that the turn handled, whatever the judge made of the message."""

from najimi.concurrency import in_thread
from najimi.nodes import Services
from najimi.nodes.state import State
from najimi.stores.db.ledger import Ledger
from najimi.stores.layers import episodes
from najimi.stores.queues import verdicts


async def log_episode(state: State, services: Services) -> State:
    """An episode that joins its job after `should_store` has read it makes the job due again."""
    store, key = services.store, (state["customer"], state["message_id"])
    if state.get("has_episode", True) and await in_thread(_log, store.ledger, *key):
        await store.embedder.wait_for(store.index.catch_up)
    return {}


def _log(ledger: Ledger, customer: str, message_id: str) -> bool:
    with ledger.read(customer) as reader:
        job = verdicts.find(reader, message_id)
    if job is None or job.episode is None:
        return False
    with ledger.edit(customer, create=False) as edit:
        if (job := verdicts.find(edit, message_id)) and job.episode:
            episodes.log(edit, job.episode)
            verdicts.detach_episode(edit, job)
    return True
