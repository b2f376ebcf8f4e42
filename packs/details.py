"""A detail that workflows collect, such as an order id, and how to spot it in a message."""

import re
import unicodedata
from typing import Annotated, Self

from pydantic import PlainValidator, model_validator

from najimi.packs.wording import Text, Wording
from najimi.packs.yaml_file import FileModel, MistakeAt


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


class Detail(FileModel):
    """With no pattern, the customer's whole answer is the value, or what `through` makes of it."""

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
        return self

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
