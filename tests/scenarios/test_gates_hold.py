"""Gates hold whatever becomes of the pack or its tools."""

import asyncio
import json
import threading
from datetime import date
from decimal import Decimal

import pytest
from fakes import calling

from najimi import InputError
from najimi.concurrency import THREADS
from najimi.packs.pack import load_pack
from najimi.testing import Customer, Unasked

TOOLS = """
from datetime import date
from decimal import Decimal

RUNS = []
LOAN = {"fee": Decimal("250.00"), "limit": Decimal("50.00"), "due": date(2026, 3, 1)}
before_finding = before_waiving = lambda: None

def find_loan():
    before_finding()
    return LOAN

def waive(fee, limit):
    before_waiving()
    RUNS.append(fee)
    return fee

def note(due, fee: str, rounded: float):
    RUNS.append((due, fee, rounded))

def book(**trip):
    RUNS.append(trip)
"""
MANIFEST = """
details:
  why: {ask: "Why?"}
  from: {ask: "From where?"}
  class: {choices: [first, second], ask: "Which class?"}
actions:
  note:
  book: {confirm: "From {from}, in {class} class?", approval_if: class == 'first'}
"""
GATE = """\
  waive:
    confirm: Waive ${fee}?
    approval_if: fee > limit
    done: {en: Waived., ja: 免除しました。}
"""
FIND = "{call: find_loan, as: loan}"
WAIVE = "{call: waive, with: {fee: loan.fee, limit: loan.limit}}"


def write_workflow(pack, name, *steps, example=None):
    (pack / "workflows" / f"{name}.yaml").write_text(
        f"{{name: {name}, version: 1, description: {name}, examples: [{example or name}],"
        f" steps: [{', '.join(steps)}]}}"
    )


@pytest.fixture
def pack(tmp_path):
    (folder := tmp_path / "desk").joinpath("workflows").mkdir(parents=True)
    (folder / "tools.py").write_text(TOOLS)
    (folder / "pack.yaml").write_text(MANIFEST + GATE, encoding="utf-8")
    write_workflow(folder, "waiver", "{collect: why}", FIND, WAIVE)
    write_workflow(folder, "hours", "{end: told, say: At nine.}")
    return folder


@pytest.fixture
def restart(pack, open_assistant):
    """Gives the same customer, at an assistant that has read the pack afresh."""
    earlier = []

    def customer(**settings):
        for each in earlier[-1:]:
            each.assistant.close()
        earlier.append(Customer(open_assistant(pack=pack, **settings), "u"))
        earlier[-1]._sent = 100 * len(earlier)
        return earlier[-1]

    return customer


@pytest.fixture
def hang():
    over = threading.Event()
    yield over.wait
    over.set()


def module(assistant):
    return assistant.services.pack.tools["find_loan"]._source.__globals__


def test_an_amount_above_the_limit_waits_for_an_operator(restart):
    customer = restart()
    assert customer.start("waiver", why="ill").reply == "Waive $250.00?"
    assert customer.confirm().action.status == "needs_approval"
    customer = restart()
    assert customer.decide(approve=True).reply == "Waived."
    assert module(customer.assistant)["RUNS"] == [Decimal("250.00")]


@pytest.mark.parametrize(
    ("day", "yes", "ending"),
    [
        ("01", "Yes", "must approve this. Nothing has changed yet."),
        ("02", "Yes", "away at the moment, and is back on January 4, 2027 at 9:00 (JST)."),
        ("02", "はい、お願いします", "担当者の対応は2027年1月4日 9:00（JST）からとなります。"),
    ],
)
def test_one_who_waits_for_an_operator_hears_when_the_desk_opens(pack, restart, day, yes, ending):
    (pack / "pack.yaml").write_text(f'{MANIFEST}{GATE}hours: {{mon-fri: "09:00-18:00"}}', "utf-8")
    customer = restart(timezone="Asia/Tokyo")
    customer.at = f"2027-01-{day}T12:00+09:00"
    assert customer.start("waiver", why="ill").reply == "Waive $250.00?"
    for _ in range(2):
        assert customer._send(yes, "confirm").reply.endswith(ending)
    assert "JST" not in customer.decide(approve=False).reply


