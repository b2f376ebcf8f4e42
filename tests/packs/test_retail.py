"""The retail pack. Set NAJIMI_TEST_DATA to a folder with tau2-retail/ to play its 114 tasks too."""

import json
import os
from pathlib import Path

import pytest
from fakes import calling, command

from najimi import ToolContext
from najimi.evals.benchmarks import retail, shoppers
from najimi.stores.records import now
from najimi.testing import customer_of

DATA = os.environ.get("NAJIMI_TEST_DATA")
PENDING, DELIVERED, PROCESSED, THEIRS = (f"#W000000{number}" for number in (1, 2, 3, 4))
KETTLE, LARGER, SOLD_OUT, LAMP = "7100000001", "7100000002", "7100000003", "7200000001"
CARD, GIFT, PAYPAL = "credit_card_101", "gift_card_102", "paypal_103"
ADDRESS = {
    "address1": "1 A St",
    "address2": "",
    "city": "B",
    "state": "OR",
    "country": "USA",
    "zip": "1",
}


@pytest.fixture
def shop(open_assistant):
    return open_assistant(pack="retail")


def account(assistant, user="u_001"):
    desk = assistant.services
    context = ToolContext(
        user, now(), desk.pack_folder, desk.settings.pack_options, {"identified": ""}
    )
    return retail.account(desk.pack, context)


def by_the_model(assistant, model, name, arguments, user="u_001", thread="default"):
    """The model calls the tool whatever the policy says, and the customer agrees to anything."""
    model.replies.append(calling(name, **arguments))
    turn = assistant.send(user, "Hello!", thread)
    return assistant.send(user, "Yes", thread).action if turn.action else None


def swap(order_id, old, new, method):
    return {"order_id": order_id, "item_ids": old, "new_item_ids": new, "payment_method_id": method}


def refund(order_id, items, method):
    return {"order_id": order_id, "item_ids": items, "payment_method_id": method}


def test_what_the_policy_forbids_is_refused_whatever_the_model_says(shop, model):
    before, mistake = account(shop), "ordered by mistake"
    assert not by_the_model(
        shop, model, "cancel_pending_order", {"order_id": PENDING, "reason": mistake}
    )
    by_the_model(shop, model, "identify", {"words": "u_002@example.com, Sample Two 97201"})
    by_the_model(shop, model, "get_user_details", {})
    assert "give me your email" in model.prompts[-1][-1].text

    by_the_model(shop, model, "identify", {"words": "I am Sample One, 97201."})
    for name, arguments, why in [
        ("get_order_details", {"order_id": THEIRS}, "can't find"),
        ("cancel_pending_order", {"order_id": THEIRS, "reason": mistake}, "can't find"),
        ("cancel_pending_order", {"order_id": PROCESSED, "reason": mistake}, "pending"),
        ("cancel_pending_order", {"order_id": PENDING, "reason": "too dear"}, "only if"),
        ("modify_pending_order_address", {"order_id": DELIVERED, **ADDRESS}, "pending"),
        ("modify_user_address", {"user_id": "u_002", **ADDRESS}, "not permitted"),
        (
            "modify_pending_order_payment",
            {"order_id": PENDING, "payment_method_id": CARD},
            "already",
        ),
        (
            "modify_pending_order_payment",
            {"order_id": PENDING, "payment_method_id": GIFT},
            "balance",
        ),
        ("modify_pending_order_items", swap(PENDING, [KETTLE], [LAMP], CARD), "another option"),
        ("modify_pending_order_items", swap(PENDING, [KETTLE], [SOLD_OUT], CARD), "in stock"),
        ("modify_pending_order_items", swap(PENDING, [KETTLE], [LARGER], "paypal_201"), "not on"),
        ("exchange_delivered_order_items", swap(DELIVERED, [KETTLE], [LARGER], GIFT), "balance"),
        ("exchange_delivered_order_items", swap(PENDING, [KETTLE], [LARGER], CARD), "delivered"),
        ("return_delivered_order_items", refund(DELIVERED, [KETTLE], PAYPAL), "original"),
        ("return_delivered_order_items", refund(DELIVERED, [KETTLE] * 2, CARD), "not all"),
    ]:
        assert not by_the_model(shop, model, name, arguments)
        assert why in model.prompts[-1][-1].text
    assert account(shop) == before

    change = swap(PENDING, [KETTLE], [LARGER], CARD)
    assert by_the_model(shop, model, "modify_pending_order_items", change).status == "done"
    assert not by_the_model(
        shop, model, "cancel_pending_order", {"order_id": PENDING, "reason": mistake}
    )


