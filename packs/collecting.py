"""Where a `collect` step finds its value, and what it asks if there is none."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from najimi.packs.details import Detail
from najimi.packs.options import MOST_OPTIONS, Option, pick
from najimi.packs.wording import Wording
from najimi.text.language import Language

_WHICH_ONE = Wording(
    en="I can take one at a time. Which shall I start with: {values}?",
    ja="1件ずつ確認いたします。{values}のうち、どれから確認しましょうか。",
)
_SAME = Wording(en="Same {name}, {value}?", ja="{name}は、ご登録の「{value}」でよろしいですか？")
_IN_JAPANESE = {
    "address": "ご住所",
    "phone": "お電話番号",
    "email": "メールアドレス",
    "name": "お名前",
}
MOST_VALUES = 5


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


def chosen(options: Sequence[Option], held: Any, said: Sequence[str], *, many: bool) -> Any:
    """The value of the option meant. `held` is one picked earlier, or the words that named it."""
    values = [option.value for option in options]
    for words in said:
        if words is held and all(
            it in values for it in (held if isinstance(held, list) else [held])
        ):
            return [held] if many and not isinstance(held, list) else held
        if picked := isinstance(words, str) and pick(words, options, many=many):
            return [it.value for it in picked] if many else picked[0].value
    return (values if many else values[0]) if len(values) == 1 else None


def which_one(values: Sequence[Any], language: Language) -> str:
    return _WHICH_ONE.render({"values": list(values[:MOST_VALUES])}, language)


def offer(slot: str, value: object, language: Language) -> str:
    name = {"en": slot.replace("_", " "), "ja": _IN_JAPANESE.get(slot, "今回")}
    return _SAME.render({"name": name, "value": value}, language)


def with_options(question: str, detail: Detail, options: Sequence[Option], again: bool) -> str:
    """A detail's own choices are listed only once an answer has missed them."""
    if options:
        lines = (f"{number}. {it.label}" for number, it in enumerate(options[:MOST_OPTIONS], 1))
        return "\n".join([question, *lines])
    choices = " / ".join(detail.choices[:MOST_OPTIONS])
    return f"{question} ({choices})" if choices and again else question
