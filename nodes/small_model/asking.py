"""How a small model is asked one small thing: a prompt with examples, and odds on the answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
import yaml
from langchain_core.messages import AIMessage, BaseMessage
from numpy.typing import NDArray

from najimi.models.prompts import with_examples


class SmallModel(Protocol):
    """A model that runs in this process, so that we can see its odds and its inner state."""

    model: str
    cache_dir: Path

    def read(self, messages: Sequence[BaseMessage]) -> NDArray[np.float32]: ...

    def choose(self, messages: Sequence[BaseMessage], options: Sequence[str]) -> list[float]: ...

    def copy_span(self, messages: Sequence[BaseMessage], source: str) -> str: ...


@dataclass(frozen=True)
class FewShot:
    """Fixed instructions and examples. Its repr is hashed into the file name of each head."""

    instructions: str
    examples: Mapping[str, str]

    @classmethod
    def load(cls, name: str) -> "FewShot":
        source = Path(__file__).with_name("prompts") / f"{name}.yaml"
        return cls(**yaml.safe_load(source.read_text(encoding="utf-8")))

    def about(self, text: str, answer_so_far: str = "") -> list[BaseMessage]:
        messages = with_examples(self.instructions.strip(), self.examples, text)
        return [*messages, AIMessage(answer_so_far)] if answer_so_far else messages

    def odds(
        self, model: SmallModel, text: str, labels: Sequence[str], answer_so_far: str = ""
    ) -> dict[str, float]:
        return dict(zip(labels, model.choose(self.about(text, answer_so_far), labels), strict=True))


def likeliest(odds: Mapping[str, float]) -> str:
    return max(odds, key=odds.__getitem__)


def as_shown(sentence: str, asked: str | None) -> str:
    sentence = " ".join(sentence.split())
    return f"(Asked: {asked}) {sentence}" if asked else sentence
