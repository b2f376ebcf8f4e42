import pytest

from najimi.nodes.reply.known_figures import KnownFigures
from najimi.text.figures import figures


@pytest.mark.parametrize(
    "spellings",
    [
        ("ORD-1001", "ord1001", "注文ＯＲＤ－１００１です"),
        ("$299", "$299.00", "299ドル", "USD 299", "two hundred and ninety-nine dollars"),
        ("$1,299", "1299 dollars"),
        ("3万円", "¥30,000", "三万円", "￥３００００", "30000 JPY"),
        ("1万2千円", "1.2万円", "12,000円"),
        ("10%", "ten percent", "１０％"),
        ("3-7 business days", "3 to 7 working days", "3〜7営業日", "three to seven business days"),
        ("between 3 and 7 days", "3日から7日", "3–7 days"),
        ("a 30-day window", "30日以内", "thirty days"),
        ("2026-05-01", "1 May 2026", "May 1st, 2026", "2026年5月1日", "2026/5/1"),
        ("May 1st", "5月1日", "the 1st of May", "五月一日"),
        ("Friday", "金曜日", "(金)"),
        ("6pm", "18:00", "午後6時"),
        ("090-1234-5678", "09012345678", "０９０ １２３４ ５６７８"),
    ],
)
def test_spellings_of_one_figure_are_equal(spellings):
    expected = figures(spellings[0])
    assert len(expected) == 1
    assert [figures(spelling) for spelling in spellings] == [expected] * len(spellings)


@pytest.mark.parametrize(
    "text",
    [
        "1. Open the app\n2) Sign in",
        "One moment, you may need one of these.",
        "May I help?",
        "もう一度、一緒に確認しましょう。十分に注意し、万一の際は一旦お戻りください。",
    ],
)
def test_markers_and_idioms_are_not_figures(text):
    assert figures(text) == set()


@pytest.mark.parametrize(
    ("evidence", "sentence", "lacking"),
    [
        ('{"id": "ORD-1001", "total": 299.0}', "ord1001 came to $299.", []),
        ("ORD-1001", "Order 1001 may be late.", []),
        ("ORD-1001", "ＯＲＤ－１００２は$1001です。", ["ＯＲＤ－１００２", "$1001"]),
        ("7 days", "It costs $7.", ["$7"]),
        ("$299", "299円を返金します。", ["299円"]),
        ("$15", "You get 15% off.", ["15%"]),
        ('{"window_days": 30}', "30日以内なら返品できます。", []),
        ("3-7 business days", "3〜7営業日かかります。", []),
        ("3-7 business days", "It takes 5 days, or 3 weeks.", ["5 days", "3 weeks"]),
        ("3 days", "It takes 3 business days.", ["3 business days"]),
        ("2026-05-01T08:00:00+09:00", "Friday, May 1st at 8am.", []),
        ("2026-05-01", "5月1日(土)に届きます。", ["土"]),
        ("2026-05-01", "It came on 1 May 2025.", ["1 May 2025"]),
        ("2026-05-01", "It comes on May 2 and costs $5.", ["May 2", "$5"]),
        ("5月1日", "It comes on 1 May 2026.", []),
        ("locker 42, 090-1234-5678", "Locker 24; call 090-1234-5679.", ["24", "090-1234-5679"]),
        ("", "Pay $5, just $5.", ["$5"]),
    ],
)
def test_unsupported_names_what_the_evidence_lacks(evidence, sentence, lacking):
    assert KnownFigures(["Hello.", evidence]).unsupported(sentence) == lacking
