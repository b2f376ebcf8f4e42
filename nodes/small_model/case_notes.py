"""The judge's notes on cases, from a small model: a label for each sentence, and then its case."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from typing import get_args

from najimi.nodes.judge.proposal import CaseNote, CustomersNote, ToJudge
from najimi.nodes.small_model.asking import FewShot, SmallModel, as_shown, likeliest
from najimi.nodes.small_model.clauses import clauses, pieces
from najimi.nodes.small_model.heads import ROLES, SUPPORT
from najimi.nodes.small_model.kinds import Kind
from najimi.nodes.understanding.reading import bare_answer
from najimi.text.length import clip
from najimi.text.sentences import trim
from najimi.text.terms import terms

SAME_MATTER = FewShot.load("same_matter")

CUSTOMERS = get_args(CustomersNote)
SUPPORTS = ("advice", "cause", "fix", "promise", "withdrawn")
NOTED_FROM = 0.5
OPENS_FROM = 0.8
FAILED_FROM = 0.25
PROMISE_FROM = 0.6
PLAIN_ADVICE_FROM = 0.97
SAME_FROM = 0.94
"""A wrong join hides one problem inside another, which is worse than having two cases."""
SAME_PROMISE_FROM = 0.15
SAME_HERE_FROM = 0.03
"""One conversation is seldom about two things."""
MOST_SENTENCES = 20
MOST_COMPARISONS = 2
TERMS_OF_A_BARE_REMARK = 4


@dataclass(frozen=True)
class _Labelled:
    text: str
    label: str
    odds: Mapping[str, float]


def case_notes(
    model: SmallModel, given: ToJudge, read: Sequence[tuple[str, Kind]]
) -> list[CaseNote]:
    """`read` has the sentences of the customer's message."""
    reader = _CaseReader(model, given)
    notes = reader.from_the_customer([_label(text, it.roles, CUSTOMERS) for text, it in read])
    if bare_answer(given.message):  # Read with its question, a bare yes can look like a problem.
        notes = [note for note in notes if note.kind != "problem"]
    answers_about_a_case = bool(given.asked) and reader.here is not None
    if given.support and (notes or answers_about_a_case or not given.message):
        notes += reader.from_support(given.support, notes)
    return notes


