"""Record that nothing was worth keeping. The message stays in the transcript."""

from najimi.nodes import Services
from najimi.nodes.state import State
from najimi.stores.queues import verdicts


def discard(state: State, services: Services) -> State:
    proposal = state["proposal"]
    assert proposal
    verdict = verdicts.attempt(
        services.store.ledger,
        state["customer"],
        state["message_id"],
        lambda edit, job: verdicts.conclude(edit, job, proposal.reason),
    )
    return State(verdict=verdict)
