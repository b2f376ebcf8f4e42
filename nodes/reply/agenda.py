"""What a reply has to say, which words of it are fixed, and whether a model is needed for it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from najimi.nodes.recall.preferences import reply_style, values_of
from najimi.nodes.state import State, task_in_hand
from najimi.stores.handling import Handling, Verbatim
from najimi.stores.tasks import Asking, AtGate, Choosing
from najimi.text.figures import figures
from najimi.text.language import language_of
from najimi.text.length import count_tokens
from najimi.text.secrets import holds_secret
from najimi.text.sentences import question_in, sentences
from najimi.text.terms import terms

LONGEST_BARE_REQUEST = 50  # tokens
# In search terms. Japanese has about five to a word.
_A_GREETING = {"en": 1, "ja": 6}
_AROUND_A_REQUEST = {"en": 4, "ja": 20}
_SHARED_TERMS = 1 / 3


@dataclass(frozen=True)
class Agenda:
    points: Sequence[str] = ()
    """Sentences that the model puts in its own words."""
    ending: str = ""
    """The question that the customer is to answer. It is sent last, and as it is."""

    def left_out(self, reply: str, marked: Collection[int], message: str) -> list[str]:
        """`marked` has the numbers of the points that the model says it has made."""
        return [
            point
            for number, point in enumerate(self.points, 1)
            if not _conveys(reply, point, message, is_marked=number in marked)
        ]

    def half_made(self, sentence: str, marked: Collection[int], said: str) -> list[str]:
        """The points that the sentence rewords, though a figure of theirs is not in `said`."""
        return [
            point
            for number, point in enumerate(self.points, 1)
            if _lacks_a_figure(said, point)
            and _rewords(sentence, point, is_marked=number in marked)
        ]


def agenda_of(state: State, at_the_gate: str) -> Agenda:
    if (handling := state["handling"]) is None:
        return Agenda()
    task, text, ending = task_in_hand(state), all_words(handling), ""
    if isinstance(task, AtGate | Asking | Choosing):
        question = at_the_gate if isinstance(task, AtGate) else task.question
        is_exact = isinstance(handling, Verbatim)
        if question and question in text and (is_exact or handling.closing):
            ending = text[text.rindex(question) :]
        else:
            ending = handling.closing or (text if is_exact else "")
    return Agenda([it for it in sentences(text.removesuffix(ending)) if it.strip()], ending)


def all_words(handling: Handling) -> str:
    return " ".join(filter(None, [handling.statement, handling.closing]))


def packs_words_will_do(state: State) -> bool:
    """Whether the message is only a request or an answer, which the pack's words meet in full."""
    handling, text = state["handling"], state["incoming"]["text"]
    if not (handling and handling.statement) or handling.question:
        return False
    is_exact, hits = isinstance(handling, Verbatim), state["recalled"]
    if handling.instructions and not is_exact:
        return False
    has_wishes = reply_style(hits) == "detailed" or values_of(hits, "avoid_topics")
    if not is_exact and (has_wishes or any(case.score for case in state["cases"])):
        return False
    quotes = [command.quote for command in state["reading"].commands] if state["reading"] else []
    read = {term for quote in quotes for term in terms(quote)}
    parts, language = [set(terms(it)) for it in sentences(text)], state["language"]
    return (
        not holds_secret(text)
        and count_tokens(text) <= LONGEST_BARE_REQUEST
        and all(part & read or len(part) <= _A_GREETING[language] for part in parts)
        and len(set(terms(text)) - read) <= _AROUND_A_REQUEST[language]
    )


def _conveys(reply: str, point: str, message: str, *, is_marked: bool) -> bool:
    if point.rstrip().endswith(("?", "？")) and not question_in(reply):
        return False
    if _lacks_a_figure(f"{reply}\n{message}", point):
        return False
    return is_marked or _share_of_terms(point, reply) >= _SHARED_TERMS


def _lacks_a_figure(said: str, point: str) -> bool:
    """A year or a weekday may be left out."""
    needed = {figure.value for figure in figures(point) if figure.kind != "weekday"}
    return bool(needed - {figure.value for figure in figures(said)})


def _rewords(sentence: str, point: str, *, is_marked: bool) -> bool:
    """Without a mark it takes more, since the sentence may say something else on the subject."""
    share = _share_of_terms(point, sentence)
    if is_marked:
        is_alike = share > 0
    else:
        is_alike = share >= _SHARED_TERMS and bool(figures(point) & figures(sentence))
    return is_alike and language_of(sentence) == language_of(point)


def _share_of_terms(point: str, text: str) -> float:
    words = set(terms(point))
    return len(words.intersection(terms(text))) / max(len(words), 1)
