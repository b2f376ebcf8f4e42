"""Checks on what callers pass in. Each returns the value in the form that the stores expect."""

import re
import unicodedata
from datetime import datetime, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from dateutil import parser

from najimi.errors import InputError

LONGEST_ID = 256
LONGEST_TURN = 8_000
LONGEST_TEXT = 200_000

# No database takes these, and they come only from text that was decoded wrongly.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_JAPANESE_DATE = re.compile(r"(\d{4})年(\d\d?)月(\d\d?)日")
_ISO_WITH_ZONE = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)")
_UNLIKE_DAYS = (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001


def identifier(value: object, what: str = "customer id") -> str:
    """Ids are compared exactly, so they are never trimmed or folded."""
    if not isinstance(value, str) or not value.strip():
        raise InputError(f"The {what} must be text that is not blank.")
    if len(value) > LONGEST_ID or _UNSTORABLE.search(value):
        raise InputError(f"The {what} must be valid text of at most {LONGEST_ID} characters.")
    return value


def text(value: object, what: str, longest: int = LONGEST_TEXT) -> str:
    if not isinstance(value, str):
        raise InputError(f"The {what} must be text, not {type(value).__name__}.")
    if len(value) > longest:
        raise InputError(f"The {what} has {len(value):,} characters; the limit is {longest:,}.")
    return storable(value).strip()


def storable(value: str) -> str:
    return _UNSTORABLE.sub("\ufffd", value)


def moment(value: object, what: str) -> datetime:
    try:
        parsed = datetime.fromisoformat(value.strip()) if isinstance(value, str) else value
    except ValueError:
        parsed = None
    if not isinstance(parsed, datetime) or parsed.utcoffset() is None:
        raise InputError(
            f"{what} must be a time with its zone, such as 2026-05-01T08:00:00+09:00,"
            f" not {str(value)[:40]!r}."
        )
    if not 1900 <= parsed.year <= 9000:
        raise InputError(f"{what} must lie between the years 1900 and 9000.")
    return parsed


def optional_moment(value: object, what: str) -> datetime | None:
    return None if value is None else moment(value, what)


def zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError, TypeError):
        raise InputError(f"{name!r} is not a time zone. Use a name such as Asia/Tokyo.") from None


def typed_moment(typed: str, default_zone: tzinfo) -> datetime:
    """A time as people and spreadsheets write it. One that could be two days is refused."""
    if _ISO_WITH_ZONE.fullmatch(typed):
        return moment(typed, "The time")
    plain = _JAPANESE_DATE.sub(r"\1-\2-\3 ", unicodedata.normalize("NFKC", typed)).strip()
    year_first = bool(re.match(r"\d{4}", plain))
    try:
        # Two readings that agree on everything show that nothing was guessed.
        parsed, other = (
            parser.parse(plain[:60], default=default, dayfirst=day_first and not year_first)
            for default, day_first in zip(_UNLIKE_DAYS, (False, True), strict=True)
        )
    except (ValueError, OverflowError):
        raise InputError(f"{typed[:40]!r} is not a time. Write it as 2026-05-01 08:00.") from None
    if parsed != other:
        raise InputError(f"{typed[:40]!r} could be more than one day. Write it as 2026-05-01.")
    return moment(parsed if parsed.tzinfo else parsed.replace(tzinfo=default_zone), "The time")
