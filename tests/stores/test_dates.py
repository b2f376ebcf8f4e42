from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from najimi.nodes.small_model import periods
from najimi.text import dates

TUESDAY = datetime(2026, 3, 10, 8, tzinfo=ZoneInfo("Asia/Tokyo"))  # still the 9th in UTC


def day(value):
    return value and f"{value:%Y-%m-%d}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The parcel came yesterday.", "2026-03-09"),
        ("荷物は一昨日届きました", "2026-03-08"),
        ("I ordered it three days ago", "2026-03-07"),
        ("２週間前に注文しました", "2026-02-24"),
        ("It broke last Friday", "2026-03-06"),
        ("It broke on Friday", "2026-03-06"),
        ("I will call on Monday", "2026-03-16"),
        ("先週の金曜に届いた", "2026-03-06"),
        ("来月10日が試験です", "2026-04-10"),
        ("去年の12月に買いました", "2025-12-01"),
        ("I joined last month", "2026-02-01"),
        ("I paid on 24 December", "2025-12-24"),
        ("3月9日に届きました", "2026-03-09"),
        ("My exam is in two weeks", "2026-03-24"),
        ("I swim on Fridays", None),
        ("It came on 30 February", None),
        ("It came on 01/02", None),
        ("99999999 years ago", None),
        ("You may call me Mika", None),
    ],
)
def test_event_day(text, expected):
    assert day(dates.event_day(text, TUESDAY)) == expected


@pytest.mark.parametrize(
    ("text", "starts", "ends"),
    [
        ("I moved to Kobe last week", "2026-03-02", None),
        ("先週引っ越しました", "2026-03-02", None),
        ("I have lived here since April", "2025-04-01", None),
        ("From next Monday I work nights", "2026-03-16", None),
        ("来月から大阪勤務です", "2026-04-01", None),
        ("I moved this week", None, None),
        ("My birthday is 3 May", None, None),
        ("I'm away until Friday", None, "2026-03-14"),
        ("I'm away from tomorrow until Friday", "2026-03-11", "2026-03-14"),
        ("金曜まで出張です", None, "2026-03-14"),
        ("今月いっぱい入院しています", None, "2026-04-01"),
        ("I'm abroad until the end of April", None, "2026-05-01"),
        ("I'm at a hotel for the next two weeks", None, "2026-03-25"),
        ("Call my office this week only", None, "2026-03-16"),
        ("金曜までに届けてください", None, None),
        ("I work until 6pm", None, None),
        ("I work Monday through Friday", None, None),
        ("月曜から金曜まで働いています", None, None),
        ("I have lived here for two years", None, None),
        ("I was told to stay off my feet until Friday", None, "2026-03-14"),
        ("I didn't know I had a nut allergy until yesterday", None, None),
        ("I didn't know about my allergy until Friday", None, None),
        ("昨日までナッツアレルギーだと知りませんでした", None, None),
        ("I bought a Pixel 9 for my trip next month", None, None),
        ("来月の旅行用にPixel 9を買いました", None, None),
        ("I am moving to Kobe next month", "2026-04-01", None),
    ],
)
def test_when_a_fact_starts_and_ends(text, starts, ends):
    last = periods.last_day(text, TUESDAY)
    assert (day(periods.first_day(text, TUESDAY)), day(last and last + timedelta(1))) == (
        starts,
        ends,
    )


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("We are going camping next month", "2026-04-30"),
        ("来週キャンプに行きます", "2026-03-22"),
        ("I am moving to Kobe next month", None),
        ("I start a new job next week", None),
        ("I bought a tent for next month", None),
        ("My birthday is 3 May", None),
    ],
)
def test_a_plan_ends_and_a_coming_change_does_not(text, last):
    assert day(periods.last_day_of_a_plan(text, TUESDAY)) == last