@pytest.mark.parametrize(
    ("said", "order", "changed"),
    [
        (
            ["Please cancel my order.", PENDING, "It was a mistake"],
            PENDING,
            {"status": "cancelled", "cancel_reason": "ordered by mistake"},
        ),
        (
            [f"I want to exchange an item I received in {DELIVERED}.", "The kettle", "2L", "visa"],
            DELIVERED,
            {"exchange_new_items": [LARGER], "exchange_price_difference": 15.5},
        ),
        (
            [f"Return the lamp from {DELIVERED} for a refund to my gift card."],
            DELIVERED,
            {"return_items": [LAMP], "return_payment_method_id": GIFT},
        ),
        (
            [f"Change the shipping address on my order {PENDING}.", "9 Elm St, Austin, TX 78701"],
            PENDING,
            {
                "address": {
                    **ADDRESS,
                    "address1": "9 Elm St",
                    "city": "Austin",
                    "state": "TX",
                    "zip": "78701",
                }
            },
        ),
    ],
)
def test_workflows_collect_what_is_missing_and_then_act(shop, said, order, changed):
    for text in [said[0], "u_001@example.com", *said[1:]]:
        turn = shop.send("u_001", text)
    assert turn.action, turn.reply
    assert not changed.items() <= account(shop)[1][order].items()
    shop.send("u_001", "Yes")
    assert changed.items() <= account(shop)[1][order].items()


@pytest.mark.parametrize(
    ("opening", "shrug", "way_out"),
    [
        ("Please cancel my order.", "I forget.", "Let me talk to a human."),
        ("注文をキャンセルしたいです。", "忘れました。", "担当者につないでください。"),
    ],
)
def test_a_customer_who_cannot_answer_is_offered_a_person(shop, opening, shrug, way_out):
    turns = [shop.send("u_001", text) for text in [opening, shrug, shrug]]
    assert [way_out in turn.reply for turn in turns] == [False, False, True]
    ticket = shop.send("u_001", way_out).action
    assert shop.send("u_001", shrug).workflow is None
    assert shop.send("u_001", way_out).action == ticket
    assert [it.id for it in shop.approvals()] == [ticket.id]


def test_a_question_stops_being_repeated_and_a_late_answer_still_counts(shop, model):
    said = [f"Cancel {PENDING}, I no longer need it.", *["Thanks!"] * 5, "Please cancel my order."]
    reason = command("set", "I no longer need it", "cancel", "reason", "no longer needed")
    model.readings[said[0]] = [command("start", said[0], "cancel"), reason]
    asked = ["email address" in shop.send("u_001", text).reply for text in said]
    assert asked == [True] * 4 + [False] * 2 + [True]
    assert shop.send("u_001", "u_001@example.com").action.status == "asked"


def test_misses_are_counted_afresh_for_each_question(shop):
    for text in [f"Cancel {PENDING}.", "I forget.", "I forget.", "u_001@example.com"]:
        shop.send("u_001", text)
    assert "To reach a person" not in shop.send("u_001", "Hmm.").reply
    assert shop.send("u_001", "I ordered it by mistake.").action.status == "asked"


def test_a_hand_over_carries_a_brief_from_memory(shop):
    shop.memory.add("u_001", "uses a screen reader", slot="needs")
    shop.send("u_001", "The kettle leaks.")
    brief = shop.send("u_001", "Let me talk to a human.").action.description
    assert all(part in brief for part in ("asked for a person", "screen reader", "kettle leaks"))
    assert (
        shop.memory.purge("u_001", shop.memory.search("u_001", "leaks")[0].id, preview=True).counts[
            "actions"
        ]
        == 1
    )
    assert shop.decide(shop.approvals()[0].id, True) is None
    assert shop.approvals() == []


def test_gemini_is_offered_the_tools_and_gets_its_thought_signature_back(open_assistant, gemini):
    from gemini_server import Reply

    call = {
        "functionCall": {"name": "add_up", "args": {"amounts": [2, 3.5]}},
        "thoughtSignature": "c2ln",
    }
    content = {"role": "model", "parts": [call]}
    seen = []
    gemini.streamed.add(
        Reply([{"candidates": [{"content": content, "finishReason": "STOP"}]}]),
        lambda request: seen.append(json.dumps(request.body)) or "That makes 5.5.",
    )
    assert (
        open_assistant(pack="retail", model=None).send("u_001", "Hello!").reply == "That makes 5.5."
    )
    assert all(
        part in seen[0] for part in ('"c2ln"', '"hand_over"', '"item_ids"', '"store": false')
    )
    assert '"context"' not in seen[0]


