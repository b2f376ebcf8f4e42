"""Writes a desk as a pack. Nothing else here knows the pack format."""

import json
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path

from najimi.evals.quality.conversations.desks import DeskSpec, DetailSpec, WorkflowSpec

_TOOLS = """\
QUESTIONS = {questions!r}


def question(customer_id, **details):
    return QUESTIONS[customer_id]


def carry_out(**details):
    return details
"""


def write_pack(folder: Path, desk: DeskSpec, questions: Mapping[str, str]) -> None:
    """`questions` has, by customer, the words in which an action is put to them."""
    acts = any(workflow.acts for workflow in desk.workflows)
    manifest: dict[str, object] = {
        "name": desk.name,
        "details": {name: _declaration(it, acts) for name, it in desk.details.items()},
    }
    (folder / "workflows").mkdir(parents=True)
    if acts:
        manifest["actions"] = {"carry_out": {"plan": "question", "confirm": "{plan}"}}
        (folder / "tools.py").write_text(_TOOLS.format(questions=dict(questions)), encoding="utf-8")
    _write(folder / "pack.yaml", manifest)
    for number, workflow in enumerate(desk.workflows):
        _write(folder / "workflows" / f"{number}.yaml", _definition(workflow))


def filled_form(workflow: WorkflowSpec, values: Mapping[str, str]) -> str:
    """A message that starts a workflow with an action, and gives its details all at once."""
    return " ".join([workflow.description, *(f"{name}=[{it}]" for name, it in values.items())])


def _declaration(detail: DetailSpec, takes_forms: bool) -> dict[str, str]:
    patterns = [rf"\b{detail.name}=\[(.+?)\]"] if takes_forms else []
    if detail.choices:
        # Patterns see the message in NFKC. The last lookahead passes over a form's other fields.
        choices = sorted(detail.choices, key=len, reverse=True)
        either = "|".join(re.escape(unicodedata.normalize("NFKC", it)) for it in choices)
        patterns.append(rf"(?<!\w)({either})(?!\w)(?![^\[]*\])")
    declared = {"ask": f"{detail.description}?"}
    if patterns:
        groups = "".join(rf"\{number}" for number in range(1, len(patterns) + 1))
        declared |= {"pattern": "|".join(patterns), "format": groups}
    return declared


def _definition(workflow: WorkflowSpec) -> dict[str, object]:
    # There is no step for an optional detail, but a task holds whatever a pattern finds.
    required = [it.name for it in workflow.details if not it.optional]
    steps: list[object] = [{"collect": name} for name in required]
    examples = list(workflow.examples)
    if workflow.acts:
        steps.append({"call": "carry_out", "with": {name: name for name in required}})
        examples.append(filled_form(workflow, dict.fromkeys(required, "value")))
    return {
        "name": workflow.name,
        "version": "1",
        "description": workflow.description,
        "examples": examples or [workflow.description],
        # In fixed words, which spare a local model the writing of a reply.
        "steps": [*steps, {"end": "handled", "say": {"en": "Noted.", "ja": "承りました。"}}],
    }


def _write(path: Path, content: object) -> None:
    path.write_text(json.dumps(content, ensure_ascii=False), encoding="utf-8")
