"""What `understand` makes of a message."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, JsonValue

from najimi.stores.incoming import Kind

Verb = Literal[
    "start", "set", "rule_out", "correct", "confirm", "decline", "unsure",
    "another", "call_off", "ask", "person", "or_person", "unserved", Kind,
]  # fmt: skip


class Command(BaseModel):
    do: Verb
    quote: str = ""
    """The customer's words that it rests on. Empty only when a button or a form gave it."""
    workflow: str | None = None
    detail: str | None = None
    value: JsonValue = None
    """For `set`, the detail's value. For `start`, another workflow that fits as well.

    For `ask`, the question worded to stand alone, with any translation on a second line.
    """
    source: str | None = None
    """The key of the evidence that holds the value, if this message does not."""
    links: list[str] = []
    """The ids of the messages behind that evidence."""
    is_doubtful: bool = False
    """The value may be out of date, so the customer is asked about it."""
    request: int = 0
    """Which request it belongs to, when a message asks for one workflow several times."""

    @property
    def wordings(self) -> list[str]:
        """Of a question: as it stands alone, and then translated."""
        lines = [line.strip() for line in str(self.value or "").splitlines() if line.strip()]
        return lines[:2] or [self.quote]


class Reading(BaseModel):
    commands: list[Command] = []
    by: Literal["model", "code", "fallback"] = "code"
    """`code` when no model was needed, and `fallback` when the model failed."""
    refused: list[str] = []
    """What the model proposed and code refused or changed, each with the reason."""
    shortlist: dict[str, float] = {}
    """The workflows that the router offered, with their scores."""

    has_nothing_to_keep: bool = False
    """The model saw nothing for the judge, which then needs no call of its own."""

    def all(self, *verbs: Verb) -> list[Command]:
        return [command for command in self.commands if command.do in verbs]

    @property
    def questions(self) -> list[str]:
        """What the customer asks, in their language, each worded to stand alone."""
        return [wording for asked in self.all("ask") for wording in asked.wordings[:1]]

    def sets_for(self, workflow: str | None, request: int = 0) -> list[Command]:
        return [it for it in self.all("set") if (it.workflow, it.request) == (workflow, request)]

    def details_for(self, workflow: str | None) -> dict[str, JsonValue]:
        return {str(it.detail): it.value for it in self.sets_for(workflow)}


def wanted_words(message: str, commands: Sequence[Command]) -> str:
    """The message without what it rules out."""
    for command in commands:
        if command.do == "rule_out" and command.quote:
            message = message.replace(command.quote, " ", 1)
    return message