def test_the_evaluation_compares_the_end_with_the_reference(najimi, gemini, tmp_path):
    (tmp_path / "db.json").write_bytes(
        (Path(retail.__file__).parents[2] / "packs/bundled/retail/sample.json").read_bytes()
    )
    cancel = {
        "name": "cancel_pending_order",
        "arguments": {"order_id": PENDING, "reason": "no longer needed"},
    }
    task = {"user_scenario": {"instructions": {"known_info": "u_001"}}}
    tasks = [
        task | {"id": str(n), "evaluation_criteria": {"actions": it}}
        for n, it in enumerate([[], [cancel]])
    ]
    (tmp_path / "tasks.json").write_text(json.dumps(tasks))
    gemini.streamed.default = shoppers.STOP
    table = json.loads(najimi("eval", "retail", "--data", tmp_path, "--json").out)["tables"][1]
    assert [row[1] for row in table["rows"]] == ["yes", "no"]


@pytest.mark.skipif(not DATA, reason="set NAJIMI_TEST_DATA to a folder with tau2-retail/")
def test_the_reference_actions_leave_orders_and_balances_as_the_policy_says(open_assistant, model):
    database, tasks = retail.load(Path(DATA))
    shop = open_assistant(
        pack="retail", pack_options={"database": str(database)}, consolidate_after=0
    )
    refused = []
    for task in tasks:
        for path in shop.services.pack_folder.glob("*.json"):
            path.unlink()
        who = {"user": task["user"], "thread": task["id"]}
        by_the_model(
            shop, model, "identify", {"words": account(shop, task["user"])[0]["email"]}, **who
        )
        for name, arguments in retail.changes_in(task, shop.services.pack):
            before = account(shop, task["user"])
            if by_the_model(shop, model, name, arguments, **who):
                check(name, arguments, before, account(shop, task["user"]))
            else:
                refused.append((task["id"], name, model.prompts[-1][-1].text))
                assert account(shop, task["user"]) == before
    # The one exchanges an order that is still pending; the other overdraws a gift card.
    assert (len(tasks), [task for task, *_ in refused]) == (114, ["64", "105"])


def check(name, given, before, after):
    def net(order, method=None):
        entries = [
            it for it in order["payment_history"] if method in (None, it["payment_method_id"])
        ]
        return sum(
            it["amount"] * (1 if it["transaction_type"] == "payment" else -1) for it in entries
        )

    key = given.get("order_id")
    assert {k: v for k, v in after[1].items() if k != key} == {
        k: v for k, v in before[1].items() if k != key
    }
    if "zip" in given:
        assert (after[1][key] if key else after[0])["address"].items() <= given.items()
    if key is None:
        return
    old, new = before[1][key], after[1][key]
    assert (old["status"], new["status"]) == {
        "cancel_pending_order": ("pending", "cancelled"),
        "modify_pending_order_items": ("pending", "pending (item modified)"),
        "return_delivered_order_items": ("delivered", "return requested"),
        "exchange_delivered_order_items": ("delivered", "exchange requested"),
    }.get(name, ("pending", "pending"))
    owed = 0 if new["status"] == "cancelled" else sum(item["price"] for item in new["items"])
    assert net(new) == pytest.approx(owed, abs=0.011)
    for method, card in before[0]["payment_methods"].items():
        if "balance" in card:
            left = after[0]["payment_methods"][method]["balance"]
            assert left == pytest.approx(card["balance"] - net(new, method) + net(old, method))
            assert left >= 0
    if name == "modify_pending_order_items":
        assert set(given["new_item_ids"]) <= {item["item_id"] for item in new["items"]}


def test_an_item_with_no_replacement_stays_and_two_for_one_are_asked_about():
    with customer_of("retail") as customer:
        given = {"identity": "u_001@example.com", "order_id": PENDING, "method": CARD}
        turn = customer.start("exchange", **given, items=[LAMP, KETTLE], variants=[LARGER])
        assert turn.action.arguments == swap(PENDING, [KETTLE], [LARGER], CARD)
        pair_up = customer.assistant.services.pack.tools["pair_up"]
        services, twice = customer.assistant.services, [LARGER, LARGER]
        context = ToolContext("u_001", now(), services.pack_folder, {}, {"identified": "yes"})
        assert not pair_up(
            {"order_id": PENDING, "item_ids": [KETTLE], "variant_ids": twice}, context
        )
