"""Subjects, dates, slots and what a prompt holds. The judge is scripted; all else is real."""

from datetime import UTC, date, datetime

import pytest
from fakes import insert, proposal

from najimi import ModelError
from najimi.nodes.small_model import deadlines, periods
from najimi.stores.layers import subjects
from najimi.text import dates

MONDAY = datetime(2026, 5, 4, 9, tzinfo=UTC)


def tell(desk, text, day=0, **fields):
    desk.model.verdicts.append(proposal(insert(text, **fields)))
    return desk.ask(text, day, thread=str(len(desk.model.cases)))


@pytest.mark.parametrize("first_is_a_fact", [False, True])
def test_e5_the_newer_of_two_opposite_wishes_reaches_the_prompt(desk, model, first_is_a_fact):
    wish = "Please {}leave my parcels at the side door by the garage on weekday mornings."
    old, new = wish.format(""), wish.format("do not ")
    (tell(desk, old) if first_is_a_fact else desk.ask(old, 0, "october"))
    desk.ask(new, 60, "december")
    turn = desk.ask("Where will you leave my parcels?", 61)
    assert new in model.last_prompt
    assert (old in model.last_prompt) == first_is_a_fact
    assert all(hit.text in model.last_prompt for hit in turn.recalled if hit.layer != "procedural")


def test_e6_an_allergy_is_reached_through_a_school_and_is_the_daughters(desk, model):
    tell(desk, "My daughter Hana can't eat peanuts", about="My daughter Hana", slot="needs")
    tell(desk, "Hana is at Elm School", about="Hana")
    tell(desk, "My son Leo plays the tuba", about="My son Leo")
    assert [it.about for it in desk.memory.facts("u")] == [*["daughter Hana"] * 2, "son Leo"]
    assert desk.memory.profile("u") == {}

    desk.ask("One lunch for Elm School, please.", 1)
    assert """About "daughter Hana": "My daughter Hana can't eat peanuts\"""" in model.last_prompt
    assert "tuba" not in model.last_prompt

    desk.memory.invalidate("u", desk.memory.facts("u")[1].id, desk.day(2))
    desk.ask("A dinner for Elm School, please.", 3, thread="after she left")
    assert "peanuts" not in model.last_prompt


def test_a_fact_about_another_never_replaces_the_customers_own(desk):
    desk.memory.add("u", "Kobe", "address", desk.day(-1))
    tell(desk, "My son moved from Kobe to Nara", about="My son", action="update", target=0)
    assert desk.memory.profile("u")["address"].value == "Kobe"
    assert [it.about for it in desk.memory.facts("u")] == [None, "son"]


def test_a_subject_that_nobody_named_is_refused(desk):
    assert tell(desk, "She is vegan", about="Hana").verdict().outcome == "discarded"


@pytest.mark.parametrize(
    ("short", "full", "same"),
    [
        ("Hana", "daughter Hana", True),
        ("router", "upstairs router", True),
        ("花", "娘の花", True),
        ("Hana", "Hana's teacher", False),
        ("花", "花の先生", False),
        ("Ann", "daughter Anna", False),
        ("upstairs router", "downstairs router", False),
        ("wife", "wife Sara", True),
        ("Sara", "ex wife Sara", True),
        ("Jo", "sister in law Jo", True),
        ("sister", "younger sister Jo", True),
        ("daughter", "daughter hana", True),
        ("hana", "daughter hana", True),
        ("Emi", "daughter's friend Emi", True),
        ("Hana's teacher", "daughter Hana's teacher", True),
        ("娘", "上の娘", True),
        ("ルーター", "2階のルーター", True),
        ("wife", "ex wife Sara", False),
        ("sister", "sister in law Jo", False),
        ("son", "foster son", False),
        ("landlord", "former landlord", False),
        ("mother", "wife's mother", False),
        ("wife", "mother of my wife", False),
        ("dog", "dog walker", False),
        ("母", "妻の母", False),
        ("お母さん", "夫のお母さん", False),
        ("妹", "義理の妹", False),
        ("会社", "前の会社", False),
    ],
)
def test_two_mentions_are_one_subject_only_if_one_is_short_for_the_other(short, full, same):
    assert subjects.may_be_one(short, full) == same


