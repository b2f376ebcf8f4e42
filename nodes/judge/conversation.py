"""Judging a past conversation in one call. Each message's part then meets the usual checks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from langchain_core.messages import BaseMessage
from pydantic import BaseModel, Field

from najimi.models.interpreter import CapableModel
from najimi.models.prompts import as_data
from najimi.nodes import Services
from najimi.nodes.judge import question
from najimi.nodes.judge.case_checks import check_notes
from najimi.nodes.judge.checks import CheckedProposal, check
from najimi.nodes.judge.exchange import Exchange, facts_near
from najimi.nodes.judge.proposal import CaseNote, KnownCase, Nearby, Proposal, ToJudge
from najimi.nodes.understanding.privacy import NOT_TO_BE_KEPT, Wishes
from najimi.packs.hours import MONDAY_TO_FRIDAY
from najimi.stores.incoming import Kind
from najimi.stores.passages import split
from najimi.stores.records import Hit, Message
from najimi.stores.vectors.chroma import Vectors
from najimi.text.mail import new_lines

MOST_NEARBY = 24
MOST_PRECEDENTS = 6
ENDS_A_PROMISE = ("received", "kept", "withdrawn")
NOTHING = Proposal(reason="Read in its conversation, it holds nothing to keep.", operations=[])

_EVERY_RULE = "\n".join(question.RULES.values())
INSTRUCTIONS = f"""\
{question.INSTRUCTIONS}
{_EVERY_RULE}

This time you are given a whole `conversation`. Take each of the customer's messages as \
`new_message`, and each of support's as `support_wrote`. Support's question is \
`assistant_asked` for the message after it. Give a part for each message that holds something, \
and quote only that message in it. A message with no `sent` is of the same day as the one before. \
Leave out a fact that a later message takes back. \
For a case or a promise that begins in this conversation, give null."""
WISHES = """\
Under `private`, list the numbers of the customer's messages that ask for that message not to be \
kept or remembered. Under `off_record`, those that ask the same for the rest of the conversation."""

Precedents = Callable[[Services, Vectors], Sequence[tuple[str, bool]]]


class Part(Proposal):
    message: int = Field(description="The number of the message.")


class Parts(BaseModel):
    parts: list[Part]


