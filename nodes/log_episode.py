"""Log the task that the turn handled, whatever the judge made of the message."""

from najimi.nodes import Services
from najimi.nodes.state import State
from najimi.stores.layers import episodes
from najimi.stores.queues import verdicts


def log_episode(state: State, services: Services) -> State:
    ledger, customer, message_id = services.store.ledger, state["customer"], state["message_id"]
    with ledger.read(customer) as reader:
        job = verdicts.find(reader, message_id)
    if job is None or job.episode is None:
        return {}
    with ledger.edit(customer, create=False) as edit:
        if (job := verdicts.find(edit, message_id)) and job.episode:
            episodes.log(edit, job.episode)
            verdicts.detach_episode(edit, job)
    services.store.index.catch_up()
    return {}
