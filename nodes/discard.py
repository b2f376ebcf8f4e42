"""Record that nothing was worth keeping. The message stays in the transcript."""

from najimi.nodes.desk import Desk
from najimi.nodes.judge.checks import Decision
from najimi.nodes.should_store import verdict_update
from najimi.nodes.state import Json, State
from najimi.stores.queues import verdicts


def discard(state: State, desk: Desk) -> Json:
    reason = Decision.model_validate(state["proposal"]).reason
    verdict = verdicts.attempt(
        desk.store.ledger,
        state["customer"],
        state["message_id"],
        lambda edit, job: verdicts.conclude(edit, job, reason),
    )
    return verdict_update(verdict)
