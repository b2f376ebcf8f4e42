"""The question that the judge is asked."""

from dataclasses import dataclass

from najimi.models.interpreter import Interpreter, LargeModel, SmallModel
from najimi.nodes.judge import one_call, stepwise
from najimi.nodes.judge.proposal import Proposal, ToJudge


@dataclass(frozen=True)
class WhatToKeep:
    given: ToJudge

    async def in_one_call(self, model: LargeModel) -> Proposal:
        return await one_call.propose(model, self.given)

    def in_steps(self, model: SmallModel) -> Proposal:
        return stepwise.propose(model, self.given)


async def propose(interpreter: Interpreter, given: ToJudge) -> Proposal:
    """An empty proposal means that nothing is worth keeping. A failure raises ModelError."""
    return await interpreter.answer(WhatToKeep(given))
