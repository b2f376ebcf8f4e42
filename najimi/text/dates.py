"""The day that a text speaks of, for search. `now` is the message's time in the customer's zone."""

import re
from datetime import date, datetime

from najimi.text.date_mentions import Mention, Tense, mentions
from najimi.text.spelling import WEEKDAY, narrow, pattern

_FUTURE = pattern(
    r"\b(will|going to|until|till|starting|(am|'m|are|'re) (moving|leaving|switching))\b|'ll\b"
    r"|予定|つもり|まで|(し|り|き|き始め)ます"
)
_PAST = pattern(
    r"\b(\w{3,}ed|was|were|had|did|came|got|went|bought|sent|sold|gave|since"
    r"|broke|paid|took|left|lost|made|said|saw|told|found|began|ago)\b|た"
)
_HAPPENED_ON = pattern(
    r"\b(since|ago|(bought|ordered|paid|arrived|happened|started|began|stopped|broke|born)"
    r"( \w{1,20}){0,3} on)\b|(買っ|購入し|注文し|届い|起き|壊れ)た|(買い|購入し|注文し|届き)ました"
)
_A_WEEKDAY = pattern(rf"{WEEKDAY}")
_ONLY_BEFORE, _ONLY_AFTER = pattern(r"\bonly (\w+ )?(on )?$"), pattern(r" only\b|だけ|のみ|限定")
_A_PLACE = pattern(r" (road|rd|street|st|avenue|ave|lane|drive|close|court|way|place|square)\b")
_A_NAME = re.compile(r" (?!I\b)[A-Z][a-z]+")


def event_day(text: str, now: datetime) -> date | None:
    """The first day that the text mentions. A week, month or year gives its first day."""
    found = dates_in(text, now, tense_of(text))
    return found[0].first_day if found else None


def is_about_the_past(text: str) -> bool:
    return bool(_HAPPENED_ON.search(text))


def dates_in(text: str, now: datetime, tense: Tense) -> list[Mention]:
    """Without those that only look like one: "12 March Road" is a name, "Friday only" a habit."""
    plain = narrow(text)

    def is_a_date(it: Mention) -> bool:
        words = plain[it.start : it.end]
        goes_on = words[-1:].isalpha() and words.isascii() and _A_NAME.match(plain, it.end)
        is_limit = _ONLY_AFTER.match(it.after) or _ONLY_BEFORE.search(it.before)
        is_habit = is_limit and _A_WEEKDAY.fullmatch(words.lower())
        return not (is_habit or _A_PLACE.match(it.after) or (goes_on and not words.islower()))

    return list(filter(is_a_date, mentions(text, now.date(), tense)))


def tense_of(text: str) -> Tense:
    if _FUTURE.search(text):
        return "future"
    return "past" if _PAST.search(text) else "nearest"