@pytest.mark.parametrize(
    "text",
    [
        "I live at 12 March Road",
        "i moved to 3 may street",
        "I moved to 9 June Terrace",
        "Call me on Friday only",
        "Only call on Monday",
        "電話は金曜だけにしてください",
    ],
)
def test_e7_a_name_or_a_habit_is_not_a_date(text):
    assert [
        read(text, MONDAY) for read in (dates.event_day, periods.first_day, periods.last_day)
    ] == [None] * 3


@pytest.mark.parametrize(
    ("promise", "due"),
    [
        ("We will credit you by Friday.", date(2026, 5, 8)),
        ("It takes 3-5 business days.", date(2026, 5, 11)),
        ("You'll hear within 48 hours.", date(2026, 5, 6)),
        ("It ships next week.", date(2026, 5, 17)),
        ("3営業日以内に返金いたします。", date(2026, 5, 7)),
        ("5月20日までにご連絡します。", date(2026, 5, 20)),
        ("We will refund the 1 May charge by Friday.", date(2026, 5, 8)),
        ("We will refund Saturday's charge on Thursday.", date(2026, 5, 7)),
        ("We will look into it.", None),
    ],
)
def test_a_promise_is_due_on_the_last_day_that_it_allows(promise, due):
    assert deadlines.due(promise, MONDAY) == due


def test_e8_a_verdict_that_is_retried_late_does_not_undo_what_came_after(open_memory, model):
    def judge(case):
        if case["new_message"] == "I have a Pixel":
            return proposal(insert("I have a Pixel", "devices", "Pixel"))
        owned = [it["number"] for it in case["memories"] if it["slot"] == "devices"]
        return proposal(*({"action": "delete", "quote": "sold", "target": it} for it in owned))

    memory, model.judge = open_memory(judge_retry_delay=1000), judge
    said = [
        {"role": "user", "content": text, "at": f"2026-05-0{day}T09:00Z"}
        for day, text in ((1, "I have a Pixel"), (2, "I sold the Pixel"))
    ]
    model.verdicts.append(ModelError("Busy."))
    assert [it.outcome for it in memory.ingest("u", said)] == ["failed", "discarded"]
    memory.ingest("u", said[:1])
    assert memory.profile("u") == {}
    assert [it.valid_to.day for it in memory.history("u", "devices")] == [2]


def test_e9_a_programs_slots_stay_apart_under_their_own_names(desk):
    memory = desk.memory
    memory.add("u", "4 Mill Lane", "address")
    memory.add("u", "Leeds", "city")
    held = {slot: it.value for slot, it in memory.profile("u").items()}
    assert held == {"address": "4 Mill Lane", "city": "Leeds"}
    assert [it.value for it in memory.history("u", "city")] == ["Leeds"]


def test_e9_a_city_alone_still_answers_for_the_address_and_ends_with_a_move(desk):
    desk.memory.add("u", "Leeds", "city", desk.day(-1))
    assert desk.memory.profile("u")["address"].value == "Leeds"
    tell(desk, "I moved to York", slot="address", value="York")
    assert {it.value for it in desk.memory.profile("u").values()} == {"York"}
    desk.memory.purge("u", topic="address")
    assert desk.memory.history("u", "city") == []


def test_e10_a_task_that_was_asked_about_twice_is_recalled_once(desk):
    for day in (0, 2):
        form = {"workflow": "refund_status", "details": {"order_id": "ORD-1001"}}
        said = ("u_001", "I wonder about the refund of ORD-1001.", str(day), desk.day(day))
        desk.assistant.send(*said, **form).verdict()
    assert len(desk.memory.episodes("u_001")) == 2
    turn = desk.assistant.send("u_001", "What about the refund of ORD-1001?", "new", desk.day(3))
    past = [hit for hit in turn.recalled if hit.layer in ("episodic", "transcript")]
    assert [(hit.layer, hit.at) for hit in past] == [("episodic", desk.day(2))]


def test_a_name_that_a_fact_only_borrowed_goes_with_the_message_that_gave_it(desk):
    tell(desk, "My daughter Hanako is vegan", about="My daughter Hanako")
    tell(desk, "She is vegan at school too", about="daughter Hanako")
    assert len(desk.memory.facts("u")) == 2
    desk.memory.purge("u", desk.memory.transcript("u")[0].id)
    assert "Hanako" not in str(desk.memory.export("u"))
