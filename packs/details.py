"""A detail that workflows collect, such as an order id, and how to spot it in a message."""

import math
import re
import unicodedata
from datetime import date, time
from typing import Annotated, Any, Literal, Self

from pydantic import PlainValidator, TypeAdapter, model_validator

from najimi.packs.options import Option, named_in
from najimi.packs.wording import Text, Wording
from najimi.packs.yaml_file import FileModel, MistakeAt
from najimi.stores.layers.slots import find_slot
from najimi.text.folding import fold
from najimi.text.values import scan


def _compile(source: object) -> re.Pattern[str]:
    if not isinstance(source, str):
        raise ValueError("expected a regular expression, in single quotes")
    try:
        # With ASCII, \b falls between an id and the Japanese that follows it with no space.
        pattern = re.compile(source, re.IGNORECASE | re.ASCII)
    except re.error as error:
        raise ValueError(f"not a regular expression: {error}") from None
    if pattern.search(""):
        raise ValueError("the pattern matches empty text")
    return pattern


Pattern = Annotated[re.Pattern[str], PlainValidator(_compile)]


Kind = Literal["text", "integer", "number", "boolean", "date", "time", "email", "phone"]

_NORMAL: dict[Kind, TypeAdapter[Any]] = {
    "integer": TypeAdapter(int),
    "number": TypeAdapter(float),
    "boolean": TypeAdapter(bool),
    "date": TypeAdapter(date),
    "time": TypeAdapter(time),
}
_CONTACTS = ("address", "phone", "email")


class Detail(FileModel):
    """With only `ask`, the customer's whole answer is the value."""

    description: Text | None = None
    type: Kind = "text"
    choices: tuple[Text, ...] = ()
    slot: Text | None = None
    """The profile's slot whose value is offered. "none" offers nothing."""
    pattern: Pattern | None = None
    through: Text | None = None
    format: Text = r"\g<0>"
    another: Pattern | None = None
    ask: Wording

    @model_validator(mode="after")
    def _check_format(self) -> Self:
        try:
            if self.pattern:
                self.pattern.sub(self.format, "")
        except (re.error, IndexError) as error:
            raise MistakeAt(("format",), f"it does not fit the pattern: {error}") from None
        for index, choice in enumerate(self.choices):
            if self.type != "text" and self.as_value(choice) is None:
                raise MistakeAt(("choices", index), f"{choice!r} is not of the type {self.type}")
        return self

    @property
    def meaning(self) -> str:
        return self.description or self.ask.en or self.ask.ja or ""

    @property
    def is_free(self) -> bool:
        """Whether any words will do, so that code cannot tell an answer from a remark."""
        return self.type == "text" and not (self.pattern or self.choices or self.through)

    def profile_slot(self, name: str) -> str | None:
        """Unless the pack says, only contact details: a wanted `plan` is not the present one."""
        if self.slot:
            return None if self.slot.lower() == "none" else find_slot(self.slot).name
        words = {*name.lower().split("_"), self.type}
        if self.through or words & {"new", "old"}:
            return None
        return next((slot for slot in reversed(_CONTACTS) if slot in words), None)

    def found_in(self, words: str, today: date) -> list[Any]:
        """Each different value that code can see in the words, in its normal form."""
        if self.pattern:
            return self.values_in(words)
        if self.type == "text":
            return [it.value for it in named_in(words, [Option(it, it) for it in self.choices])]
        kind = "number" if self.type == "integer" else self.type
        found = (self.as_value(it.value) for it in scan(words, today) if it.kind == kind)
        return list(dict.fromkeys(it for it in found if it is not None))

    def as_value(self, given: object) -> Any:
        """What a form or a model gave, as JSON in its normal form. None if it is not one."""
        if not isinstance(given, str | int | float | date | time) or not str(given).strip():
            return None
        if self.pattern:
            return found[0] if len(found := self.values_in(str(given))) == 1 else None
        value = self._normal(given)
        if not self.choices:
            return value
        allowed = {fold(str(self._normal(it))): self._normal(it) for it in self.choices}
        return allowed.get(fold(str(value)))

    def _normal(self, given: object) -> Any:
        text = str(given).strip()
        if self.type in ("email", "phone"):
            return next(
                (it.value for it in scan(text, date(2000, 1, 1)) if it.kind == self.type), None
            )
        try:
            value = _NORMAL[self.type].validate_python(text) if self.type in _NORMAL else text
        except ValueError:
            return None
        if isinstance(value, float):
            return int(value) if value.is_integer() else value if math.isfinite(value) else None
        if isinstance(value, time):
            return f"{value:%H:%M}"
        return value.isoformat() if isinstance(value, date) else value

    def values_in(self, message: str) -> list[str]:
        """Each different value, in its normal form, in the order given."""
        matches = self.pattern.finditer(_narrow(message)) if self.pattern else ()
        return list(dict.fromkeys(match.expand(self.format) for match in matches))

    def is_set_aside_by(self, message: str) -> bool:
        """Whether the customer means another one than that in hand, as in "my other order"."""
        return bool(self.another and self.another.search(_narrow(message)))

    def replaced_in(self, message: str, stand_in: str) -> str:
        """The message with each value replaced, or untouched when it holds none."""
        if self.pattern is None:
            return message
        replaced, count = self.pattern.subn(stand_in, _narrow(message))
        return replaced if count else message


def _narrow(message: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", message).split())
