"""What a text's dates mean for a memory. `now` is the message's time in the customer's zone."""

import re
from datetime import date, datetime, time

from najimi.text.date_mentions import UNIT, Mention, Tense, length, mentions
from najimi.text.deadlines import deadlines
from najimi.text.spelling import NUMBER, WEEKDAY, narrow, pattern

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
_OVER = pattern(r"\b(was|were|used to)\b|でした|いました")
_CHANGE = pattern(
    r"\b(mov(e|ed|ing)|relocat|switch|chang|upgrad|downgrad|start(ed|ing)|began|join|became|bought"
    r"|got|sold|gave|quit|stopped|retired|adopted|cancell?ed|left)"
    r"|引っ?越|転居|転職|変え|変更|替え|換え|始め|買っ|買い|購入|売っ|売り|譲|手放|辞め|やめ|解約|なりま"
)
_SINCE = pattern(r"\b(since|from|as of|starting( on| in)?) $")
_UNTIL = pattern(r"\b(until|till|til|through) (the end of |the )?$")
_UNTIL_AFTER = pattern(r"(末|いっぱい|中)?まで(?!に)|いっぱい|だけ|限定| only\b")
_NOT_TEMPORARY = pattern(
    rf"{WEEKDAY} ?(through|to|until|till|-|~|から) ?{WEEKDAY}|\bevery\b|毎[週月日年]"
    r"|\b(not|n't|never)\b.{0,40}\buntil\b|\b(valid|expires?|contract|lease)\b"
)
_LASTING_FOR = pattern(rf"\bfor (?:the next |another )(?P<count>{NUMBER}|an?\b)? ?{UNIT}")
_LASTING_FOR_JA = pattern(rf"(?:これから|今後|今日から|あと)(?P<count>{NUMBER}){UNIT}")
_A_WEEKDAY = pattern(rf"{WEEKDAY}")
_ONLY_BEFORE, _ONLY_AFTER = pattern(r"\bonly (\w+ )?(on )?$"), pattern(r" only\b|だけ|のみ|限定")
_A_PLACE = pattern(r" (road|rd|street|st|avenue|ave|lane|drive|close|court|way|place|square)\b")
_A_NAME = re.compile(r" (?!I\b)[A-Z][a-z]+")


def event_day(text: str, now: datetime) -> date | None:
    """The first day that the text mentions. A week, month or year gives its first day."""
    found = _dates_in(text, now, _tense(text))
    return found[0].first_day if found else None


def starts(text: str, now: datetime) -> datetime | None:
    """When a stated fact became or becomes true, if the text says so and it is not today."""
    is_change = _CHANGE.search(text)
    for mention in _dates_in(text, now, _tense(text)):
        if _UNTIL.search(mention.before) or _UNTIL_AFTER.match(mention.after):
            continue
        if is_change or _SINCE.search(mention.before) or mention.after.startswith(("から", "以来")):
            if mention.first_day <= now.date() < mention.day_after or _NOT_TEMPORARY.search(text):
                return None
            return _midnight(mention.first_day, now)
    return None


def ends(text: str, now: datetime) -> datetime | None:
    """The midnight that ends a temporary fact's last day."""
    if _NOT_TEMPORARY.search(text):
        return None
    tense: Tense = "past" if _OVER.search(text) else "future"
    for mention in _dates_in(text, now, tense):
        if _UNTIL.search(mention.before) or _UNTIL_AFTER.match(mention.after):
            return _midnight(mention.day_after, now)
    plain = narrow(text).lower()
    if lasting := _LASTING_FOR.search(plain) or _LASTING_FOR_JA.search(plain):
        try:
            last_day = now.date() + length(lasting["count"], lasting["unit"])
            return _midnight(last_day + length(None, "day"), now)
        except (ValueError, OverflowError):
            return None
    return None


def due(promise: str, now: datetime) -> date | None:
    """The last day on which a promise is on time. Business days leave out weekends only."""
    firmest = max(deadlines(promise, now), default=None)
    return firmest.last_day if firmest else None


def is_about_the_past(text: str) -> bool:
    return bool(_HAPPENED_ON.search(text))


def _dates_in(text: str, now: datetime, tense: Tense) -> list[Mention]:
    """Without those that only look like one: "12 March Road" is a name, "Friday only" a habit."""
    plain = narrow(text)

    def is_a_date(it: Mention) -> bool:
        words = plain[it.start : it.end]
        goes_on = words[-1:].isalpha() and words.isascii() and _A_NAME.match(plain, it.end)
        is_limit = _ONLY_AFTER.match(it.after) or _ONLY_BEFORE.search(it.before)
        is_habit = is_limit and _A_WEEKDAY.fullmatch(words.lower())
        return not (is_habit or _A_PLACE.match(it.after) or (goes_on and not words.islower()))

    return list(filter(is_a_date, mentions(text, now.date(), tense)))


def _tense(text: str) -> Tense:
    if _FUTURE.search(text):
        return "future"
    return "past" if _PAST.search(text) else "nearest"


def _midnight(day: date, now: datetime) -> datetime:
    return datetime.combine(day, time(), now.tzinfo)