def test_so_does_one_whose_action_has_no_known_result(pack, restart):
    (pack / "pack.yaml").write_text(f'{MANIFEST}{GATE}hours: {{mon-fri: "09:00-18:00"}}', "utf-8")
    write_workflow(pack, "small", "{call: waive, with: {fee: 1, limit: 2}}")
    customer = restart(timezone="Asia/Tokyo")
    customer.at = "2027-01-02T12:00+09:00"
    module(customer.assistant)["before_waiving"] = lambda: 1 / 0
    customer.start("small")
    assert "don't repeat it. Our team is away" in customer.confirm().reply


def test_a_models_own_call_keeps_its_types(pack, open_assistant, model):
    typed = TOOLS.replace("waive(fee, limit)", "waive(fee: Decimal, limit: Decimal)")
    (pack / "tools.py").write_text(typed)
    (pack / "pack.yaml").write_text(f"{MANIFEST}{GATE}offer: [waive]", encoding="utf-8")
    model.replies.append(calling("waive", fee="250.00", limit=50))
    assistant = open_assistant(pack=pack)
    assistant.send("u", "Hello!")
    assistant.decide(assistant.send("u", "Yes").action.id, approve=True)
    assert module(assistant)["RUNS"] == [Decimal("250.00")]


@pytest.mark.conformance
def test_types_outlast_an_earlier_action_and_a_restart(pack, restart):
    noting = "{call: note, if: waive > 99, with: {due: loan.due, fee: waive, rounded: waive}}"
    write_workflow(pack, "waiver", FIND, WAIVE, "{collect: why}", noting)
    (customer := restart()).start("waiver")
    customer.confirm()
    customer.decide(approve=True)
    restart().give(why="ill")
    (customer := restart()).confirm()
    assert module(customer.assistant)["RUNS"] == [(date(2026, 3, 1), "250.00", 250.0)]


def test_a_comparison_that_makes_no_sense_stops_the_action(restart, caplog):
    customer = restart()
    module(customer.assistant)["LOAN"]["limit"] = "fifty"
    assert customer.start("waiver", why="ill").step["outcome"] == "tool_failed"
    customer.confirm()
    assert module(customer.assistant)["RUNS"] == []
    assert "cannot compare a number with text" in caplog.text


def test_details_may_be_named_like_pythons_keywords(pack, restart):
    booking = "{call: book, with: {from: from, class: class}}"
    write_workflow(pack, "trip", "{collect: from}", "{collect: class}", booking)
    customer, trip = restart(), {"from": "Kobe", "class": "first"}
    assert customer.start("trip", **trip).reply == "From Kobe, in first class?"
    customer.confirm()
    customer.decide(approve=True)
    assert module(customer.assistant)["RUNS"] == [trip]


@pytest.mark.parametrize("keeps_the_workflow", [False, True])
@pytest.mark.parametrize("stage", ["collecting", "asked", "with an operator"])
def test_a_task_lapses_if_its_gate_is_deleted(pack, restart, stage, keeps_the_workflow):
    (customer := restart()).start("waiver", **({} if stage == "collecting" else {"why": "ill"}))
    if stage == "with an operator":
        customer.confirm()
    (pack / "pack.yaml").write_text(MANIFEST)
    if not keeps_the_workflow:
        (pack / "workflows" / "waiver.yaml").unlink()
    customer = restart()
    if stage == "with an operator":
        assert "could not be done" in customer.decide(approve=True).reply
    else:
        assert "no longer" in customer.give(why="away").reply
    assert module(customer.assistant)["RUNS"] == []


@pytest.mark.parametrize(("details", "answer"), [({}, "I was ill"), ({"why": "ill"}, "Yes")])
def test_an_answer_in_words_to_a_deleted_workflow_runs_nothing(
    pack, open_assistant, details, answer
):
    with open_assistant(pack=pack) as assistant:
        module(assistant)["LOAN"]["fee"] = 5
        assistant.send("u", "", workflow="waiver", details=details)
    (pack / "pack.yaml").write_text(MANIFEST)
    (pack / "workflows" / "waiver.yaml").unlink()
    assistant = open_assistant(pack=pack)
    assert "Sorry" in assistant.send("u", answer).reply
    assert module(assistant)["RUNS"] == []


@pytest.mark.parametrize("fault", ["tool removed", "check fails"])
def test_both_sides_hear_that_an_approved_action_could_not_be_done(pack, restart, najimi, fault):
    (customer := restart()).start("waiver", why="ill")
    waiting = customer.confirm().action
    customer.assistant.close()
    if fault == "tool removed":
        (pack / "tools.py").write_text(TOOLS.replace("def waive", "def _waive"))
        (pack / "pack.yaml").write_text(MANIFEST)
        (pack / "workflows" / "waiver.yaml").unlink()
    else:
        (pack / "tools.py").write_text(f"{TOOLS}\ndel LOAN")
    assert najimi("reindex").code == 0
    out = najimi("approvals", "approve", waiting.id, "--pack", pack).out
    assert "Sorry, that could not be done" in out
    assert "It was not run, because" in out


