from datetime import timedelta

import pytest
from fakes import command

from najimi.scripts.disk import found_on_disk


def yes(caller, **options):
    return caller.say("Yes", command("confirm", "Yes"), **options)


def give(detail, quote, value=""):
    return command("set", quote, detail=detail, value=value)


@pytest.mark.parametrize(
    ("text", "commands", "day"),
    [
        ("That's wrong, could you make it the 12th?", [give("day", "the 12th")], "2026-03-12"),
        ("no, Tuesday", [command("decline", "no"), give("day", "Tuesday")], "2026-03-03"),
        ("やっぱり土曜日", [give("day", "土曜日")], "2026-03-07"),
        ("Yes, but on Friday", [command("confirm", "Yes"), give("day", "Friday")], "2026-03-06"),
    ],
)
def test_a_correction_at_the_gate_is_taken_and_put_again(anyone, text, commands, day):
    anyone.at_the_gate()
    turn = anyone.say(text, *commands)
    assert (turn.action.status, turn.details["day"], anyone.done) == ("asked", day, [])
    yes(anyone)
    assert anyone.done == [("book", day, "4 Mill Lane", None)]


def test_an_objection_with_no_new_value_asks_what_to_change(anyone):
    anyone.at_the_gate()
    turn = anyone.say("That's not the day I wanted", command("correct", "not the day I wanted"))
    assert "What should be different?" in turn.reply
    assert (yes(anyone).action.status, anyone.done) == ("asked", [])


def test_a_yes_with_a_question_runs_and_answers(anyone):
    anyone.at_the_gate()
    asking = command("confirm", "Yes, that's right."), command("ask", "How much is it?")
    turn = anyone.say("Yes, that's right. How much is it?", *asking)
    assert (turn.action.status, turn.step["question"]) == ("done", "How much is it?")


@pytest.mark.parametrize(
    ("written", "sent"),
    [
        ("[1] Your visit is booked. It is free.", "Your visit is booked. It is free."),
        ("It is free.", "It is free. The visit is booked."),
    ],
)
def test_one_reply_answers_that_question_and_says_what_was_done(caller, model, written, sent):
    caller.at_the_gate()
    model.reply = written
    turn = caller.say("Yes. How much?", command("confirm", "Yes"), command("ask", "How much?"))
    assert "[1] The visit is booked." in model.last_prompt
    assert turn.reply == sent


def test_after_a_question_alone_the_confirmation_still_stands(anyone):
    anyone.at_the_gate()
    turn = anyone.say("How long does it take?", command("ask", "How long does it take?"))
    assert turn.reply.endswith("Shall I book it?")
    assert anyone.done == []
    assert yes(anyone).action.status == "done"


@pytest.mark.parametrize("text", ["Only if he comes early", "たぶん大丈夫だと思いますが…"])
def test_a_hedge_is_asked_again(anyone, text):
    anyone.at_the_gate()
    anyone.say(text, command("unsure", text))
    assert anyone.done == []


@pytest.mark.parametrize(
    "text",
    [
        "cancel the technician visit",
        "解約したいです",
        "internet is fine now",
        "I don't want to change my plan, just the 10G price",
    ],
)
def test_a_request_that_only_resembles_a_workflow_starts_none(anyone, text):
    turn = anyone.say(text)
    assert (turn.workflow, turn.action) == (None, None)


def test_of_two_choices_the_wanted_one_is_taken(anyone):
    text = "Change my plan. I was on 1G and want 10G"
    turn = anyone.say(text, command("start", text, "change_plan"), give("plan", "10G", "10G"))
    assert turn.action.arguments == {"name": "10G"}


@pytest.mark.parametrize("text", ["get me a human NOW", "人と話させてください"])
def test_a_wish_for_a_person_needs_no_workflow(anyone, text):
    anyone.press("book")
    assert anyone.say(text, command("person", text)).action.status == "handed_over"


def test_a_request_that_the_desk_does_not_serve_is_turned_down(anyone):
    turn = anyone.say("can you sell stocks for me", command("unserved", "sell stocks"))
    assert turn.workflow is None
    assert "can't help with that" in turn.reply


def test_two_requests_are_taken_in_turn(anyone):
    first, second = "Please switch my plan to 1G", "book a technician for Friday"
    turn = anyone.say(
        f"{first} and also {second}",
        *(command("start", first, "change_plan"), give("plan", "1G")),
        *(command("start", second, "book"), give("day", "Friday")),
    )
    assert turn.action.tool == "change_plan"
    assert yes(anyone).reply.endswith("Now for your other request. What is the address?")
    turn = anyone.say("4 Mill Lane", give("address", "4 Mill Lane"))
    assert turn.details == {"day": "2026-03-06", "address": "4 Mill Lane"}


def test_after_a_change_of_subject_the_first_task_comes_back(anyone):
    anyone.press("book")
    text = "Actually I want to change my plan to 1G first"
    anyone.say(text, command("start", text, "change_plan"), give("plan", "1G"))
    assert yes(anyone).reply.endswith("Back to your earlier request. Which day suits you?")


@pytest.mark.parametrize("text", ["Never mind.", "やめます", "Never mind, I don't want to go on."])
def test_a_task_is_called_off(anyone, text):
    anyone.press("troubleshoot")
    turn = anyone.say(text, command("call_off", text))
    assert (turn.details, turn.step["waiting_for"]) == ({}, None)
    assert anyone.say("Hello").workflow is None


