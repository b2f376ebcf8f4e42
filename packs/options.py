"""The things that a tool returned for a customer to choose among."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from najimi.errors import InputError
from najimi.text.folding import fold
from najimi.text.language import Language

MOST_OPTIONS = 50


class Option(NamedTuple):
    value: Any
    label: str
    about: str = ""
    """What else the model needs in order to choose. The customer is not shown it."""

    @property
    def described(self) -> str:
        return f"{self.label}; {self.about}" if self.about else self.label


def options_of(returned: object, language: Language) -> list[Option]:
    """Each is plain text, or has a `value` and a `label`."""

    def option(item: object) -> Option:
        if not isinstance(item, Mapping):
            return Option(item, str(item))
        label = item["label"][language] if isinstance(item["label"], Mapping) else item["label"]
        return Option(item["value"], str(label), str(item.get("about") or ""))

    try:
        if not isinstance(returned, list):
            raise KeyError
        return list(map(option, returned))
    except KeyError:
        raise InputError("`among` needs a list of texts, or of a `value` and a `label`") from None


def label_of(value: Any, options: Sequence[Option]) -> Any:
    """A value that is not on the list stands for itself."""
    for option in options:
        if option.value == value:
            return option.label
    return [label_of(item, options) for item in value] if isinstance(value, list) else value


def is_listed(value: Any, options: Sequence[Option]) -> bool:
    values = [option.value for option in options]
    is_several = isinstance(value, list) and bool(value)
    return value in values or (is_several and all(item in values for item in value))


def by_numbers(numbers: Sequence[int], options: Sequence[Option]) -> list[Option]:
    """In the list's order. Nothing if any number is not on the list."""
    if not all(0 < number <= len(options) for number in numbers):
        return []
    return [options[number - 1] for number in sorted(set(numbers))]


def named_in(words: str, options: Sequence[Option]) -> list[Option]:
    """Those whose whole label is in the words. "10G" does not name "0G", nor 東京都 京都."""
    rest, found = fold(words), []
    for option in sorted(options, key=lambda it: -len(it.label)):
        whole = rf"(?<![a-z\d]){re.escape(fold(option.label))}(?![a-z\d])"
        rest, count = re.subn(whole, "\0", rest)
        found += [option] * bool(count)
    return found
