import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from fakes import command

from najimi.packs.collecting import Heard
from najimi.packs.engine import AsksFor, run
from najimi.packs.pack import load_pack
from najimi.packs.tools import ToolCall, ToolContext
from najimi.stores.tasks import Position
from najimi.text.language import language_of

PACK = load_pack(None)
NOW = datetime(2026, 5, 10, 8, tzinfo=ZoneInfo("Asia/Tokyo"))


def find_details(pack, message):
    return dict(zip(["order_id"], pack.details["order_id"].values_in(message), strict=False))


@pytest.fixture
def ask(tmp_path):
    def ask(name, message, language="en", customer="u_001", now=NOW, **options):
        return run(
            PACK,
            PACK.workflows[name],
            heard=Heard(message),
            position=Position(details=find_details(PACK, message)),
            perform=lambda agreed: ToolCall(agreed.tool, agreed.arguments, None),
            language=language,
            context=ToolContext(customer, now, tmp_path / "shop", options),
        )

    return ask


@pytest.fixture
def own_table(tmp_path):
    def own_table(without=None, **cells):
        row = {"order_id": "ORD-500", "customer_id": "u_001", "course": "Knots", "amount": 9800}
        row |= {"purchased_at": "2026-05-09", "progress": 0} | cells
        row.pop(without, None)
        path = tmp_path / "my orders #1.db"
        with closing(sqlite3.connect(path)) as database, database:
            columns = ", ".join(f"{name} NUMERIC COLLATE NOCASE" for name in row)
            database.execute(f"CREATE TABLE orders ({columns})")
            marks = ", ".join("?" * len(row))
            database.execute(f"INSERT INTO orders VALUES ({marks})", list(row.values()))
        return path

    return own_table


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize(
    ("workflow", "message", "outcome", "figures"),
    [
        ("refund", "ORD-1002", "not_eligible", ["35%", "20%"]),
        ("refund", "ORD-1003", "not_eligible", ["10", "7"]),
        ("refund", "ORD-1004", "refund_under_way", ["149"]),
        ("refund", "ORD-9999", "order_not_found", []),
        ("refund", "", None, ["7", "20%", "3"]),
        ("refund_status", "ORD-1001", "refund_not_started", ["299", "3", "7"]),
        ("refund_status", "ORD-1002", "not_eligible", ["20%"]),
        ("refund_status", "ORD-1004", "refund_under_way", ["149", "3", "7"]),
        ("refund_status", "", None, ["3", "7"]),
        ("invoice", "ORD-1002", "invoice_details_given", ["INV-1002", "499"]),
        ("invoice", "", None, []),
    ],
)
def test_the_sample_orders(ask, workflow, message, outcome, figures, language):
    progress = ask(workflow, message, language=language)
    if outcome:
        assert progress.stop.outcome == outcome
        assert progress.stop.grounds
    else:
        assert progress.stop == AsksFor("order_id", progress.stop.statement, [])
    assert language_of(progress.stop.statement) == language
    assert message in progress.stop.statement
    assert all(figure in progress.stop.statement.replace(message, "") for figure in figures)


def test_a_refund_rests_on_its_calls(ask):
    progress = ask("refund", "Can I refund ORD-1001?")
    assert [call.name for call in progress.calls] == [
        "look_up_order",
        "check_refund_policy",
        "start_refund",
    ]
    assert progress.stop.grounds == (
        "bought on May 8, 2026, within 7 days",
        "progress 12% is under 20%",
    )


@pytest.mark.parametrize("workflow", [it for it in PACK.workflows if it != "ticket"])
def test_somebody_elses_order_looks_like_an_unknown_one(ask, workflow):
    theirs, unknown = ask(workflow, "ORD-2001"), ask(workflow, "ORD-9999")
    assert repr(theirs).replace("2001", "9999") == repr(unknown)
    assert ask(workflow, "ORD-2001", customer="u_002").stop.outcome != "order_not_found"


@pytest.mark.parametrize(
    "message",
    [
        "ord 1001",
        "ＯＲＤ－１００１の",
        "注文ORDー1001を",
        "order #1001",
        "注文番号は1001",
        "1001です",
    ],
)
def test_spellings_of_an_order_id(message):
    assert find_details(PACK, message) == {"order_id": "ORD-1001"}


@pytest.mark.parametrize(
    "message", ["my password 1001", "I paid 1001", "my order 2026-05-01", "the order is 299.50"]
)
def test_other_numbers_are_not_order_ids(message):
    assert find_details(PACK, message) == {}


@pytest.mark.parametrize(
    ("message", "order_id"),
    [
        ("when will it arrive?", "ORD-1001"),
        ("and ORD-1004? Yes, ord 1004", "ORD-1004"),
        ("my other order, ORD-1002", "ORD-1002"),
        ("what about my other order?", None),
        ("別の注文はどうですか", None),
    ],
)
def test_the_order_in_hand_carries_on_until_another_is_meant(assistant, model, message, order_id):
    if order_id is None:
        model.readings[message] = [command("rule_out", message, detail="order_id")]
    assistant.send("u_001", "", workflow="invoice", details={"order_id": "ORD-1001"})
    turn = assistant.send("u_001", message, workflow="refund_status")
    assert turn.details.get("order_id") == order_id