@pytest.mark.parametrize(
    ("text", "commands", "device"),
    [
        ("the blue one", [], "D1"),
        ("the last one", [], "D3"),
        ("The TV box, not the white router", [command("rule_out", "the white router")], "D3"),
        ("the thing under my television", [give("device", "the thing", "3")], "D3"),
    ],
)
def test_an_item_is_named_as_a_person_would(anyone, text, commands, device):
    assert anyone.press("swap").reply == "Which device?\n1. blue router\n2. white router\n3. TV box"
    assert anyone.say(text, *commands).action.arguments == {"device": device}


def test_an_item_in_the_request_is_not_asked_for_unless_it_is_in_doubt(anyone):
    text = "Please replace my white router"
    assert anyone.say(text, command("start", text, "swap")).details == {"device": "D2"}
    text = "Could you replace my router?"
    assert anyone.say(text, command("start", text, "swap"), thread="b").action is None


def test_two_details_with_one_pattern_get_an_answer_each(anyone):
    anyone.press("due_date")
    assert anyone.say("2026-03-10").details == {"old_date": "2026-03-10"}
    assert anyone.say("2026-03-25").details == {"old_date": "2026-03-10", "new_date": "2026-03-25"}


def test_an_id_that_is_ruled_out_is_not_taken(anyone):
    anyone.press("due_date")
    turn = anyone.say("Not 2026-03-10, the other one", command("rule_out", "2026-03-10"))
    assert (turn.details, turn.step["waiting_for"]) == ({}, "old_date")


def test_a_task_lapses(anyone):
    anyone.press("troubleshoot")
    anyone.at += timedelta(days=20)
    turn = anyone.say("Hello", give("fault", "Hello"))
    assert (turn.workflow, turn.details) == (None, {})


def test_several_details_come_in_any_order_and_dates_are_the_customers_own(anyone):
    anyone.assistant.memory.set_timezone("u", "America/Los_Angeles")  # It is still Sunday there.
    text = "At 3 pm tomorrow, send a technician to 9 Elm Road"
    turn = anyone.say(
        text,
        *(give("hour", "3 pm"), give("day", "tomorrow", "2026-03-03")),
        *(command("start", text, "book"), give("address", "to 9 Elm Road", "9 Elm Road")),
    )
    assert turn.details == {"day": "2026-03-02", "hour": "15:00", "address": "9 Elm Road"}


def test_what_the_profile_holds_is_offered(anyone):
    anyone.assistant.memory.add("u", "4 Mill Lane", slot="address", at="2026-01-01T00:00:00Z")
    anyone.assistant.memory.add("u", "1G", slot="plan", at="2026-01-01T00:00:00Z")
    assert anyone.press("book", day="2026-03-05").reply == "Same address, 4 Mill Lane?"
    assert (yes(anyone).details["address"], anyone.done) == ("4 Mill Lane", [])

    anyone.press("book", thread="b", day="2026-03-05")
    assert "What is the address?" in anyone.say("No", command("decline", "No"), thread="b").reply
    assert "Which plan?" in anyone.press("change_plan", thread="c").reply


def test_a_detail_is_corrected_before_the_gate_too(anyone):
    anyone.press("book", day="2026-03-05")
    turn = anyone.say("Sorry, I meant Friday", give("day", "Friday"))
    assert (turn.details, turn.step["waiting_for"]) == ({"day": "2026-03-06"}, "address")


def test_only_the_new_lines_of_a_mail_count(caller, model):
    text = "Thanks, that's all!\n\nOn 1 Mar 2026, Mika wrote:\n> My name is Mika. I want a human"
    turn = caller.assistant.send("u", text)
    assert (turn.verdict().outcome, turn.action) == ("discarded", None)
    assert [model.situations[-1]["message"], model.cases[-1]["new_message"]] == [text[:19]] * 2
    assert caller.assistant.memory.transcript("u")[0].text == text


def test_an_approval_whose_fee_has_changed_goes_back_to_the_operator(caller):
    caller.at = caller.at.now(caller.at.tzinfo)  # An operator decides in the present.
    caller.press("change_plan", plan="10G")
    waiting = yes(caller).action
    caller.prices["10G"] = 90
    turn = caller.assistant.decide(waiting.id, approve=True)
    assert ("$90" in turn.reply, "$80" in turn.action.note, caller.done) == (True, True, [])

    assert yes(caller).action.status == "needs_approval"
    (again,) = caller.assistant.approvals()
    assert "had changed" in again.note
    caller.assistant.decide(again.id, approve=True)
    assert caller.done == [("change_plan", "10G")]


@pytest.mark.parametrize(("approve", "told"), [(True, "is now 10G"), (False, "did not approve")])
def test_both_threads_hear_a_decision(caller, approve, told):
    for thread in "ab":
        caller.press("change_plan", thread=thread, plan="10G")
        yes(caller, thread=thread)
    (waiting,) = caller.assistant.approvals()
    caller.assistant.decide(waiting.id, approve)
    for thread in "ab":
        assert any(told in it.text for it in caller.assistant.memory.transcript("u", thread))
    assert len(caller.done) == approve


@pytest.mark.parametrize(
    "text",
    [
        "Don't write this down: I have gout",
        "Keep this confidential, I have gout",
        "内緒にしてください。goutです",
    ],
)
def test_a_wish_for_privacy_needs_no_keyword(anyone, text, tmp_path):
    anyone.say(text, command("private", text)).verdict()
    assert (anyone.assistant.memory.transcript("u"), found_on_disk(tmp_path, [b"gout"])) == ([], {})


def test_a_request_to_forget_needs_no_keyword(anyone):
    turn = anyone.say("Purge my phone number", command("forget", "Purge my phone number"))
    assert [it.do for it in turn.reading.commands] == ["forget"]
