"""How nodes put a question to a model, without knowing what kind of model it is."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol, TypeVar

from pydantic import BaseModel

if TYPE_CHECKING:
    from langchain_core.messages import BaseMessage

Answer = TypeVar("Answer", covariant=True)
Form = TypeVar("Form", bound=BaseModel)


class CapableModel(Protocol):
    """A model that can fill in a whole form."""

    async def aask(self, messages: "Sequence[BaseMessage]", schema: type[Form]) -> Form: ...


class Question(Protocol[Answer]):
    """A question holds its input, and its file holds the prompt and the answer's schema."""

    async def ask(self, model: CapableModel) -> Answer: ...


class Interpreter(Protocol):
    at_once: int
    """How many questions are worth asking side by side."""

    async def answer(self, question: Question[Answer]) -> Answer:
        """Raises ModelError if the model fails."""
