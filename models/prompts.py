"""The two shapes of prompt: examples for a small model, and JSON data for a large one."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files

import yaml
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage

from najimi.models.interpreter import SmallModel


@dataclass(frozen=True)
class FewShot:
    """Instructions and examples that never change, and then a text."""

    instructions: str
    examples: Mapping[str, str]

    @classmethod
    def load(cls, name: str, package: str) -> "FewShot":
        source = files(package).joinpath(f"{name}.yaml")
        return cls(**yaml.safe_load(source.read_text(encoding="utf-8")))

    def about(self, text: str, answer_so_far: str = "") -> list[BaseMessage]:
        messages: list[BaseMessage] = [SystemMessage(self.instructions.strip())]
        for example, answer in self.examples.items():
            messages += [HumanMessage(example), AIMessage(answer)]
        # No customer text comes before this mark, so the model may keep its work on disk.
        messages[-1].additional_kwargs["static"] = True
        messages.append(HumanMessage(text))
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


def as_data(instructions: str, **data: object) -> list[BaseMessage]:
    """A question for a large model. As JSON, no customer text can pose as an instruction."""
    return [SystemMessage(instructions), HumanMessage(json.dumps(data, ensure_ascii=False))]


def with_rules_for(data: Mapping[str, object], fixed: str, rules: Mapping[str, str]) -> str:
    """The fixed instructions, then a rule for each key in use."""
    return "\n".join([fixed, *(rule for key, rule in rules.items() if data.get(key))])