def test_two_orders_in_one_message_get_a_question(assistant):
    turn = assistant.send("u_001", "ORD-1002 and ORD-1003", workflow="refund")
    assert (turn.step["waiting_for"], turn.details) == ("order_id", {})
    assert "ORD-1002, ORD-1003" in turn.step["statement"]


@pytest.mark.parametrize(("language", "yes"), [("en", "Yes"), ("ja", "はい")])
def test_a_refund_passes_its_gate_and_its_status_then_shows_it(assistant, model, language, yes):
    model.readings[yes] = [command("confirm", yes)]
    text, order = {"en": "Hello", "ja": "こんにちは"}[language], {"order_id": "ORD-1001"}
    asked = assistant.send("u_001", text, workflow="refund", details=order)
    assert (asked.action.status, language_of(asked.reply)) == ("asked", language)
    assert all(figure in asked.reply for figure in ("299", "12%", "3", "7"))
    before = assistant.send("u_001", "", "other", workflow="refund_status", details=order)
    assert before.step["outcome"] == "refund_not_started"

    assert assistant.send("u_001", yes).action.status == "done"
    for workflow in ("refund_status", "refund"):
        after = assistant.send("u_001", "", "other", workflow=workflow, details=order)
        assert (after.step["outcome"], after.action) == ("refund_under_way", None)


def test_samples_are_dated_once_and_the_seventh_day_counts(ask):
    ask("refund", "ORD-1001")
    assert (
        ask("refund", "ORD-1001", now=NOW + timedelta(days=5, hours=15)).stop.outcome
        == "refund_started"
    )
    late = NOW + timedelta(days=5, hours=16)
    assert ask("refund", "ORD-1001", now=late).stop.outcome == "not_eligible"
    assert len(ask("refund", "ORD-1002", now=late).stop.grounds) == 2


def test_many_first_uses_at_once(ask):
    with ThreadPoolExecutor(16) as pool:
        outcomes = set(pool.map(lambda _: ask("refund", "ORD-1001").stop.outcome, range(16)))
    assert outcomes == {"refund_started"}


@pytest.mark.parametrize(
    "spelling",
    [
        *("2026-05-03", "2026/5/3 9:30", "2026年5月3日", "2026-05-03 23:59:00", 20260503),
        *("2026-05-02T20:00:00Z", "2026-05-02 20:00:00 UTC", 1777752000, 1777752000000),
    ],
)
def test_date_spellings_in_your_own_table(ask, own_table, spelling):
    progress = ask("refund", "ORD-500", orders=str(own_table(purchased_at=spelling)))
    assert progress.stop.grounds[0] == "bought on May 3, 2026, within 7 days"


@pytest.mark.parametrize(
    ("workflow", "cells", "outcome", "words"),
    [
        ("refund", {"progress": 19.9, "currency": "jpy"}, "refund_started", "¥9,800"),
        ("refund", {"progress": "20%"}, "not_eligible", "20%"),
        ("refund", {"refunded_at": "2026-05-10"}, "already_refunded", "May 10"),
        ("refund_status", {"refunded_at": "2026-05-10"}, "already_refunded", "May 10"),
        ("invoice", {"amount": "1,200.5"}, "no_invoice", "Knots, 1,200.50,"),
        ("invoice", {"customer_id": "U_001"}, "order_not_found", "ORD-500"),
    ],
)
def test_your_own_table_is_read_and_never_written(ask, own_table, workflow, cells, outcome, words):
    path = own_table(**cells)
    before = path.read_bytes()
    progress = ask(workflow, "ORD-500", orders=str(path))
    assert progress.stop.outcome == outcome
    assert words in (progress.stop.statement or progress.done[0])
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


def test_numeric_customer_ids_match_exactly(ask, own_table):
    orders = str(own_table(customer_id=7))
    assert ask("refund", "ORD-500", customer="7", orders=orders).stop.outcome == "refund_started"
    assert ask("refund", "ORD-500", customer="007", orders=orders).stop.outcome == "order_not_found"


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"without": "progress"}, "has no column progress"),
        ({"progress": None}, "nothing in the column progress"),
        ({"purchased_at": "03/04/2026"}, "cannot read '03/04/2026' as purchased_at"),
    ],
)
def test_an_unusable_table_is_explained(ask, own_table, caplog, cells, cause):
    assert ask("refund", "ORD-500", orders=str(own_table(**cells))).stop.outcome == "tool_failed"
    assert cause in caplog.text


def test_an_unusable_file_is_explained_and_never_created(ask, tmp_path, caplog):
    path = tmp_path / "orders.db"
    assert ask("refund", "ORD-500", orders=str(path)).stop.outcome == "tool_failed"
    assert f"{path}: there is no such file" in caplog.text
    assert not path.exists()
    path.write_text("order_id,customer_id\n")
    ask("refund", "ORD-500", orders=str(path))
    assert "file is not a database" in caplog.text
