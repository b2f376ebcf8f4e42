"""The judge: a model reads the customer's new message and proposes what to remember."""

from najimi.models.chat import Chat
from najimi.models.prompts import scorer_of
from najimi.nodes.judge import one_call, stepwise
from najimi.nodes.judge.proposal import Case, Proposal

__all__ = ["propose"]


def propose(chat: Chat, case: Case) -> Proposal:
    """An empty proposal means that nothing is worth keeping. A failure raises ModelError."""
    if scorer := scorer_of(chat):
        return stepwise.propose(scorer, case)
    return one_call.propose(chat, case)