@dataclass(frozen=True)
class WhatToKeepOfAll:
    said: Sequence[Message]
    known: ToJudge
    nearby: Sequence[Hit]

    @classmethod
    def about(
        cls, said: Sequence[Message], services: Services, precedents_of: Precedents
    ) -> "WhatToKeepOfAll":
        theirs = [it for it in said if it.role == "user" and it.text]
        vectors = services.store.embedder.queries([split(it.text)[0] for it in theirs])
        each = (facts_near(services.store, *it) for it in zip(theirs, vectors, strict=True))
        best_last = sorted((hit for hits in each for hit in hits), key=lambda it: it.score)
        found = {hit.id: hit for hit in best_last}.values()
        nearby = sorted(found, key=lambda it: -it.score)[:MOST_NEARBY]
        precedents = {it: None for one in vectors for it in precedents_of(services, one)}
        known = ToJudge(
            message="",
            nearby=tuple(map(Nearby.of, nearby)),
            slots=services.pack.slots,
            hours=services.pack.hours or MONDAY_TO_FRIDAY,
            precedents=tuple(precedents)[:MOST_PRECEDENTS],
            cases=Exchange.around(services.store, (theirs or said)[0]).cases(services.store),
        )
        return cls(said, known, nearby)

    async def ask(self, model: CapableModel) -> dict[int, Proposal] | None:
        return self.by_message(await model.aask(self.prompt(INSTRUCTIONS), Parts))

    def prompt(self, instructions: str) -> list[BaseMessage]:
        days = [question.day_of(it.local_time) for it in self.said]
        lines = [
            {"number": n, question.side_of(it): new_lines(it.text)}
            | ({} if n and days[n] == days[n - 1] else {"sent": days[n]})
            for n, it in enumerate(self.said)
        ]
        return as_data(instructions, **question.what_is_known(self.known), conversation=lines)

    def by_message(self, answer: Parts) -> dict[int, Proposal] | None:
        proposals: dict[int, Proposal] = {}
        for part in answer.parts:
            if (first := proposals.setdefault(part.message, part)) is not part:
                first.operations += part.operations
                first.case_notes += part.case_notes
        # A part for no message has been misnumbered, and what it holds would be lost.
        return proposals if proposals.keys() <= set(range(len(self.said))) else None

    def proposal_for(
        self, number: int, parts: Mapping[int, Proposal], services: Services
    ) -> CheckedProposal | None:
        """None if that message has to be judged by itself."""
        proposal = self._checked(self.said[number], parts.get(number, NOTHING), services)
        # A quote that is not in its message may be in another, so the judge looks again.
        return None if proposal and number in parts and not proposal.keeps_anything else proposal

    def _checked(
        self, message: Message, part: Proposal, services: Services
    ) -> CheckedProposal | None:
        """Call it once the messages before have been written, so that their cases are there.

        None if a note could mean either of two cases or promises that had no number yet.
        """
        exchange = Exchange.around(services.store, message)
        given = replace(self.known, cases=self._cases_by_now(exchange, services))
        opens = any(it.kind == "problem" and it.case is None for it in part.case_notes)
        notes = [found for it in part.case_notes if (found := self._renumbered(it, given, opens))]
        if len(notes) < len(part.case_notes):
            return None
        theirs = exchange.judged if message.role == "user" else None
        # The judge saw the whole conversation, so a statement may draw on any of it.
        rest = [it for it in self.said if it.source_id != message.source_id]
        return check(part, theirs, self.nearby, check_notes(notes, given, exchange), rest)

    def _cases_by_now(self, exchange: Exchange, services: Services) -> tuple[KnownCase, ...]:
        """Those that were shown keep their numbers."""
        with services.store.corpora.open(exchange.judged.customer) as corpus:
            now = dict(corpus.cases)
        shown = [now.pop(it.case.id, it.case) for it in self.known.cases]
        cases = [*shown, *filter(exchange.is_here, now.values())]
        return tuple(KnownCase(it, here=exchange.is_here(it), related=False) for it in cases)

    def _renumbered(self, note: CaseNote, given: ToJudge, opens_a_case: bool) -> CaseNote | None:
        here = [n for n, it in enumerate(given.cases) if it.here]
        case = note.case
        if case is None and not opens_a_case:
            if len(here) > 1:
                return None
            case = next(iter(here), None)
        shown = dict(enumerate(it.id for _, it in self.known.promises))
        meant = [
            number
            for number, (its_case, it) in enumerate(given.promises)
            if (its_case == case if note.promise is None else it.id == shown.get(note.promise))
        ]
        if len(meant) > 1 and note.kind in ENDS_A_PROMISE:
            return None
        return note.model_copy(update={"case": case, "promise": next(iter(meant), None)})


class PartsAndWishes(Parts, Wishes):
    pass


class Heard(NamedTuple):
    parts: dict[int, Proposal]
    wishes: dict[str, Kind | None]
    """By the text of each of the customer's messages."""


@dataclass(frozen=True)
class WhatToKeepOrWithhold:
    """For messages that are not written yet, and that no model has read."""

    question: WhatToKeepOfAll

    async def ask(self, model: CapableModel) -> Heard | None:
        prompt = self.question.prompt(f"{INSTRUCTIONS}\n{WISHES}")
        answer = await model.aask(prompt, PartsAndWishes)
        theirs = {n: it.text for n, it in enumerate(self.question.said) if it.role == "user"}
        parts = self.question.by_message(answer)
        if parts is None or not {*answer.private, *answer.off_record} <= theirs.keys():
            return None
        wishes: dict[str, Kind | None] = dict.fromkeys(theirs.values())
        for kind in NOT_TO_BE_KEPT:
            wishes |= {theirs[number]: kind for number in getattr(answer, kind)}
        return Heard(parts, wishes)
