"""A desk to test, described without regard to the pack format."""

from dataclasses import dataclass

from najimi.evals.quality.conversations.values import DetailType


@dataclass(frozen=True)
class DetailSpec:
    name: str
    description: str
    type: DetailType = "text"
    choices: tuple[str, ...] = ()
    optional: bool = False


@dataclass(frozen=True)
class WorkflowSpec:
    name: str
    description: str
    examples: tuple[str, ...] = ()
    details: tuple[DetailSpec, ...] = ()
    acts: bool = False
    """Whether it ends in an action, which the customer has to confirm."""


@dataclass(frozen=True)
class DeskSpec:
    name: str
    workflows: tuple[WorkflowSpec, ...]

    @property
    def details(self) -> dict[str, DetailSpec]:
        return {it.name: it for workflow in self.workflows for it in workflow.details}
