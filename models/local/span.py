"""Greedy decoding that can only copy one stretch of a source text."""

import re
from functools import cache
from itertools import accumulate

from najimi.errors import ModelError
from najimi.models.local.checkpoint import Floats
from najimi.models.local.choice import softmax
from najimi.models.local.converted import well_formed
from najimi.models.local.engine import Predict
from najimi.models.local.vocabulary import Vocabulary

# Most values are short, and a drafted token that is not used still costs a part of a pass.
_DRAFT_TOKENS = 8
_QUOTES = ('"', "“", "”", "「", "」")
_INSIDE_WORD = re.compile(r"(?<=[0-9A-Za-zÀ-ɏ])[0-9A-Za-zÀ-ɏ]|(?<=[ァ-ヺー])[ァ-ヺー]")


def copy_span(
    predict: Predict, vocabulary: Vocabulary, prompt: list[int], source: str, prefill: str
) -> str:
    span = _Span(vocabulary, source, in_quotes=prefill.endswith(_QUOTES))
    tokens = list(prompt)
    while span.continuations():
        draft = span.draft()
        rows = predict(tokens + draft, len(draft) + 1)
        for logits, drafted in zip(rows, [*draft, None], strict=True):
            token = span.next_token(logits)
            if token is None:
                return span.text()
            span.extend(token)
            tokens.append(token)
            if token != drafted:
                break
    return span.text()


class _Span:
    """The bytes copied so far, and every place in the source that they could have come from."""

    def __init__(self, vocabulary: Vocabulary, source: str, in_quotes: bool) -> None:
        self._vocabulary = vocabulary
        self._source = source
        self._data = well_formed(source).encode()
        sizes = (len(character.encode()) for character in well_formed(source))
        # Byte offset to character index, wherever a span may start or end.
        self._edges = {
            offset: index
            for index, offset in enumerate(accumulate(sizes, initial=0))
            if not _INSIDE_WORD.match(source, index)
        }
        self._starts = [
            at for at, index in self._edges.items() if source[index : index + 1].strip()
        ]
        self._length = 0
        self._may_lead_with_space = True
        self._stops = _stop_tokens(vocabulary, ("\n", *_QUOTES))
        # A quotation mark in the source is copied like any text, unless it would close ours.
        self._final = self._stops if in_quotes else _stop_tokens(vocabulary, ("\n",))

    def continuations(self) -> set[int]:
        openings = self._vocabulary.openings
        tokens = {t for start in self._starts for t in openings(self._data, start + self._length)}
        if self._may_lead_with_space:
            tokens |= {t for at in self._starts for t in openings(b" " + self._data[at : at + 64])}
        return tokens - self._final if self._complete() else tokens

    def next_token(self, logits: Floats) -> int | None:
        """The likeliest way on, or None if the model would rather stop."""
        allowed = sorted(self.continuations())
        if not allowed:
            return None
        odds = softmax(logits)
        if self._complete() and odds[list(self._stops - {*allowed})].sum() > odds[allowed].sum():
            return None
        return allowed[logits[allowed].argmax()]

    def extend(self, token: int) -> None:
        piece = self._vocabulary.bytes_of[token]
        if self._may_lead_with_space:
            piece = piece.removeprefix(b" ")
            self._may_lead_with_space = False
        self._starts = [
            at for at in self._starts if self._data.startswith(piece, at + self._length)
        ]
        self._length += len(piece)

    def draft(self) -> list[int]:
        """What follows in the source, once it is clear where the span started."""
        if not self._length or (len(self._starts) > 1 and self._length < 4):
            return []
        rest = self._data[self._starts[0] + self._length :][: 16 * _DRAFT_TOKENS]
        draft = []
        # The tokenizer takes whole characters, so one that is under way is finished first.
        while rest and 0x80 <= rest[0] < 0xC0 and (tokens := self._vocabulary.openings(rest)):
            draft.append(tokens[-1])
            rest = rest[len(self._vocabulary.bytes_of[tokens[-1]]) :]
        return (draft + self._vocabulary.encode(rest.decode(errors="ignore")))[:_DRAFT_TOKENS]

    def text(self) -> str:
        if not (starts := self._complete()):
            raise ModelError("The local model has no tokens for the text it was to copy.")
        return self._source[self._edges[starts[0]] : self._edges[starts[0] + self._length]].rstrip()

    def _complete(self) -> list[int]:
        return [at for at in self._starts if self._length and at + self._length in self._edges]


@cache
def _stop_tokens(vocabulary: Vocabulary, marks: tuple[str, ...]) -> frozenset[int]:
    pattern = re.compile("|".join(marks).encode())
    marked = (token for token, piece in vocabulary.bytes_of.items() if pattern.search(piece))
    return frozenset([*marked, *vocabulary.controls.values()])
