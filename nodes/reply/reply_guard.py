"""Lets a reply out a sentence at a time, holding back any with an unknown figure or claim."""

import re
from collections.abc import Callable

from najimi.nodes.reply.known_figures import KnownFigures
from najimi.text.language import language_of
from najimi.text.sentences import sentences

# When the reply is written the judge has not run, and only code says that an action has.
_FALSE_CLAIM = re.compile(
    r"\b(I|we)(['’]ve| have|['’]ll| will|['’]m going to)?"
    r" (now |just |already |also |successfully )*"
    r"(saved?|stored?|recorded|updated?|remember(?= (that|this|it)\b)|made a note|make a note"
    r"|send|sent|process(ed)?|issued?|initiated?|refund(ed)?|approved?|cancell?(ed)?)\b"
    r"|\b(has|have) been (saved|stored|recorded|updated)\b"
    r"|(保存|記録|登録|更新|記憶|承認)(いたし|し|され|させていただき)(ました|ておきま)|覚えておきま",
    re.IGNORECASE,
)
_TRANSLATION = re.compile(r"\s*\([A-Z][a-z']*[ ,:][ -~]+\s*$")


class ReplyGuard:
    def __init__(self, known: KnownFigures, emit: Callable[[str], None]) -> None:
        self.sent = ""
        self.withheld_figure = False
        self.known = known
        self._emit = emit
        self._translating = False
        self._unfinished = ""

    def write(self, piece: str) -> None:
        *finished, self._unfinished = sentences(self._unfinished + piece) or [""]
        for sentence in finished:
            self._check(sentence)

    def finish(self) -> None:
        """Not called when the model broke off, so that half a sentence is never sent."""
        self._check(self._unfinished)
        self._unfinished = ""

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
        # The local model likes to add an English version of its Japanese, in brackets.
        self._translating |= bool(_TRANSLATION.match(sentence)) and language_of(self.sent) == "ja"
        if self._translating:
            self._translating = ")" not in sentence
        elif self.known.unsupported(sentence):
            self.withheld_figure = True
        elif sentence.strip() and not _FALSE_CLAIM.search(sentence):
            self.say(sentence)
