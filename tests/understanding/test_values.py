from datetime import date

import pytest

from najimi.nodes.small_model.option_words import pick
from najimi.packs.options import Option
from najimi.text.values import scan

WEDNESDAY = date(2026, 3, 4)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Monday next week at half past 4", ["2026-03-09", "16:30"]),
        ("the 2nd, for three people", ["2026-04-02", 3]),
        ("the 2nd of this month", ["2026-03-02"]),
        ("I made a mistake, Monday", ["2026-03-09"]),
        ("I bought it on Monday", ["2026-03-02"]),
        ("来週の金曜、午後３時半に２名", ["2026-03-13", "15:30", 2]),
        ("１２日の朝9時", ["2026-03-12", "09:00"]),
        ("quarter to 12 in the morning or 12 am", ["11:45", "00:00"]),
        ("$12.50 on the 3rd floor", [12.5]),
        ("jo+1@example.org, 090-1234-5678", ["jo+1@example.org", "090-1234-5678"]),
        ("the 31st of next month", []),
    ],
)
def test_values_are_read_in_both_languages(text, values):
    assert [it.value for it in scan(text, WEDNESDAY)] == values


@pytest.mark.parametrize(
    ("words", "many", "picked"),
    [
        ("the kettle", False, ""),
        ("the red kettle", False, "b"),
        ("the last kettle", False, "b"),
        ("2", False, "b"),
        ("9", False, ""),
        ("the lamp and the blue kettle", True, "ac"),
        ("the lamp and the kettle", True, ""),
        ("everything but the lamp", True, "ab"),
        ("everything but the sofa", True, ""),
    ],
)
def test_only_what_the_words_leave_no_doubt_about_is_picked(words, many, picked):
    options = [
        Option("a", "Kettle (blue, 2 litres)"),
        Option("b", "Kettle (red)"),
        Option("c", "Lamp"),
    ]
    assert "".join(it.value for it in pick(words, options, many=many)) == picked
