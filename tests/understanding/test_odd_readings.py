"""Readings that are valid, and that a tidy conversation would not produce."""

from datetime import timedelta

import pytest
from fakes import calling, command

from najimi.scripts.disk import found_on_disk

YES = command("confirm", "Yes")


def test_a_late_correction_takes_an_action_back_from_the_operator(caller):
    caller.press("change_plan", plan="10G")
    caller.say("Yes", YES)
    caller.say("Thanks")
    turn = caller.say("Make it 1G", command("set", "1G", detail="plan"))
    assert (turn.action.arguments, caller.assistant.approvals()) == ({"name": "1G"}, [])


def test_calling_off_one_thing_leaves_another(caller):
    caller.press("change_plan", plan="10G")
    caller.say("Yes", YES)
    caller.say("Cancel the visit", command("call_off", "Cancel the visit", "book"))
    assert len(caller.assistant.approvals()) == 1


def test_a_yes_that_repeats_the_request_runs_it_once(caller):
    caller.at_the_gate()
    turn = caller.say("Yes, book it", YES, command("start", "book it", "book"))
    assert (turn.reply, len(caller.done)) == ("The visit is booked.", 1)


def test_so_does_one_that_names_a_tool_which_the_model_called(open_assistant, library, model):
    with (library / "pack.yaml").open("a") as manifest:
        manifest.write("offer: [waive_fee]\n")
    assistant = open_assistant(pack=library)
    model.replies.append(calling("waive_fee", loan_id="LN-100", fee=3))
    assistant.send("u_001", "Hello!")
    model.readings["Yes, do"] = [YES, command("start", "do", "waive_fee")]
    assert assistant.send("u_001", "Yes, do").action.status == "done"


def test_a_wish_for_a_person_waits_for_nothing(caller):
    caller.at_the_gate()
    turn = caller.say("Wrong. A human!", command("correct", "Wrong"), command("person", "A human"))
    assert (turn.action.status, "?" in turn.reply) == ("handed_over", False)


def test_a_private_request_is_not_kept_with_its_task(caller, data_dir):
    text = "Keep this quiet: I have lupus, so send somebody"
    caller.say(text, command("private", "a misquotation"), command("start", "send", "book"))
    assert caller.press(day="2026-03-05", address="4 Mill Lane").action.status == "asked"
    assert found_on_disk(data_dir, [b"lupus"]) == {}


def test_off_the_record_is_heard_beside_another_request(caller):
    caller.say(
        "Forget it. Go dark", command("forget_last", "Forget it"), command("off_record", "Go")
    )
    caller.say("I am bankrupt")
    assert caller.assistant.memory.transcript("u") == []


def test_forgetting_a_message_reaches_the_detail_taken_from_it(caller, data_dir):
    caller.press("book")
    caller.say("Come to 77 Secret Road please", command("set", "77 Secret Road", detail="address"))
    caller.say("Forget that", command("forget_last", "Forget that"))
    assert found_on_disk(data_dir, [b"Secret Road"]) == {}


def test_two_presses_at_one_time_are_two_messages(caller):
    caller.assistant.send("u", "", at=caller.at, workflow="book")
    turn = caller.assistant.send("u", "", at=caller.at, details={"day": "2026-03-05"})
    assert turn.details == {"day": "2026-03-05"}


@pytest.mark.parametrize(("words", "order"), [("my last order", "#W0000003"), ("that thing", None)])
def test_words_never_stand_in_for_an_id(open_assistant, model, words, order):
    shop = open_assistant(pack="retail")
    shop.send("u_001", "", workflow="order_status", details={"identity": "u_001@example.com"})
    model.readings[words] = [command("set", words, detail="order_id", value=words)]
    assert shop.send("u_001", words).details.get("order_id") == order


@pytest.mark.parametrize("quote", ["the day after March 5", ""])
def test_a_yes_with_a_change_that_code_cannot_read_runs_nothing(caller, quote):
    caller.at_the_gate()
    change = command("set", quote, detail="day", value="2026-03-06")
    caller.say("Yes, but the day after March 5", YES, change)
    assert caller.done == []


def test_a_yes_that_was_written_before_the_question_confirms_nothing(caller):
    caller.at_the_gate()
    caller.at += timedelta(minutes=5)
    caller.say("Make it Friday", command("set", "Friday", detail="day"))
    caller.at -= timedelta(minutes=4)
    caller.say("Yes", YES)
    assert caller.done == []


@pytest.mark.parametrize("narrower", [True, False])
def test_everything_is_erased_only_on_a_whole_and_timely_yes(caller, narrower):
    fact = caller.assistant.memory.add("u", "keeps bees")
    caller.say("Forget everything", command("forget_all", "Forget everything"))
    if narrower:
        caller.say("Yes, only my phone", YES, command("forget", "only my phone"))
    else:
        caller.at += timedelta(days=20)
        caller.say("Yes", YES)
    assert [it.id for it in caller.assistant.memory.facts("u")] == [fact.id]


@pytest.mark.parametrize("booked_since", [True, False])
def test_an_action_with_an_operator_can_be_called_off_from_another_task(caller, booked_since):
    caller.press("change_plan", plan="10G")
    caller.say("Yes", YES)
    caller.at_the_gate()
    if booked_since:
        caller.say("Yes", YES)
    both = (command("call_off", "both", name) for name in ("book", "change_plan"))
    caller.say("Cancel both", *both)
    assert caller.assistant.approvals() == []


def test_correcting_a_parked_task_takes_its_action_back_from_the_operator(caller):
    caller.press("change_plan", plan="10G")
    caller.say("Yes", YES)
    caller.press("book")
    turn = caller.say("Make it 1G", command("set", "1G", "change_plan", "plan", "1G"))
    assert (turn.action.arguments, caller.assistant.approvals()) == ({"name": "1G"}, [])


def test_a_detail_that_was_given_in_private_stays_out_of_the_brief(caller):
    caller.press("book")
    said = (command("private", "Don't save this"), command("set", "Rosewood", detail="address"))
    caller.say("Don't save this: Rosewood", *said)
    assert "Rosewood" not in caller.say("Help", command("person", "Help")).action.description