class _CaseReader:
    def __init__(self, model: SmallModel, given: ToJudge) -> None:
        self._model, self._given = model, given
        self._sameness = cache(self._ask_if_same)
        self.here = next((n for n, it in enumerate(given.cases) if it.here), None)

    def from_the_customer(self, sentences: Sequence[_Labelled]) -> list[CaseNote]:
        found = [part for it in sentences if it.label for part in self._by_clause(it)]
        received = [self._ending("received", it.text) for it in found if it.label == "received"]
        if not found or any(received):
            found = [it for it in found if it.label == "problem"]
        notes = [it for it in received if it]
        if not found:
            return notes
        problems = [it for it in found if it.label == "problem"]
        case = self._case_of(_span(self._given.message, problems or found), is_new=bool(problems))
        if case is None and not problems:
            # "I still can't log in" is the first that we hear of it.
            problems = [it for it in found if it.label in ("failed", "tried")][:1]
            if not problems or _is_bare(problems[0].text):
                return notes
            found = [it for it in found if it is not problems[0]]
        if case is None and problems and max(1 - it.odds["none"] for it in problems) < OPENS_FROM:
            return notes
        if problems:
            still = case is not None and any(it.odds["failed"] >= FAILED_FROM for it in problems)
            quote = _span(self._given.message, problems)
            notes.append(_note("failed" if still else "problem", quote, case))
        kinds = {"received": "worked"}
        rest = (it for it in found if it.label != "problem")
        return notes + [_note(kinds.get(it.label, it.label), it.text, case) for it in rest]

    def from_support(self, text: str, before: Sequence[CaseNote]) -> list[CaseNote]:
        found = [self._read_support(it) for it in pieces(text)[:MOST_SENTENCES]]
        runs = [(label, [*run]) for label, run in groupby(found, lambda it: it.label) if label]
        notes: list[CaseNote] = []
        entries: list[tuple[str, str]] = []
        for label, run in runs:
            # Each promise has its own date, and its own end.
            for words in [it.text for it in run] if label == "promise" else [_span(text, run)]:
                ends = {"fix": "kept", "withdrawn": "withdrawn"}.get(label)
                if ending := ends and self._ending(ends, words):
                    notes.append(ending)
                # The model takes any action of the assistant's for a fix, even opening a ticket.
                if label != "withdrawn" and not (label == "fix" and self._given.message):
                    entries.append((label, words))
        if not entries:
            return notes
        case, earlier = self.here, self._given.earlier
        if before:
            case = before[-1].case
        elif notes:
            case = notes[0].case
        elif case is None and not self._given.message:
            case = self._case_of(earlier or text, is_new=True)
            if case is None and earlier and self._wanted_help(earlier, found):
                notes.append(_note("problem", earlier, None))
        return notes + [_note(label, words, case) for label, words in entries]

    def _by_clause(self, sentence: _Labelled) -> list[_Labelled]:
        """ "A restart did nothing, but a new cable fixed it" says two things."""
        parts = [trim(it) for it in clauses(sentence.text)]
        if sentence.label not in ("tried", "worked", "failed") or len(parts) == 1:
            return [sentence]
        each = [_label(it, ROLES.odds(self._model, it), CUSTOMERS) for it in parts]
        labels = {it.label for it in each}
        if sentence.label == "tried" and labels & {"failed", "problem"} and "worked" not in labels:
            return [sentence, replace(each[-1], label="failed")]
        if "worked" not in labels or labels.isdisjoint(("tried", "failed")):
            return [sentence]
        results = {"worked": "worked", "tried": "failed", "failed": "failed"}
        return [
            replace(it, label=label)
            for it in each
            if it.label in results
            for label in ("tried", results[it.label])
        ]

    def _read_support(self, sentence: str) -> _Labelled:
        it = _label(sentence, SUPPORT.odds(self._model, as_shown(sentence, None)), SUPPORTS)
        is_unsure = it.label == "promise" and it.odds["promise"] < PROMISE_FROM
        return replace(it, label="advice") if is_unsure else it

    def _wanted_help(self, said: str, answer: Sequence[_Labelled]) -> bool:
        """A question is a case once a person from support has had to answer it."""
        if any(it.odds["advice"] >= PLAIN_ADVICE_FROM for it in answer):
            return True
        roles = (
            ROLES.odds(self._model, as_shown(it, None)) for it in pieces(said)[:MOST_SENTENCES]
        )
        return any(it["asks"] + it["problem"] >= NOTED_FROM for it in roles)

    def _case_of(self, words: str, *, is_new: bool) -> int | None:
        """`is_new` when the words could start a case, and do not only comment on one."""
        cases = self._given.cases
        if self.here is not None:
            goes_on = not is_new or self._given.asked or _is_bare(words)
            if goes_on or self._sameness(words, cases[self.here].case.text) >= SAME_HERE_FROM:
                return self.here
        related = [n for n, it in enumerate(cases) if it.related and n != self.here]
        for number in related[:MOST_COMPARISONS]:
            if self._sameness(words, cases[number].case.text) >= SAME_FROM:
                return number
            owed = cases[number].case.open_promises[:1] if is_new else []
            if any(self._sameness(words, it.text) >= SAME_PROMISE_FROM for it in owed):
                return number
        unsolved = [n for n, it in enumerate(cases) if it.case.status == "open"]
        return unsolved[0] if not is_new and len(unsolved) == 1 and _is_bare(words) else None

    def _ending(self, kind: str, words: str) -> CaseNote | None:
        """The note that ends the promise which the words are about, if any is."""
        promises = self._given.promises[: 2 * MOST_COMPARISONS]
        odds = [self._sameness(words, it.text) for _, it in promises]
        if max(odds, default=0) < SAME_PROMISE_FROM:
            return None
        number = odds.index(max(odds))
        return _note(kind, words, promises[number][0]).model_copy(update={"promise": number})

    def _ask_if_same(self, new: str, old: str) -> float:
        shown = f"New: {clip(new, 160)}\nOld: {clip(old, 160)}"
        return SAME_MATTER.odds(self._model, shown, ("same", "different"))["same"]


def _label(text: str, odds: Mapping[str, float], noted: Sequence[str]) -> _Labelled:
    """The label is empty for a sentence that is not worth a note."""
    among = {label: odds[label] for label in noted}
    return _Labelled(text, likeliest(among) if sum(among.values()) >= NOTED_FROM else "", odds)


def _note(kind: str, quote: str, case: int | None) -> CaseNote:
    return CaseNote.model_validate({"kind": kind, "quote": quote, "case": case})


def _span(text: str, sentences: Sequence[_Labelled]) -> str:
    """From the first of the sentences to the last."""
    start = text.index(sentences[0].text)
    return text[start : text.index(sentences[-1].text, start) + len(sentences[-1].text)]


def _is_bare(words: str) -> bool:
    """Too short to name its subject. Japanese has a term to each character or so."""
    return len(terms(words)) <= TERMS_OF_A_BARE_REMARK * (1 if words.isascii() else 2)
