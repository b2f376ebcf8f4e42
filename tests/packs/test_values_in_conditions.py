import json
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal

import pytest
from pydantic import BaseModel

from najimi import InputError
from najimi.packs.expression import Expression
from najimi.packs.values import from_a_tool, from_stored, to_stored

TOKYO = timezone(timedelta(hours=9))


class Terms(BaseModel):
    limit: object


@dataclass
class Loan:
    fee: object
    terms: tuple[Terms, ...]


def holds(source, **scope):
    return Expression(source).evaluate(scope)


@pytest.mark.parametrize(
    ("more", "less"),
    [
        (Decimal("250.00"), Decimal("50.00")),
        (Decimal("250.00"), 50),
        (Decimal("0.11"), 0.1),
        ("250.00", "50.00"),
        (date(2026, 10, 1), "2026-09-30"),
        (datetime(2026, 3, 2, 0, 0, tzinfo=UTC), date(2026, 3, 1)),
        (datetime(2026, 3, 1, 1, tzinfo=UTC), datetime(2026, 3, 1, 9, tzinfo=TOKYO)),
        (time(14, 30), "09:00"),
        (timedelta(days=10), timedelta(days=9)),
    ],
)
def test_values_compare_as_what_they_are_also_after_being_stored(more, less):
    loan = from_a_tool(Loan(more, (Terms(limit=less),)))
    stored = from_stored(json.loads(json.dumps(to_stored(loan))))
    assert stored == loan == {"fee": more, "terms": [{"limit": less}]}
    assert holds("a > b and not a <= b and a != b", a=stored["fee"], b=less)


@pytest.mark.parametrize(
    ("source", "value", "expected"),
    [
        ("x == 0.1", Decimal("0.10"), True),
        ("x in [5, 250]", Decimal("250.00"), True),
        ("not x", Decimal("0.00"), True),
        ("x == '14:30'", time(14, 30), True),
        ("x == '2026-03-01'", date(2026, 3, 1), True),
        ("x == '7'", "007", False),
        ("x == [0.1, 5]", [Decimal("0.10"), "5"], True),
        ("x == 404", "E404", False),
        ("x == null or x == 'free'", Decimal(3), False),
    ],
)
def test_equality(source, value, expected):
    assert holds(source, x=value) is expected


@pytest.mark.parametrize(
    ("source", "a", "b"),
    [
        ("a > b", "$250", "$50"),
        ("a > b", None, 50),
        ("a > b", True, 50),
        ("a > b", float("nan"), 50),
        ("a > b", [250], [50]),
        ("a > b", date(2026, 3, 1), 50),
        ("a == b", date(2026, 3, 1), 50),
        ("a == b", "2026-03-01T00:00", datetime(2026, 3, 1, tzinfo=UTC)),
        ("a in b", 5, "250"),
        ("a == b", "true", True),
        ("a == b", "$1,000", 1000),
        ("a in b", "3000円", [3000]),
        ("a == b", date(2026, 3, 5), "2026年3月5日"),
        ("a == b", time(9), "9:00"),
    ],
)
def test_a_comparison_that_makes_no_sense_is_an_error_that_quotes_no_value(source, a, b):
    with pytest.raises(InputError, match=r"^cannot \D+$"):
        holds(source, a=a, b=b)


@pytest.mark.parametrize(
    "source",
    [
        "from == 'Kobe' and class in ['first', 'from']",
        "not return and trip.in == in and trip.class not in [from, class]",
        "(is or for) and from != 'a class'",
    ],
)
def test_pythons_keywords_are_names_like_any_other(source):
    scope = {"from": "Kobe", "class": "first", "return": False, "in": 1, "is": 0, "for": 1}
    assert holds(source, **scope, trip={"in": 1, "class": "second"})
    assert Expression(source).names <= {*scope, "trip"}


@pytest.mark.parametrize(
    ("text", "is_true"), [("false", False), ("False", False), ("0.00", False), ("true", True)]
)
def test_a_flag_or_an_amount_given_as_text_means_what_it_says(text, is_true):
    answers = [Expression(it).holds({"x": text}) for it in ("x", "not x", "x and true")]
    assert answers == [is_true, not is_true, is_true]
