"""The gate that pack.yaml puts before a tool which changes something."""

from dataclasses import dataclass
from typing import Any

from najimi.packs.expression import ExpressionField
from najimi.packs.wording import Text, Wording
from najimi.packs.yaml_file import FileModel
from najimi.text.language import Language

SHALL_I = Wording(
    en="I am about to {tool}: {arguments}. Shall I go ahead?",
    ja="次の操作を行います：{tool}（{arguments}）。よろしいですか？",
)
_NOTED = Wording(en="{name}: {value}", ja="・{value}")
_DONE = Wording(en="That is done.", ja="お手続きが完了しました。")


class Gate(FileModel):
    """Its wordings and its condition see the tool's arguments, `plan` and the constants."""

    plan: Text | None = None
    """A tool with the same arguments that works out what would happen, or refuses.

    It may be the action itself, if that changes nothing while `context.action_id` is None.
    """
    confirm: Wording | None = None
    brief: Wording | None = None
    """The question, for a customer who wants short replies."""
    approval_if: ExpressionField | None = None
    done: Wording = _DONE


@dataclass(frozen=True)
class Proposed:
    tool: str
    arguments: dict[str, Any]
    plan: Any
    question: str
    done: str
    needs_operator: bool


def noted(name: str, value: object, language: Language) -> str:
    """A line before the question, for a value that the pack's own words leave out."""
    return _NOTED.render({"name": name.replace("_", " ").capitalize(), "value": value}, language)
