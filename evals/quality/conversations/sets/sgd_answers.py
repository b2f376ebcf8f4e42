"""What SGD's customers answer when they are asked to confirm."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from najimi.evals.quality.conversations.desks import DeskSpec, WorkflowSpec
from najimi.evals.quality.conversations.sampling import Part, part_of
from najimi.evals.quality.conversations.sets import sgd
from najimi.evals.quality.conversations.values import Expected


@dataclass(frozen=True)
class Answer:
    id: str
    service: str
    workflow: WorkflowSpec
    confirmed: Mapping[str, str]
    """The normal form of each value that the customer is asked to agree to."""
    question: str
    text: str
    agrees: bool
    changes: Mapping[str, Expected]


def answers(data: Path, part: Part) -> list[Answer]:
    desks, dialogues = sgd.read(data)
    in_part = (it for it in dialogues if part_of(it.dialogue_id) == part)
    return [answer for dialogue in in_part for answer in _answers_in(dialogue, desks)]


def _answers_in(dialogue: sgd.Dialogue, desks: Mapping[str, DeskSpec]) -> Iterator[Answer]:
    agreed_so_far: dict[str, Expected] = {}
    # The customer speaks first, and then the two take turns.
    for number in range(2, len(dialogue.turns), 2):
        asked, said = dialogue.turns[number - 1 : number + 1]
        system = asked.frames[0]
        frame = next((it for it in said.frames if it.service == system.service), None)
        if not (system.has("CONFIRM") and frame and frame.state):
            agreed_so_far = {}
            continue
        # After a correction, the system repeats only some of the values.
        shown, informed = agreed_so_far | system.values_of("CONFIRM"), frame.values_of("INFORM")
        agreed_so_far = shown | informed
        objects = frame.has("INFORM") or frame.has("NEGATE")
        workflows = {it.name: it for it in desks[frame.service].workflows}
        workflow = workflows.get(frame.state.active_intent)
        if workflow is None or not (objects or frame.has("AFFIRM")):
            continue
        confirmed = {it.name: shown[it.name].normal for it in workflow.details if it.name in shown}
        details = tuple(replace(it, optional=it.name not in confirmed) for it in workflow.details)
        yield Answer(
            id=f"{dialogue.dialogue_id}-{number}",
            service=frame.service,
            workflow=replace(workflow, details=details, acts=True),
            confirmed=confirmed,
            question=asked.utterance,
            text=said.utterance,
            agrees=not objects,
            changes={name: it for name, it in informed.items() if it.normal != confirmed.get(name)},
        )