@pytest.mark.parametrize(
    ("went_through", "status", "told"),
    [(True, "done", "免除しました。"), (False, "failed", "お手続きできなかった")],
)
def test_an_action_that_times_out_is_resolved_by_an_operator(
    pack, open_assistant, hang, went_through, status, told
):
    assistant = open_assistant(pack=pack, tool_timeout=1)
    module(assistant)["before_waiving"] = hang
    assistant.send("u", "お願いします", workflow="waiver", details={"why": "病気"})
    assistant.services.interpreter = Unasked()
    assistant.services.interpreter.meant = "confirm"
    action = assistant.send("u", "はい").action
    with pytest.raises(InputError, match="not been started"):
        assistant.resolve(action.id, went_through=True)
    turn = assistant.decide(action.id, approve=True)
    assert (turn.step["outcome"], turn.action.status) == ("tool_failed", "running")
    assert "no answer" in assistant.approvals()[0].note
    with pytest.raises(InputError, match="resolve it"):
        assistant.decide(action.id, approve=True)

    turn = assistant.resolve(action.id, went_through=went_through)
    assert (turn.action.status, assistant.approvals()) == (status, [])
    assert told in assistant.memory.transcript("u")[-1].text


def test_an_action_is_resolved_from_the_command_line(restart, najimi):
    (customer := restart()).start("waiver", why="ill")
    module(customer.assistant)["before_waiving"] = exit
    customer.confirm()
    customer.decide(approve=True)
    customer.assistant.close()
    assert najimi("reindex").code == 0
    (waiting,) = json.loads(najimi("approvals", "list", "--json").out)
    assert najimi("approvals", "resolve", waiting["id"]).code == 2
    assert "Waived." in najimi("approvals", "resolve", waiting["id"], "--done").out
    assert "marked done" in najimi("audit").out


@pytest.mark.parametrize("error", [SystemExit, KeyboardInterrupt, asyncio.CancelledError])
def test_no_tool_can_stop_the_event_loop(pack, open_assistant, error):
    def stop():
        raise error

    module(assistant := open_assistant(pack=pack))["before_finding"] = stop
    for workflow, outcome in (("waiver", "tool_failed"), ("hours", "told")):
        details = {"why": "ill"} if workflow == "waiver" else {}
        turn = asyncio.run(assistant.asend("u", "", workflow=workflow, details=details))
        assert turn.step["outcome"] == outcome


def test_tools_that_hang_hold_up_no_other_customer(pack, open_assistant):
    assistant = open_assistant(pack=pack, tool_timeout=600)
    # Nobody gets through until more tools hang than there are shared threads.
    module(assistant)["before_finding"] = threading.Barrier(THREADS + 1, timeout=60).wait

    async def everybody():
        asking = {"workflow": "waiver", "details": {"why": "ill"}}
        return await asyncio.gather(
            *(assistant.asend(f"u{number}", "", **asking) for number in range(THREADS + 1))
        )

    assert {turn.reply for turn in asyncio.run(everybody())} == {"Waive $250.00?"}


@pytest.mark.parametrize("named", [None, "person", "front_desk"])
def test_a_wish_for_a_person_starts_only_the_workflow_named_for_it(pack, open_assistant, named):
    write_workflow(pack, "emergency", "{hand_over: Page the engineer}", example="I smell gas")
    if named:
        write_workflow(pack, named, "{hand_over: Ours}")
    if named == "front_desk":
        (pack / "pack.yaml").write_text(f"{MANIFEST}{GATE}person: {named}", encoding="utf-8")
    turn = open_assistant(pack=pack).send("u", "Let me talk to a person.")
    assert turn.workflow == (named or "person")
    assert turn.action.description.startswith("Reason: Ours" if named else "Reason: The customer")


def test_a_person_that_is_no_workflow_is_named_by_line(pack):
    (pack / "pack.yaml").write_text(f"person: hour\n{MANIFEST}{GATE}", encoding="utf-8")
    with pytest.raises(InputError, match=r"pack\.yaml:1: .*Did you mean 'hours'"):
        load_pack(pack)
