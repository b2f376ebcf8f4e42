"""Schema-Guided Dialogue: its files as published or gzipped, its desks and its opening requests."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel, Field

from najimi.errors import InputError
from najimi.evals.quality.conversations.desks import DeskSpec, DetailSpec, WorkflowSpec
from najimi.evals.quality.conversations.sampling import Part, part_of
from najimi.evals.quality.conversations.sets.files import find, read_json
from najimi.evals.quality.conversations.sets.openings import Opening, with_examples
from najimi.evals.quality.conversations.values import Expected, infer_type

TODAY = datetime(2019, 3, 1, 12, tzinfo=UTC)
"""The day on which every dialogue is set."""
NO_PREFERENCE = "dontcare"


class Act(BaseModel):
    act: str
    slot: str
    values: list[str]
    canonical_values: list[str]


class State(BaseModel):
    active_intent: str
    slot_values: dict[str, list[str]] = {}


class Frame(BaseModel):
    service: str
    actions: list[Act]
    state: State | None = None

    def has(self, act: str) -> bool:
        return any(it.act == act for it in self.actions)

    def values_of(self, act: str) -> dict[str, Expected]:
        return {
            it.slot: Expected(it.canonical_values[0], it.values[0])
            for it in self.actions
            if it.act == act and it.values and it.canonical_values[0] != NO_PREFERENCE
        }


class Utterance(BaseModel):
    utterance: str
    frames: list[Frame] = Field(min_length=1)


class Dialogue(BaseModel):
    dialogue_id: str
    turns: list[Utterance] = Field(min_length=1)


class Slot(BaseModel):
    name: str
    description: str
    is_categorical: bool
    possible_values: list[str]


class Intent(BaseModel):
    name: str
    description: str
    required_slots: list[str]
    optional_slots: dict[str, str]


class Service(BaseModel):
    service_name: str
    slots: list[Slot]
    intents: list[Intent]


def read(data: Path) -> tuple[dict[str, DeskSpec], list[Dialogue]]:
    """Each service's desk, and all the dialogues. Of a whole upstream checkout, those in dev."""
    (schema,) = find(data, "sgd/schema.json", "sgd/dev/schema.json")
    paths = find(data, str(schema.relative_to(data).with_name("dialogues_*.json*")))
    dialogues = [it for path in paths for it in read_json(path, list[Dialogue])]
    seen = defaultdict[tuple[str, str], list[str]](list)
    for dialogue in dialogues:
        if part_of(dialogue.dialogue_id) == "tune":
            for frame in _frames(dialogue):
                for name, value in (frame.values_of("INFORM") | frame.values_of("CONFIRM")).items():
                    seen[frame.service, name].append(value.normal)
    desks = {it.service_name: _desk(it, seen) for it in read_json(schema, list[Service])}
    if unknown := {it.service for each in dialogues for it in _frames(each)} - desks.keys():
        raise InputError(f"{schema} lacks the service {min(unknown)}, which a dialogue uses.")
    return desks, dialogues


def openings(data: Path, part: Part) -> list[Opening]:
    desks, dialogues = read(data)
    by_service = defaultdict[str, list[Opening]](list)
    for dialogue in dialogues:
        text, frame = dialogue.turns[0].utterance, dialogue.turns[0].frames[0]
        if frame.state:
            desk, intent = desks[frame.service], frame.state.active_intent
            opening = Opening(dialogue.dialogue_id, text, desk, intent, frame.values_of("INFORM"))
            by_service[frame.service].append(opening)
    return [
        it for name, each in by_service.items() for it in with_examples(desks[name], each, part)
    ]


def _frames(dialogue: Dialogue) -> Iterator[Frame]:
    return (frame for turn in dialogue.turns for frame in turn.frames)


def _desk(service: Service, seen: Mapping[tuple[str, str], Sequence[str]]) -> DeskSpec:
    def detail(slot: Slot, intent: Intent) -> DetailSpec:
        choices = tuple(slot.possible_values) if slot.is_categorical else ()
        kind = infer_type(choices or seen.get((service.service_name, slot.name), ()))
        optional = slot.name in intent.optional_slots
        return DetailSpec(
            slot.name, slot.description, kind, () if kind == "boolean" else choices, optional
        )

    def workflow(intent: Intent) -> WorkflowSpec:
        taken = (*intent.required_slots, *intent.optional_slots)
        details = tuple(detail(it, intent) for it in service.slots if it.name in taken)
        return WorkflowSpec(intent.name, intent.description, details=details)

    return DeskSpec(service.service_name, tuple(map(workflow, service.intents)))
