"""The question that the judge is asked."""

from dataclasses import dataclass

from najimi.models.interpreter import Interpreter, LargeModel, SmallModel
from najimi.nodes.judge import one_call, stepwise
from najimi.nodes.judge.proposal import Proposal, ToJudge


@dataclass(frozen=True)
class WhatToKeep:
    given: ToJudge

    def in_one_call(self, model: LargeModel) -> Proposal:
        return one_call.propose(model, self.given)

    def in_steps(self, model: SmallModel) -> Proposal:
        return stepwise.propose(model, self.given)


def propose(interpreter: Interpreter, given: ToJudge) -> Proposal:
    """An empty proposal means that nothing is worth keeping. A failure raises ModelError."""
    return interpreter.answer(WhatToKeep(given))
