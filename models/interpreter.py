"""How nodes ask a model anything, without knowing what kind of model it is.

A question knows two ways to get its answer. The interpreter picks the one that suits its model.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

if TYPE_CHECKING:
    from langchain_core.messages import BaseMessage

Answer = TypeVar("Answer", covariant=True)
Form = TypeVar("Form", bound=BaseModel)


class LargeModel(Protocol):
    """One that can fill in a whole form."""

    async def aask(self, messages: "Sequence[BaseMessage]", schema: type[Form]) -> Form: ...


class SmallModel(Protocol):
    """One that runs in this process, so that we can see its odds and its inner state."""

    model: str
    cache_dir: Path

    def read(self, messages: "Sequence[BaseMessage]") -> NDArray[np.float32]: ...

    def choose(self, messages: "Sequence[BaseMessage]", options: Sequence[str]) -> list[float]: ...

    def copy_span(self, messages: "Sequence[BaseMessage]", source: str) -> str: ...


class Question(Protocol[Answer]):
    async def in_one_call(self, model: LargeModel) -> Answer: ...

    def in_steps(self, model: SmallModel) -> Answer: ...


class Interpreter(Protocol):
    at_once: int
    """How many questions are worth asking side by side."""

    async def answer(self, question: Question[Answer]) -> Answer:
        """Raises ModelError if the model fails."""
