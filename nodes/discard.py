"""Record that nothing was worth keeping. The message stays in the transcript."""

from najimi.nodes import Services
from najimi.nodes.state import State
from najimi.stores.db.ledger import Edit
from najimi.stores.layers import solved_threads
from najimi.stores.queues import verdicts
from najimi.stores.records import Verdict


def discard(state: State, services: Services) -> State:
    proposal = state["proposal"]
    assert proposal

    def conclude(edit: Edit, job: verdicts.Job) -> Verdict:
        verdict = verdicts.conclude(edit, job, proposal.reason)
        solved_threads.after_verdict(edit, job)
        return verdict

    key = state["customer"], state["message_id"]
    return State(verdict=verdicts.attempt(services.store.ledger, *key, conclude))
