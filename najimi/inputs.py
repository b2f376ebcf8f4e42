"""Checks on what callers pass in. Each returns the value in the form that the stores expect."""

import re
import unicodedata
from datetime import date, datetime, timedelta, tzinfo
from typing import Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from dateutil import parser

from najimi.errors import InputError

LONGEST_ID = 256
LONGEST_TURN = 8_000
LONGEST_TEXT = 1_000_000

# No database takes these, and they come only from text that was decoded wrongly.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_RESPELLINGS = (
    (r"(\d{4})年(\d\d?)月(\d\d?)日", r"\1-\2-\3 "),
    (r"\([月火水木金土日]\)", " "),
    (r"(\d)時(?:(\d\d?)分)?(?:\d\d?秒)?", r"\1h\2"),
    (r"午前\s*([\d:h]+)", r"\1 AM"),
    (r"午後\s*([\d:h]+)", r"\1 PM"),
    (r"(?:GMT|UTC)(?=[+-])", ""),  # The parser would read GMT+9 as nine hours behind.
)
_ZONES = {"JST": 9 * 3600}
_SHORT_YEAR = re.compile(r"(1[3-9]|2\d|3[01])[/.-]\d\d?[/.-]\d\d?\b")
_ISO_WITH_ZONE = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)")
_UNLIKE_DAYS = (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001

DateOrder = Literal["dmy", "mdy", "ymd"]


class AmbiguousDateError(InputError):
    pass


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
        has_zone = isinstance(parsed, datetime) and parsed.utcoffset() is not None
    except ValueError:
        has_zone = False
    if not has_zone or not isinstance(parsed, datetime):
        raise InputError(
            f"{what} must be a time with its zone, such as 2026-05-01T08:00:00+09:00,"
            f" not {str(value)[:40]!r}."
        )
    if not 1900 <= parsed.year <= 9000:
        raise InputError(f"{what} must lie between the years 1900 and 9000.")
    return parsed


def day(value: object, what: str) -> date:
    try:
        return date.fromisoformat(str(value).strip())
    except ValueError:
        raise InputError(f"{what} must be a day, such as 2027-01-15.") from None


def optional_moment(value: object, what: str) -> datetime | None:
    return None if value is None else moment(value, what)


def zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(identifier(name, "time zone"))
    except (ZoneInfoNotFoundError, ValueError, OSError, TypeError):
        raise InputError(f"{name!r} is not a time zone. Use a name such as Asia/Tokyo.") from None


def typed_expiry(typed: str, default_zone: tzinfo, order: DateOrder | None = None) -> datetime:
    """A day with no time lasts to its end."""
    has_a_time = re.search(r"\d[:：時T]|[ap]\.?m\b|\d{10}", typed[:60], re.IGNORECASE)
    return typed_moment(typed, default_zone, order) + timedelta(days=0 if has_a_time else 1)


def typed_moment(typed: str, default_zone: tzinfo, order: DateOrder | None = None) -> datetime:
    """A time as people and spreadsheets write it. One that could be two days needs an `order`."""
    if _ISO_WITH_ZONE.fullmatch(typed):
        return moment(typed, "The time")
    plain = unicodedata.normalize("NFKC", typed[:60])
    for spelling, replacement in _RESPELLINGS:
        plain = re.sub(spelling, replacement, plain).strip()
    year_first = bool(re.match(r"\d{4}", plain)) or order == "ymd"
    flips = (False, True) if order is None else (order == "dmy",) * 2

    def offset(name: str | None, seconds: int | None) -> int | None:
        if name and seconds is None and name not in _ZONES:
            raise InputError(f"The zone {name} is ambiguous. Write an offset, such as -08:00.")
        return _ZONES.get(name or "", seconds)

    try:
        # Two readings that agree on everything show that nothing was guessed.
        parsed, other = (
            parser.parse(
                plain,
                default=default,
                dayfirst=flip and not year_first,
                yearfirst=year_first,
                tzinfos=offset,
            )
            for default, flip in zip(_UNLIKE_DAYS, flips, strict=True)
        )
        differ = parsed != other or (order is None and _SHORT_YEAR.match(plain))
        parsed.utcoffset()
    except InputError:
        raise
    except (ValueError, OverflowError):
        raise InputError(f"{typed[:40]!r} is not a time. Write it as 2026-05-01 08:00.") from None
    if differ:
        raise AmbiguousDateError(
            f"{typed[:40]!r} could be more than one day. Write it as 2026-05-01."
        )
    return moment(parsed if parsed.tzinfo else parsed.replace(tzinfo=default_zone), "The time")
