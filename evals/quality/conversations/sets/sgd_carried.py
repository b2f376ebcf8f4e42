"""Turns of SGD that take a value from earlier in the dialogue: "find me a hotel room there"."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from najimi.evals.quality.conversations.desks import DeskSpec
from najimi.evals.quality.conversations.sampling import Part, part_of
from najimi.evals.quality.conversations.sets import sgd


@dataclass(frozen=True)
class CarryingTurn:
    id: str
    text: str
    earlier: tuple[str, ...] = field(repr=False)
    """The customer's and the desk's messages by turns, the customer's first."""
    desk: DeskSpec = field(repr=False)
    carried: Mapping[str, Sequence[str]]
    """Every spelling of each value that the turn's own words do not give."""


def turns(data: Path, part: Part) -> list[CarryingTurn]:
    desks, dialogues = sgd.read(data)
    chosen = (it for it in dialogues if part_of(it.dialogue_id) == part)
    return [turn for dialogue in chosen for turn in _carrying(dialogue, desks)]


def _carrying(dialogue: sgd.Dialogue, desks: Mapping[str, DeskSpec]) -> Iterator[CarryingTurn]:
    """Of the customer's first turns with each further service, those that carry a value."""
    services = {frame.service for frame in dialogue.turns[0].frames}
    for number, turn in enumerate(dialogue.turns):
        for frame in turn.frames:
            if frame.service in services or not frame.state:
                continue
            services.add(frame.service)
            given = {act.slot for act in frame.actions if act.values}
            carried = {
                slot: _spellings(values, dialogue)
                for slot, values in frame.state.slot_values.items()
                if slot not in given and sgd.NO_PREFERENCE not in values
            }
            if carried:
                key = f"{dialogue.dialogue_id}-{frame.service}"
                earlier = tuple(it.utterance for it in dialogue.turns[:number])
                yield CarryingTurn(key, turn.utterance, earlier, desks[frame.service], carried)


def _spellings(values: Sequence[str], dialogue: sgd.Dialogue) -> list[str]:
    pairs = [
        pair
        for turn in dialogue.turns
        for frame in turn.frames
        for act in frame.actions
        for pair in zip(act.values, act.canonical_values, strict=False)
    ]
    normal = {canonical for spelled, canonical in pairs if spelled in values}
    return sorted({*values, *normal, *(it for it, canonical in pairs if canonical in normal)})
