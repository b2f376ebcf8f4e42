"""Greedy decoding into text."""

import codecs
from collections.abc import Iterator, Sequence

from najimi.models.local.engine import Predict
from najimi.models.local.vocabulary import Vocabulary

# A run of tokens is a loop once it has come this many times in a row, over this many tokens.
_LOOP_REPEATS = 3
_LOOP_TOKENS = 32


class Generation:
    """Iterates over pieces of text. Afterwards, `finish_reason` says why it ended."""

    def __init__(
        self,
        predict: Predict,
        vocabulary: Vocabulary,
        prompt: list[int],
        most_tokens: int,
        stops: Sequence[str] = (),
    ) -> None:
        self._predict = predict
        self._vocabulary = vocabulary
        self._prompt = prompt
        self._most_tokens = most_tokens
        self._stops = [stop for stop in stops if stop]
        self.tokens: list[int] = []
        self.finish_reason = "length"

    def __iter__(self) -> Iterator[str]:
        pending = ""
        for piece in self._characters():
            pending += piece
            if found := [pending.index(stop) for stop in self._stops if stop in pending]:
                self.finish_reason = "stop"
                pending = pending[: min(found)]
                break
            if ready := self._certain_length(pending):
                yield pending[:ready]
                pending = pending[ready:]
        if pending:
            yield pending

    def _characters(self) -> Iterator[str]:
        # Never flushed: a character that the limit cuts short is left out.
        decoder = codecs.getincrementaldecoder("utf-8")(errors="ignore")
        while len(self.tokens) < self._most_tokens and not is_looping(self.tokens):
            token = int(self._predict(self._prompt + self.tokens)[0].argmax())
            if token not in self._vocabulary.bytes_of:
                self.finish_reason = "stop"
                return
            self.tokens.append(token)
            yield decoder.decode(self._vocabulary.bytes_of[token])

    def _certain_length(self, text: str) -> int:
        """How much of the text cannot turn out to be the start of a stop string."""
        doubtful = (i for i in range(len(text)) if any(s.startswith(text[i:]) for s in self._stops))
        return next(doubtful, len(text))


def is_looping(tokens: Sequence[int]) -> bool:
    for period in range(1, len(tokens) // _LOOP_REPEATS + 1):
        length = max(period * _LOOP_REPEATS, _LOOP_TOKENS)
        if length <= len(tokens) and tokens[-length:-period] == tokens[period - length :]:
            return True
    return False
