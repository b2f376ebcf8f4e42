"""The period in which a fact holds, read by patterns, since a small model cannot work it out.

`now` is the message's time in the customer's zone. In doubt there is no period.
"""

from datetime import date, datetime, timedelta

from najimi.text.date_mentions import UNIT, Mention, Tense, length
from najimi.text.dates import dates_in, tense_of
from najimi.text.sentences import is_negative
from najimi.text.spelling import NUMBER, WEEKDAY, narrow, pattern

_OVER = pattern(r"\b((was|were)(?! (\w+ed|told|sent|put)\b)|used to)\b|でした|いました")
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
_HAS_CHANGED = pattern(
    r"\b(bought|got|sold|gave|left|(mov|switch|chang|upgrad|start|join|adopt)ed)\b|[しっえめ]た"
)
_COMING = pattern(r"next |tomorrow|in \w+ (day|week|month)|再?来[週月年]|明後?日")
_BEGINS = pattern(r"\b(start|begin|turn|marr|retir|graduat|becom)|始ま|結婚|入[学社]|卒業|退職")
_DID_NOT = pattern(r"\b(did|had|was|were)(n['’]t| not)\b|なかった|ませんでした")
_ONE_DAY = timedelta(days=1)


def first_day(text: str, now: datetime) -> date | None:
    """When a stated fact became or becomes true, if the text says so and it is not today."""
    for mention in dates_in(text, now, tense_of(text)):
        if _is_an_end(mention):
            continue
        # "I bought it for my trip next month" dates the trip.
        dates_another_thing = mention.first_day > now.date() and _HAS_CHANGED.search(text)
        if _is_a_start(mention) or (_CHANGE.search(text) and not dates_another_thing):
            if mention.first_day <= now.date() < mention.day_after or _NOT_TEMPORARY.search(text):
                return None
            return mention.first_day
    return None


def last_day(text: str, now: datetime) -> date | None:
    """Of a temporary fact."""
    if _NOT_TEMPORARY.search(text):
        return None
    tense: Tense = "past" if _OVER.search(text) else "future"
    for mention in filter(_is_an_end, dates_in(text, now, tense)):
        # What somebody did not know until yesterday is still true.
        is_a_discovery = is_negative(text) and (
            mention.first_day <= now.date() or _DID_NOT.search(text)
        )
        return None if is_a_discovery else mention.day_after - _ONE_DAY
    plain = narrow(text).lower()
    if lasting := _LASTING_FOR.search(plain) or _LASTING_FOR_JA.search(plain):
        try:
            return now.date() + length(lasting["count"], lasting["unit"])
        except (ValueError, OverflowError):
            return None
    return None


def last_day_of_a_plan(text: str, now: datetime) -> date | None:
    """ "Camping next month" is over when that month is. A coming change is not."""
    lasts = any(it.search(text) for it in (_CHANGE, _BEGINS, _NOT_TEMPORARY))
    found = dates_in(text, now, "future")
    if lasts or tense_of(text) == "past" or len(found) != 1 or _is_a_start(found[0]):
        return None
    is_coming = _COMING.match(narrow(text).lower(), found[0].start)
    return found[0].day_after - _ONE_DAY if is_coming else None


def _is_a_start(mention: Mention) -> bool:
    return bool(_SINCE.search(mention.before)) or mention.after.startswith(("から", "以来"))


def _is_an_end(mention: Mention) -> bool:
    return bool(_UNTIL.search(mention.before) or _UNTIL_AFTER.match(mention.after))
