"""Answers each of the assistant's questions with the steps that a small model can take."""

from typing import cast

from najimi.concurrency import in_thread
from najimi.models.chat import Chat
from najimi.models.interpreter import Answer, Question
from najimi.nodes.judge.consent import DidTheyAgree
from najimi.nodes.judge.conversation import WhatToKeepOfAll, WhatToKeepOrWithhold
from najimi.nodes.judge.question import WhatToKeep
from najimi.nodes.learning.article import WhatToPublish
from najimi.nodes.learning.same_question import WhichAskTheSame
from najimi.nodes.privacy.targets import WhichAreMeant
from najimi.nodes.reply.prompt import HowToReply
from najimi.nodes.small_model import article, consent, judging, reading, reply, targets, wishes
from najimi.nodes.small_model.asking import SmallModel
from najimi.nodes.small_model.option_words import which_option
from najimi.nodes.understanding.commands import Reading
from najimi.nodes.understanding.picking import WhichOption
from najimi.nodes.understanding.privacy import WhichArePrivate
from najimi.nodes.understanding.question import WhatIsSaid


class SmallModelInterpreter:
    def __init__(self, chat: Chat) -> None:
        self._chat, self.at_once = chat, chat.at_once

    async def answer(self, question: Question[Answer]) -> Answer:
        with self._chat.tracing.span(f"model.{type(question).__name__}", self._chat.name):
            model = cast(SmallModel, self._chat.model)
            return cast(Answer, await in_thread(_answer, model, question))


def _answer(model: SmallModel, question: object) -> object:
    match question:
        case WhatIsSaid(situation):
            return Reading(commands=reading.read(model, situation))
        case WhichOption(choice):
            return which_option(choice)
        case WhichArePrivate(texts):
            return wishes.which_are_private(model, texts)
        case WhichAreMeant(request, hits):
            return targets.which_are_meant(model, request, hits)
        case DidTheyAgree(asked, answer):
            return consent.did_they_agree(model, asked, answer)
        case WhatToKeep(given):
            return judging.propose(model, given)
        case WhatToKeepOfAll() | WhatToKeepOrWithhold():
            return None  # The messages are then judged one at a time.
        case HowToReply():
            return reply.how_to_reply(model, question)
        case WhichAskTheSame():
            return question.by_similarity()
        case WhatToPublish():
            return article.what_to_publish(model, question)
    raise TypeError(f"The small model has no steps for {type(question).__name__}.")
