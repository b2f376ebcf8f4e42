"""The format of workflows/NAME.yaml, and the checks that need no customer."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Self

from pydantic import Discriminator, Field, Tag, ValidationInfo, model_validator

from najimi.packs.details import Detail
from najimi.packs.expression import Expression, ExpressionField
from najimi.packs.tools import Tool
from najimi.packs.wording import Text, Wording
from najimi.packs.yaml_file import FileModel, Location, MistakeAt, did_you_mean
from najimi.stores.queues.actions import Priority
from najimi.text.language import Language

GATED = "gated"
"""The key under which a kept definition lists its actions."""


class Conditional(FileModel):
    condition: ExpressionField | None = Field(default=None, alias="if")


class Tell(Conditional):
    tell: Text


class Collect(Conditional):
    collect: Text
    ask: Wording | None = None
    brief: Wording | None = None
    optional: bool = False
    among: ExpressionField | None = None
    many: bool = False
    arguments: dict[str, ExpressionField] = Field(default_factory=dict, alias="with")

    @property
    def result_name(self) -> str:
        return self.collect


class AskAgain(Conditional):
    ask_again: Text
    """A detail that an earlier step collected. The task keeps its other details."""
    say: Wording
    """Why the value will not do."""


class Ground(Wording):
    condition: ExpressionField | None = Field(default=None, alias="if")


class Call(Conditional):
    call: Text
    arguments: dict[str, ExpressionField] = Field(default_factory=dict, alias="with")
    saved_as: Text | None = Field(default=None, alias="as")
    meanwhile: Text | None = None
    """The outcome to log while an action waits at its gate, since the customer may never answer."""
    grounds: tuple[Ground, ...] = ()

    @property
    def result_name(self) -> str:
        return self.saved_as or self.call


class HandOver(Conditional):
    hand_over: Text
    """The reason, for the brief."""
    priority: Priority = "normal"
    via: Text | None = None
    say: Wording = Wording(
        en="I am passing this to a colleague, with what you have told me.",
        ja="これまでの内容とあわせて、担当者に引き継ぎます。",
    )


class End(Conditional):
    end: Text
    grounds: tuple[Ground, ...] = ()
    say: Wording | None = None
    brief: Wording | None = None


def _kind_of(step: object) -> str | None:
    if isinstance(step, str):
        return "Instruction"
    if isinstance(step, dict):
        # The kind that has most of its keys, so that a typo in another is reported as such.
        shared = {
            kind.__name__: sum((it.alias or name) in step for name, it in kind.model_fields.items())
            + (next(iter(kind.__annotations__)) in step)
            for kind in (End, Collect, Call, HandOver, Tell, AskAgain)
        }
        if any(shared.values()):
            return max(shared, key=shared.__getitem__)
    return None


Step = Annotated[
    Annotated[Text, Tag("Instruction")]
    | Annotated[Collect, Tag("Collect")]
    | Annotated[AskAgain, Tag("AskAgain")]
    | Annotated[Call, Tag("Call")]
    | Annotated[Tell, Tag("Tell")]
    | Annotated[HandOver, Tag("HandOver")]
    | Annotated[End, Tag("End")],
    Discriminator(
        _kind_of,
        custom_error_type="step",
        custom_error_message="a step is plain text (in quotes if it holds ': '), "
        "or has the key 'collect', 'ask_again', 'call', 'tell', 'hand_over' or 'end'",
    ),
]


@dataclass(frozen=True)
class Surroundings:
    """What the rest of the pack offers a workflow, and the names that others have taken."""

    details: Mapping[str, Detail]
    tools: Mapping[str, Tool]
    constants: Collection[str]
    taken_names: Collection[str]
    actions: Collection[str]


class Workflow(FileModel):
    name: Text
    version: Text
    description: Text
    title: Wording | None = None
    """How to name it to a customer who has to choose."""
    examples: tuple[Text, ...] = Field(min_length=1)
    follow_ups: tuple[Text, ...] = ()
    steps: tuple[Step, ...] = Field(min_length=1)

    _definition: dict[str, Any]
    _gated: tuple[str, ...] = ()

    @property
    def hands_over(self) -> bool:
        """Whether being chosen is enough to open a ticket."""
        return isinstance(first := self.steps[0], HandOver) and not first.condition

    @property
    def collects(self) -> dict[str, Collect]:
        return {step.collect: step for step in self.steps if isinstance(step, Collect)}

    @property
    def calls(self) -> set[str]:
        return {step.call for step in self.steps if isinstance(step, Call)}

    def named(self, language: Language) -> str:
        return self.title.render({}, language) if self.title else self.description

    @property
    def definition(self) -> dict[str, Any]:
        """For a task to keep: as it was written, less the examples, and which calls are gated."""
        brief = {"examples": [self.description], "follow_ups": []}
        return {**self._definition, **brief, GATED: list(self._gated)}

    @model_validator(mode="wrap")
    @classmethod
    def _keep_definition(cls, given: Any, validate: Callable[[Any], Self]) -> Self:
        workflow = validate(given)
        workflow._definition = given
        return workflow

    @model_validator(mode="after")
    def _check_against_pack(self, info: ValidationInfo) -> Self:
        pack = info.context
        if not isinstance(pack, Surroundings):
            return self
        if self.name in pack.taken_names:
            raise MistakeAt(("name",), f"another workflow is named {self.name!r}")
        if self.title and self.title.names:
            raise MistakeAt(("title",), "a title cannot hold a {value}")
        self._gated = tuple(sorted(self.calls.intersection(pack.actions)))
        known, open_to_change = set(pack.constants), set[str]()
        for index, step in enumerate(self.steps):
            at = ("steps", index)
            for location, part in _parts_using_names(step):
                if part:
                    require_known(part.names, known, at + location, "value")
            if isinstance(step, Collect):
                require_known({step.collect}, pack.details, (*at, "collect"), "detail")
                if step.many and not step.among:
                    raise MistakeAt((*at, "many"), "it needs 'among', to say what there is to pick")
                if through := pack.details[step.collect].through:
                    require_call(pack.tools, through, ["words", *step.arguments], (*at, "collect"))
                open_to_change.add(step.collect)
            elif isinstance(step, AskAgain):
                if step.ask_again not in open_to_change:
                    cause = "it needs a 'collect' of that detail before it, with no action between"
                    raise MistakeAt((*at, "ask_again"), cause)
            elif isinstance(step, Call):
                require_call(pack.tools, step.call, step.arguments, (*at, "call"))
                if step.call in pack.actions and not step.condition:
                    open_to_change.clear()
            elif isinstance(step, HandOver) and step.via:
                require_call(pack.tools, step.via, ["brief"], (*at, "via"))
                if step.via in pack.actions:
                    raise MistakeAt((*at, "via"), "an action needs its gate: use a 'call' step")
            if isinstance(step, Collect | Call):
                known.add(step.result_name)
            stops = isinstance(step, End | HandOver | AskAgain) and not step.condition
            if stops and self.steps[index + 1 :]:
                raise MistakeAt(at, "this step has no 'if', so those after it are never reached")
        return self


def require_call(tools: Mapping[str, Tool], name: str, given: Iterable[str], at: Location) -> None:
    require_known({name}, tools, at, "tool")
    try:
        tools[name].check_arguments(given)
    except TypeError as error:
        raise MistakeAt(at, f"cannot call {name}: {error}") from None


def require_known(names: set[str], known: Collection[str], at: Location, kind: str) -> None:
    if unknown := sorted(names.difference(known)):
        hint = did_you_mean(unknown[0], known)
        raise MistakeAt(at, f"there is no {kind} named {unknown[0]!r} here.{hint}")


def _parts_using_names(step: Step) -> Iterator[tuple[Location, Expression | Wording | None]]:
    if isinstance(step, Conditional):
        yield ("if",), step.condition
    if isinstance(step, Collect):
        yield ("ask",), step.ask
        yield ("brief",), step.brief
        yield ("among",), step.among
    if isinstance(step, Collect | Call):
        for name, argument in step.arguments.items():
            yield ("with", name), argument
    if isinstance(step, End | HandOver | AskAgain):
        yield ("say",), step.say
    if isinstance(step, End):
        yield ("brief",), step.brief
    if isinstance(step, Call | End):
        for index, ground in enumerate(step.grounds):
            yield ("grounds", index), ground
            yield ("grounds", index, "if"), ground.condition
