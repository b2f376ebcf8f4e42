"""Writes a desk as a pack. Nothing else here knows the pack format."""

import json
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
        "details": {name: _declaration(it) for name, it in desk.details.items()},
    }
    (folder / "workflows").mkdir(parents=True)
    if acts:
        manifest["actions"] = {"carry_out": {"plan": "question", "confirm": "{plan}"}}
        (folder / "tools.py").write_text(_TOOLS.format(questions=dict(questions)), encoding="utf-8")
    _write(folder / "pack.yaml", manifest)
    for number, workflow in enumerate(desk.workflows):
        _write(folder / "workflows" / f"{number}.yaml", _definition(workflow))


def _declaration(detail: DetailSpec) -> dict[str, object]:
    return {
        "description": detail.description,
        "type": detail.type,
        "choices": detail.choices,
        "ask": f"{detail.description}?",
    }


def _definition(workflow: WorkflowSpec) -> dict[str, object]:
    steps: list[object] = [{"collect": it.name, "optional": it.optional} for it in workflow.details]
    if workflow.acts:
        steps.append({"call": "carry_out", "with": {it.name: it.name for it in workflow.details}})
    return {
        "name": workflow.name,
        "version": "1",
        "description": workflow.description,
        "examples": workflow.examples or [workflow.description],
        "steps": [*steps, {"end": "handled", "say": {"en": "Noted.", "ja": "承りました。"}}],
    }


def _write(path: Path, content: object) -> None:
    path.write_text(json.dumps(content, ensure_ascii=False), encoding="utf-8")
