"""Takes in a turn of somebody else's agent, with one call to the model."""

import logging
from collections.abc import Mapping, Sequence

from najimi.concurrency import run_blocking
from najimi.errors import ModelError
from najimi.graph.judging import Judging
from najimi.nodes import Services, learning
from najimi.nodes.judge.conversation import Heard, WhatToKeepOfAll, WhatToKeepOrWithhold
from najimi.stores.incoming import Kind
from najimi.stores.records import Message, Verdict

log = logging.getLogger(__name__)


class OneCall:
    """The judge reads the turn before it is written, so it can also hear a wish for privacy.

    If the model cannot do both at once, each is asked by itself, as for any ingested message.
    """

    def __init__(self, services: Services, judging: Judging) -> None:
        self._services, self._judging = services, judging
        self._answered: tuple[WhatToKeepOfAll, Heard] | None = None

    def hear(self, said: Sequence[Message]) -> Mapping[str, Kind | None] | None:
        try:
            question = WhatToKeepOfAll.about(said, self._services, learning.precedents)
            heard = run_blocking(self._services.interpreter.answer(WhatToKeepOrWithhold(question)))
        except ModelError as error:
            log.warning("A turn is judged message by message: %s", error)
            return None
        if heard is None:
            return None
        self._answered = question, heard
        return heard.wishes

    def judge(self, customer: str, message_id: str) -> Verdict:
        proposal = None
        if self._answered:
            question, heard = self._answered
            numbers = {message.source_id: n for n, message in enumerate(question.said)}
            if message_id in numbers:
                proposal = question.proposal_for(numbers[message_id], heard.parts, self._services)
        return self._judging.judge(customer, message_id, proposal)
