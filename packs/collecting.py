"""Where a `collect` step finds its value, and what it asks if there is none."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from najimi.packs.details import Detail
from najimi.packs.options import MOST_OPTIONS, Option
from najimi.packs.wording import Wording
from najimi.text.folding import fold
from najimi.text.language import Language

_WHICH_ONE = Wording(
    en="I can take one at a time. Which shall I start with: {values}?",
    ja="1件ずつ確認いたします。{values}のうち、どれから確認しましょうか。",
)
_SAME = Wording(en="Same {name}, {value}?", ja="{name}は、ご登録の「{value}」でよろしいですか？")
_AS_BEFORE = Wording(
    en='The same {name} as before, "{value}"?', ja="以前と同じ「{value}」でよろしいですか？"
)
_IN_JAPANESE = {
    "address": "ご住所",
    "phone": "お電話番号",
    "email": "メールアドレス",
    "name": "お名前",
}
NONE_FITS = Wording(
    en="I can't find that among these.", ja="お伺いしたものは、次の中には見当たりません。"
)
MOST_VALUES = 5


@dataclass(frozen=True)
class Choice:
    """A choice among options, with what the customer has said that may settle it."""

    name: str
    detail: Detail
    options: Sequence[Option]
    many: bool
    words: Sequence[str]
    """Those that weigh most come first."""
    settled: Mapping[str, Any]
    """The task's other details, with labels for options."""


Picked = list[Option] | Literal["none_fits", "not_said", "unsure", "unread"]
"""`unsure` is a model's failure. `unread` leaves the words to the detail's `through` tool."""


def by_label(choice: Choice) -> Picked:
    """For when there is no model: words that are part of one label, and of no other."""
    for words in choice.words:
        if len(found := [it for it in choice.options if fold(words) in fold(it.label)]) == 1:
            return found
    return "unread"


@dataclass(frozen=True)
class Heard:
    """What this turn adds to a task, besides the details that it sets."""

    words: str = ""
    """The message, less what the customer ruled out."""
    correcting: bool = False
    """They object to what was shown, so their words outweigh the details in hand."""
    several: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """Details for which they gave more than one value."""
    asked_for: str | None = None
    """The detail that the customer had been asked for."""
    profile: Mapping[str, str] = field(default_factory=dict)
    wants_it_short: bool = False
    choose: Callable[[Choice], Picked] = by_label


def which_one(values: Sequence[Any], language: Language) -> str:
    return _WHICH_ONE.render({"values": list(values[:MOST_VALUES])}, language)


def offer(slot: str, value: object, language: Language) -> str:
    name = {"en": slot.replace("_", " "), "ja": _IN_JAPANESE.get(slot, "")}
    wording = _SAME if slot in _IN_JAPANESE else _AS_BEFORE
    return wording.render({"name": name, "value": value}, language)


def with_options(question: str, detail: Detail, options: Sequence[Option], again: bool) -> str:
    """A detail's own choices are listed only once an answer has missed them."""
    if options:
        lines = (f"{number}. {it.label}" for number, it in enumerate(options[:MOST_OPTIONS], 1))
        return "\n".join([question, *lines])
    choices = " / ".join(detail.choices[:MOST_OPTIONS])
    return f"{question} ({choices})" if choices and again else question
