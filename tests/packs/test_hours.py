from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from najimi.packs.hours import parse_hours

HOURS = parse_hours({"mon-fri": "09:00-18:00", "sat": "10:00-12:30", "closed": ["2027-01-01"]})


def in_tokyo(text):
    return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo("Asia/Tokyo"))


@pytest.mark.parametrize(
    ("at", "opens"),
    [
        ("2026-12-31 08:59", "2026-12-31 09:00"),
        ("2026-12-31 09:00", "2026-12-31 09:00"),
        ("2026-12-31 18:00", "2027-01-02 10:00"),
        ("2027-01-02 12:30", "2027-01-04 09:00"),
    ],
)
def test_the_next_opening_skips_nights_days_off_and_holidays(at, opens):
    assert HOURS.next_opening(in_tokyo(at)) == in_tokyo(opens)
    assert HOURS.is_open(in_tokyo(at)) == (at == opens)


def test_business_days_are_the_days_with_hours():
    assert HOURS.business_days_after(date(2026, 12, 31), 2) == date(2027, 1, 4)
    assert HOURS.business_days_after(date(2027, 1, 3), 1) == date(2027, 1, 4)
    assert sorted(parse_hours({"sat-mon": "00:00-24:00"}).shifts) == [0, 5, 6]


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("always", "expected days"),
        ({"closed": []}, "expected days"),
        ({"weekdays": "09:00-18:00"}, "not a day"),
        ({"mon": "18:00-09:00"}, "within one day"),
        ({"mon-fri": "09:00-18:00", "fri": "09:00-12:00"}, "fri is given twice"),
        ({"mon": "09:00-18:00", "closed": ["1 Jan"]}, "not a date"),
    ],
)
def test_a_mistake_is_named(written, cause):
    with pytest.raises(ValueError, match=cause):
        parse_hours(written)
