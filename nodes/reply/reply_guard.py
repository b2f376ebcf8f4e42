"""Lets a reply out a sentence at a time, holding back any with an unknown figure or claim."""

from collections.abc import Callable, Sequence

from najimi.nodes.reply.claims import false_claim
from najimi.nodes.reply.known_figures import KnownFigures
from najimi.nodes.reply.prompt import Prompt
from najimi.text.sentences import sentences

SENTENCES_OF_A_SHORT_REPLY = 2


class ReplyGuard:
    """Figures may come from the prompt's `sources`, and what has happened only from `records`."""

    def __init__(
        self, prompt: Prompt, emit: Callable[[str], object], *, short: bool = False
    ) -> None:
        self.sent = ""
        self.withheld = ""
        self.withheld_a_figure = False
        self._prompt, self._emit, self._short = prompt, emit, short
        self._written: list[str] = []
        self._unfinished = ""
        self.learn([])

    @property
    def is_full(self) -> bool:
        return self._short and len(self._written) >= SENTENCES_OF_A_SHORT_REPLY

    def learn(self, results: Sequence[str]) -> None:
        """Take in what the tools that the model called have returned."""
        self._known, self._results = KnownFigures([*self._prompt.sources, *results]), results

    def write(self, piece: str) -> None:
        *finished, self._unfinished = sentences(self._unfinished + piece) or [""]
        for sentence in finished:
            self._check(sentence)

    def finish(self) -> None:
        """Not called when the model broke off, so that half a sentence is never sent."""
        self._check(self._unfinished)
        self._unfinished = ""

    def start_again(self) -> str:
        """Returns the draft so far. What was sent of it is not sent twice."""
        draft = " ".join([*self._written, self.withheld])
        self.withheld, self.withheld_a_figure, self._unfinished = "", False, ""
        return draft

    def say(self, text: str, *, new_paragraph: bool = False) -> None:
        """Send words that came from code and need no check."""
        if not self.sent:
            text = text.lstrip()
        elif new_paragraph:
            text = f"\n\n{text}"
        elif self.sent[-1].isascii() and not self.sent[-1].isspace():
            text = f" {text.lstrip()}"
        if text:
            self.sent += text
            self._emit(text)

    def _check(self, sentence: str) -> None:
        if self._prompt.drops and self._prompt.drops(sentence, self.sent):
            return
        if self._known.unsupported(sentence) or false_claim(
            sentence, [*self._prompt.records, *self._results]
        ):
            self.withheld = self.withheld or sentence.strip()
            self.withheld_a_figure |= bool(self._known.unsupported(sentence))
        elif sentence.strip() not in ("", *self._written) and not self.is_full:
            self._written.append(sentence.strip())
            self.say(sentence)
