from datetime import UTC, datetime

import pytest

from najimi.nodes.small_model import deadlines

TUESDAY = datetime(2026, 3, 3, 10, tzinfo=UTC)
DUE = {
    "03-03": ["by end of day", "by EOD", "in 30 minutes", "本日中に", "30分以内に"],
    "03-04": ["within 24 hrs", "within 24h", "next business day", "by EOD tomorrow", "翌営業日に"],
    "03-05": ["2営業日後に", "翌々営業日に"],
    "03-06": ["by Fri", "by end of day Friday", "by 5pm on Friday", "3/6(金)までに"],
    "03-08": ["by the end of the week", "今週末までに"],
    "03-10": ["３/１０までに", "in 3-5 business days"],
    "03-15": ["by the 15th", "on the 15th at noon", "by March 15, 2026", "15日までに"],
    "03-18": ["15日以内に", "15日で"],
    "03-25": ["by 25.03.2026", "by 3/25/2026"],
    "03-31": ["by the end of the month", "月末までに", "3月末までに"],
    "04-02": ["by the 2nd", "2日までに"],
    "04-15": ["by the 15th of next month", "by the 15th of April", "来月15日までに", "翌月15日に"],
    "04-30": ["by the end of next month", "by the end of the month of April", "翌月末までに"],
    None: [
        "on the 2nd attempt",
        "by 3/10",
        "by 04.05.2026",
        "by 30 February",
        "in 2 homes",
        "2/30までに",
    ],
}


def due(promise):
    return (day := deadlines.due(promise, TUESDAY)) and f"{day:%m-%d}"


@pytest.mark.parametrize(("when", "day"), [(it, day) for day, all_ in DUE.items() for it in all_])
def test_a_deadline_is_read(when, day):
    assert due(f"We will refund you {when}." if when.isascii() else f"{when}返金します。") == day


@pytest.mark.parametrize(
    ("promise", "day"),
    [
        ("As you cancelled within 14 days, we will refund you by Friday.", "03-06"),
        ("As you cancelled within 14 days we will refund you tomorrow.", "03-04"),
        ("You cancelled within 14 days, so we'll refund you within 2 days.", "03-05"),
        ("We will ship by Friday, with free returns within 30 days.", "03-06"),
        ("If you can return it by Friday, we will refund you.", None),
        ("As promised, we will send it as a credit within 2 days.", "03-05"),
        ("Your order shipped and arrives within 2 days.", "03-05"),
        ("I'll send the label today and your refund will follow within 10 days.", "03-13"),
        ("購入から30日以内ですので、金曜日までに交換品を発送します。", "03-06"),
        ("14日以内にご解約いただいたため、明日返金します。", "03-04"),
        ("14日以内でしたら明日返金します。", "03-04"),
        ("購入から30日以内ですので、交換します。", None),
        ("2日ほどかかりますので、お待ちください。", "03-05"),
        ("届きましたら2日以内に返金いたします。", "03-05"),
    ],
)
def test_a_reason_or_a_condition_sets_no_deadline(promise, day):
    assert due(promise) == day
