"""Run a converted chat model, computing no token twice."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from najimi.errors import ModelError
from najimi.models import usage
from najimi.models.local.checkpoint import Floats
from najimi.models.local.converted import ConvertedModel
from najimi.models.local.decoder_graph import UPPER
from najimi.models.local.prefix_files import PrefixFiles
from najimi.models.local.prefix_tree import PrefixTree
from najimi.models.local.scheduler import Job, Scheduler
from najimi.models.local.vocabulary import Vocabulary

_PREFIX_BYTES_IN_MEMORY = 3 * 2**29
_PREFIX_BYTES_ON_DISK = 2 * 2**30
# Tokens in one forward pass. A reply may have to wait out one pass of other work.
_URGENT_CHUNK = 256
_BACKGROUND_CHUNK = 32

Output = Literal["logits", "reading"]


class Predict(Protocol):
    def __call__(self, tokens: Sequence[int], count: int = 1) -> Floats:
        """The output for each of the last `count` tokens."""


class _Layers:
    """Has one buffer bound as both past and present, so that a pass appends to it in place."""

    def __init__(self, session: Any, buffer: Floats, layers: range) -> None:
        self._session, self._binding = session, session.io_binding()
        self._binding.bind_output("result")
        for layer, half in product(layers, range(2)):
            part = buffer[layer, half]
            place = ("cpu", 0, np.float32, part.shape, part.ctypes.data)
            self._binding.bind_input(f"past.{layer}.{half}", *place)
            self._binding.bind_output(f"present.{layer}.{half}", *place)

    def run(self, **inputs: NDArray[Any]) -> Floats:
        for name, value in inputs.items():
            self._binding.bind_cpu_input(name, value)
        self._binding.bind_output("result")  # Again, since its shape changes.
        try:
            self._session.run_with_iobinding(self._binding)
        except RuntimeError as error:
            raise ModelError(f"The local model failed: {error}") from error
        return np.array(self._binding.get_outputs()[0].numpy())


class Engine:
    def __init__(self, folder: Path) -> None:
        self._model = ConvertedModel(folder, "chat", UPPER)
        self.vocabulary = Vocabulary(self._model.tokenizer)
        self.markers: str = self._model.settings["format"]
        self._whole_length = 0
        """How many of the tokens in the buffer have their state in every layer."""
        self._clear_buffer()
        self.context = len(self._states)
        self.tokens_computed = 0
        self._scheduler = Scheduler()
        self._tree = PrefixTree(
            max(self.context, _PREFIX_BYTES_IN_MEMORY // self._states[0].nbytes)
        )
        self._files = PrefixFiles(folder / "prefixes", _PREFIX_BYTES_ON_DISK)
        self._state_lock = threading.Lock()

    @contextmanager
    def predictor(
        self, static_length: int, urgent: bool, output: Output = "logits"
    ) -> Iterator[Predict]:
        """A place in the queue, for one call whose prompts share a static prefix."""
        with self._scheduler.job(urgent) as job:
            yield partial(self._predict, job, static_length, output)

    def forget(self) -> None:
        with self._state_lock:
            self._tree.keep_only_static()
            self._clear_buffer()

    def _predict(
        self, job: Job, static_length: int, output: Output, tokens: Sequence[int], count: int = 1
    ) -> Floats:
        if len(tokens) > self.context:
            raise ModelError(
                f"The prompt has {len(tokens)} tokens; the local model reads {self.context}."
            )
        static = tokens[:static_length]
        first_wanted = len(tokens) - count
        chunk = _URGENT_CHUNK if job.urgent else _BACKGROUND_CHUNK
        while True:
            with self._scheduler.step(job), self._state_lock:
                # A static prefix is computed in every layer, since it is saved for any use.
                whole = not self._knows(static) or output == "logits"
                start = self._restore(tokens[:first_wanted], whole=whole)
                finishing = start + chunk >= first_wanted
                end = len(tokens) if finishing else start + chunk
                result = self._forward(tokens[start:end], count if finishing else 0, output, whole)
                self._tree.add(self._held, self._states, static_length, whole=whole)
                if whole and static and start <= static_length <= end and static not in self._files:
                    self._files.save(static, self._states[:static_length])
            if finishing:
                return result

    def _knows(self, static: Sequence[int]) -> bool:
        if len(self._tree.find(static)) == len(static):
            return True
        if (saved := self._files.load(static)) is not None:
            self._tree.add(static, saved, len(static))
        return saved is not None

    def _restore(self, tokens: Sequence[int], *, whole: bool) -> int:
        """Put the longest known prefix of `tokens` in the buffer, and return its length."""
        known = self._tree.find(tokens, whole=whole)
        usable = self._held[: self._whole_length] if whole else self._held
        in_place = shared_length([usable, tokens[: len(known)]])
        self._whole_length = len(known) if whole else min(self._whole_length, in_place)
        del self._held[in_place:]
        for position in range(in_place, len(known)):
            self._states[position] = known[position]
            self._held.append(tokens[position])
        return len(known)

    def _forward(self, tokens: Sequence[int], count: int, output: Output, whole: bool) -> Floats:
        length = len(self._held) + len(tokens)
        wanted = np.arange(len(tokens) - count, len(tokens), dtype=np.int64)
        place = {
            "last_position": np.array([length - 1], np.int32),
            "length": np.array(length, np.int32),
        }
        hidden = self._lower.run(vectors=self._model.token_vectors([list(tokens)]), **place)
        result = hidden[0, wanted]
        if whole:
            scored = wanted if output == "logits" else wanted[:0]
            logits = self._upper.run(vectors=hidden, wanted=scored, **place)
            result = logits[0] if output == "logits" else result
            self._whole_length = length
        self._held += tokens
        self.tokens_computed += len(tokens)
        usage.count(len(tokens), 0)
        return np.asarray(result)

    def _clear_buffer(self) -> None:
        buffer = np.zeros(self._model.settings["state_shape"], np.float32)
        split = self._model.settings["reading_layer"] + 1
        self._lower = _Layers(self._model.session, buffer, range(split))
        self._upper = _Layers(self._model.later_sessions[0], buffer, range(split, len(buffer)))
        self._states = np.moveaxis(buffer, -2, 0)  # The same memory, indexed by position.
        self._held: list[int] = []
        self._whole_length = 0


def shared_length(sequences: Sequence[Sequence[int]]) -> int:
    """The length of the prefix common to all."""
    columns = enumerate(zip(*sequences, strict=False))
    return next((i for i, column in columns if len(set(column)) > 1), min(map(len, sequences)))
