"""How the customer wants replies written, going by what was recalled."""

import re
from collections.abc import Sequence

from najimi.nodes.state import State
from najimi.stores.layers.slots import find_slot
from najimi.stores.records import Hit
from najimi.text.folding import fold
from najimi.text.language import Language
from najimi.text.other_languages import other_language

LANGUAGE_NAMES: dict[Language, tuple[str, ...]] = {
    "en": ("english", "英語"),
    "ja": ("japanese", "日本語"),
}
_STYLE_WORDS = {"concise": "concise|short|brief|短|簡潔", "detailed": "detail|thorough|詳"}


def reply_language(state: State) -> Language:
    """The one that the customer asked for, or else the one that they are writing in."""
    wanted = fold(" ".join(values_of(state["recalled"], "language")))
    named = [code for code, names in LANGUAGE_NAMES.items() if any(n in wanted for n in names)]
    return named[0] if len(named) == 1 else state["language"]


def third_language(state: State) -> str | None:
    """The reply's language, if it is neither English nor Japanese."""
    if wanted := " ".join(values_of(state["recalled"], "language")):
        is_ours = any(name in fold(wanted) for it in LANGUAGE_NAMES.values() for name in it)
        return None if is_ours else wanted
    if (found := state["incoming"].get("other_language")) or state["language"] == "ja":
        return found
    # A bare "Sim" or an order number is in the language of the last whole sentence.
    said = (message.text for message in reversed(state["messages"]) if message.type == "human")
    latest = next((text for text in said if len(text.split()) > 2 or not text.isascii()), "")
    return None if latest == state["incoming"]["text"] else other_language(latest)


def wants_short_replies(state: State) -> bool:
    return reply_style(state["recalled"]) == "concise"


def reply_style(hits: Sequence[Hit]) -> str | None:
    """An operator may have written the style as "short answers" or "詳しく"."""
    wanted = fold(" ".join(values_of(hits, "reply_style")))
    return next((style for style, words in _STYLE_WORDS.items() if re.search(words, wanted)), None)


def values_of(hits: Sequence[Hit], slot: str) -> list[str]:
    held = (hit for hit in hits if hit.slot and find_slot(hit.slot).name == slot)
    return [hit.value for hit in held if hit.value and not hit.valid_to]
