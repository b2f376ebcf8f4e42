"""The format of workflows/NAME.yaml, and the checks that need no customer."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Self

from pydantic import Discriminator, Field, Tag, ValidationInfo, model_validator

from najimi.packs.details import Detail
from najimi.packs.expression import Expression, ExpressionField
from najimi.packs.tools import Tool
from najimi.packs.wording import Text, Wording
from najimi.packs.yaml_file import FileModel, Location, MistakeAt, did_you_mean


class Collect(FileModel):
    collect: Text
    ask: Wording | None = None


class Call(FileModel):
    call: Text
    arguments: dict[str, ExpressionField] = Field(default_factory=dict, alias="with")
    saved_as: Text | None = Field(default=None, alias="as")

    @property
    def result_name(self) -> str:
        return self.saved_as or self.call


class Ground(Wording):
    condition: ExpressionField | None = Field(default=None, alias="if")


class End(FileModel):
    condition: ExpressionField | None = Field(default=None, alias="if")
    end: Text
    grounds: tuple[Ground, ...] = ()
    say: Wording | None = None
    brief: Wording | None = None


def _kind_of(step: object) -> str | None:
    if isinstance(step, str):
        return "Instruction"
    if isinstance(step, dict):
        # Any one of its keys marks a kind, so that a typo in another is reported as such.
        for kind in (Collect, Call, End):
            if any((field.alias or name) in step for name, field in kind.model_fields.items()):
                return kind.__name__
    return None


Step = Annotated[
    Annotated[Text, Tag("Instruction")]
    | Annotated[Collect, Tag("Collect")]
    | Annotated[Call, Tag("Call")]
    | Annotated[End, Tag("End")],
    Discriminator(
        _kind_of,
        custom_error_type="step",
        custom_error_message="a step is plain text (in quotes if it holds ': '), "
        "or has the key 'collect', 'call' or 'end'",
    ),
]


@dataclass(frozen=True)
class Surroundings:
    """What the rest of the pack offers a workflow, and the names that others have taken."""

    details: Mapping[str, Detail]
    tools: Mapping[str, Tool]
    constants: Collection[str]
    taken_names: Collection[str]


class Workflow(FileModel):
    name: Text
    version: Text
    description: Text
    examples: tuple[Text, ...] = Field(min_length=1)
    follow_ups: tuple[Text, ...] = ()
    steps: tuple[Step, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _check_against_pack(self, info: ValidationInfo) -> Self:
        pack = info.context
        if not isinstance(pack, Surroundings):
            return self
        if self.name in pack.taken_names:
            raise MistakeAt(("name",), f"another workflow is named {self.name!r}")
        known = set(pack.constants)
        for index, step in enumerate(self.steps):
            at = ("steps", index)
            for location, part in _parts_using_names(step):
                if part:
                    require_known(part.names, known, at + location, "value")
            if isinstance(step, Collect):
                require_known({step.collect}, pack.details, (*at, "collect"), "detail")
                known.add(step.collect)
            elif isinstance(step, Call):
                require_known({step.call}, pack.tools, (*at, "call"), "tool")
                try:
                    pack.tools[step.call].check_arguments(step.arguments)
                except TypeError as error:
                    raise MistakeAt((*at, "call"), f"cannot call {step.call}: {error}") from None
                known.add(step.result_name)
            elif isinstance(step, End) and not step.condition and self.steps[index + 1 :]:
                raise MistakeAt(at, "this step has no 'if', so those after it are never reached")
        return self


def require_known(names: set[str], known: Collection[str], at: Location, kind: str) -> None:
    if unknown := sorted(names.difference(known)):
        hint = did_you_mean(unknown[0], known)
        raise MistakeAt(at, f"there is no {kind} named {unknown[0]!r} here.{hint}")


def _parts_using_names(step: Step) -> Iterator[tuple[Location, Expression | Wording | None]]:
    if isinstance(step, Collect):
        yield ("ask",), step.ask
    elif isinstance(step, Call):
        for name, argument in step.arguments.items():
            yield ("with", name), argument
    elif isinstance(step, End):
        yield ("if",), step.condition
        yield ("say",), step.say
        yield ("brief",), step.brief
        for index, ground in enumerate(step.grounds):
            yield ("grounds", index), ground
            yield ("grounds", index, "if"), ground.condition
