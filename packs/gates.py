"""The gate that pack.yaml puts before a tool which changes something."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from najimi.packs.expression import ExpressionField
from najimi.packs.tools import ToolContext
from najimi.packs.wording import Text, Wording
from najimi.packs.yaml_file import FileModel
from najimi.text.language import Language

if TYPE_CHECKING:
    from najimi.packs.pack import Pack

_SHALL_I = Wording(
    en="I am about to {tool}: {arguments}. Shall I go ahead?",
    ja="次の操作を行います：{tool}（{arguments}）。よろしいですか？",
)
_DONE = Wording(en="That is done.", ja="お手続きが完了しました。")


class Gate(FileModel):
    """Its wordings and its condition see the tool's arguments, `plan` and the constants."""

    plan: Text | None = None
    """A tool with the same arguments that works out what would happen, or refuses.

    It may be the action itself, if that changes nothing while `context.action_id` is None.
    """
    confirm: Wording | None = None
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


def propose(
    pack: "Pack", tool: str, arguments: Mapping[str, Any], context: ToolContext, language: Language
) -> Proposed:
    """Everything that the customer is to agree to. Nothing changes yet."""
    gate = pack.actions[tool]
    plan = pack.tools[gate.plan](arguments, context) if gate.plan else None
    scope = {**pack.constants, **pack.tools[tool].defaults, **arguments, "plan": plan}
    if gate.confirm:
        question = gate.confirm.render(scope, language)
    else:
        listed = [f"{k} {json.dumps(value, ensure_ascii=False)}" for k, value in arguments.items()]
        question = _SHALL_I.render({"tool": tool.replace("_", " "), "arguments": listed}, language)
    return Proposed(
        tool=tool,
        arguments=dict(arguments),
        plan=plan,
        question=question,
        done=gate.done.render(scope, language),
        needs_operator=bool(gate.approval_if and gate.approval_if.evaluate(scope)),
    )
