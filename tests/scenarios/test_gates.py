"""Workflows that act, on the tutorial's pack."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from fakes import calling, insert, proposal

from najimi import InputError
from najimi.packs import router
from najimi.packs.pack import load_pack
from najimi.scripts.disk import found_on_disk
from najimi.stores.checkpoints.threads import thread_config

pytestmark = pytest.mark.conformance

SMALL, LARGE = (f"Please waive my late fee on {loan}." for loan in ("LN-100", "LN-200"))
RECORDING = """
from pathlib import Path
_waive = waive_fee
def waive_fee(loan_id: str, fee: int, customer_id: str) -> None:
    with Path("runs").open("a") as runs:
        runs.write(f"{customer_id} {loan_id} {fee}\\n")
    if Path("break").exists():
        raise {"crash": SystemExit, "error": TimeoutError}[Path("break").read_text()]
    _waive(loan_id, fee, customer_id)
"""


def append(path, text):
    path.write_text(path.read_text() + text)


@pytest.fixture
def desk(library, open_assistant):
    append(library / "tools.py", RECORDING)
    return lambda: open_assistant(pack=library)


@pytest.fixture
def runs(tmp_path):
    (tmp_path / "runs").touch()
    return lambda: (tmp_path / "runs").read_text().splitlines()


def talk(assistant, *texts, **options):
    for text in texts:
        (turn := assistant.send("u_001", text, **options)).verdict()
    return turn


def test_the_tutorials_scripts_pass(najimi, library, gemini):
    def answer(request):
        return proposal() if "new_message" in request.text else {"answer": "yes"}

    gemini.generated.default = answer
    assert najimi("pack", "check", library).code == 0
    for script in ("try.yaml", "waiver_test.yaml"):
        code, out, _ = najimi("run", library / script, "--pack", library)
        assert code == 0, out


def test_the_run_is_interrupted_and_resumes_after_a_restart(desk, runs):
    with desk() as assistant:
        assert talk(assistant, SMALL).reply == "The fee on LN-100 is $3. Shall I waive it?"
        assert "gate" in assistant.turns.graph.get_state(thread_config("u_001", "default")).next
    assert runs() == []
    assistant = desk()
    assert talk(assistant, "Yes").action.status == "done"
    talk(assistant, "Yes")
    assert runs() == ["u_001 LN-100 3"]
    assert "gate" not in assistant.turns.graph.get_state(thread_config("u_001", "default")).next
    (episode,) = assistant.memory.episodes("u_001")
    assert (episode.outcome, episode.workflow_version) == ("waived", "1.0")


def test_a_yes_off_the_record_or_long_after_a_full_window_does_not_pass(
    library, desk, open_assistant, runs
):
    assistant = open_assistant(pack=library, window=4)
    talk(assistant, SMALL)
    talk(assistant, "Yes", at=datetime.now(UTC) + timedelta(days=2))
    talk(assistant, SMALL)
    talk(assistant, "Yes", off_the_record=True)
    assert runs() == []


def test_an_approval_is_queued_once_needs_its_pack_and_can_be_called_off(desk, open_assistant):
    assistant = desk()
    for text in (LARGE, "Yes"):
        for thread in ("first", "second"):
            talk(assistant, text, thread=thread)
    (waiting,) = assistant.approvals()
    with pytest.raises(InputError, match="pack library"):
        open_assistant().decide(waiting.id, approve=True)
    assert talk(assistant, "No", thread="first").action.status == "declined"
    assert assistant.approvals() == []


def test_an_operators_decision_leaves_the_case_in_hand_alone(desk, runs):
    talk(assistant := desk(), LARGE, "Yes", SMALL)
    assistant.decide(assistant.approvals()[0].id, approve=True).verdict()
    talk(assistant, "Yes")
    assert runs() == ["u_001 LN-200 40", "u_001 LN-100 3"]


@pytest.mark.parametrize("is_approved_first", [False, True])
def test_an_action_outlives_a_name_purged_from_its_request(desk, runs, data_dir, is_approved_first):
    talk(assistant := desk(), f"My name is Mika Tanaka. {LARGE}", "Yes")
    (waiting,) = assistant.approvals()
    if is_approved_first:
        assistant.decide(waiting.id, approve=True).verdict()
    assert assistant.memory.purge("u_001", topic="name").counts["profile"] == 1
    assert found_on_disk(data_dir, [b"Tanaka"]) == {}
    if not is_approved_first:
        assistant.decide(waiting.id, approve=True).verdict()
    assert runs() == ["u_001 LN-200 40"]
    (record,) = assistant.memory.export("u_001")["actions"]
    assert (record["status"], record["arguments"]["loan_id"]) == ("done", "LN-200")
    assert assistant.memory.episodes("u_001")


def test_a_purged_request_leaves_its_case(desk, data_dir):
    talk(assistant := desk(), "Please waive my late fee, I had pneumonia.", "LN-100")
    assistant.memory.purge("u_001", assistant.memory.search("u_001", "pneumonia")[0].id)
    assert found_on_disk(data_dir, [b"pneumonia"]) == {}


@pytest.mark.parametrize("answers", [["No"], ["Maybe"], ["Lovely weather today", "Yes"]])
def test_only_a_direct_yes_passes(desk, runs, answers):
    talk(desk(), SMALL, *answers)
    assert runs() == []


def test_a_yes_elsewhere_or_days_later_does_not_pass(desk, runs):
    talk(assistant := desk(), SMALL)
    talk(assistant, "Yes", thread="another")
    assistant.send("u_002", "Yes")
    talk(assistant, "Yes", at=datetime.now(UTC) + timedelta(days=2))
    assert runs() == []


def test_the_customer_is_asked_again_if_the_action_has_changed(desk, runs):
    talk(assistant := desk(), SMALL)
    assistant.services.pack.tools["find_loan"]._source.__globals__["LOANS"]["u_001", "LN-100"][
        "fee"
    ] = 9
    assert "$9. Shall I" in talk(assistant, "Yes").reply
    talk(assistant, "Yes")
    assert runs() == ["u_001 LN-100 9"]


@pytest.mark.parametrize("approve", [True, False])
def test_above_the_limit_an_operator_decides_once(desk, runs, approve):
    assistant = desk()
    talk(assistant, LARGE, "Yes", "Yes", LARGE, "Yes", "How much is my late fee on LN-100?")
    (waiting,) = assistant.approvals()
    assert (waiting.arguments, runs()) == ({"loan_id": "LN-200", "fee": 40}, [])

    with ThreadPoolExecutor() as pool:
        tries = [pool.submit(each.decide, waiting.id, approve) for each in (assistant, desk())]
    (turn,) = [each.result() for each in tries if not each.exception()]
    assert turn.action.status == ("done" if approve else "rejected")
    assert (len(runs()), assistant.approvals()) == (approve, [])


def test_an_operator_approves_from_the_command_line(desk, runs, najimi, library):
    with desk() as assistant:
        talk(assistant, LARGE, "Yes")
    assert najimi("reindex").code == 0
    (waiting,) = json.loads(najimi("approvals", "list", "--json").out)
    assert "is waived" in najimi("approvals", "approve", waiting["id"], "--pack", library).out
    assert najimi("approvals", "approve", waiting["id"], "--pack", library).code == 2
    assert len(runs()) == 1


@pytest.mark.parametrize("how", ["crash", "error"])
def test_an_action_that_is_cut_short_is_never_run_again(desk, runs, tmp_path, how):
    (tmp_path / "break").write_text(how)
    with desk() as assistant:
        talk(assistant, SMALL)
        assert talk(assistant, "Yes").step["outcome"] == "tool_failed"
    talk(assistant := desk(), "Yes")
    assert len(runs()) == 1
    assert [action.status for action in assistant.approvals()] == ["running"]


def test_a_customer_can_change_subject_and_come_back(desk, library):
    (library / "workflows" / "hours.yaml").write_text(
        "{name: hours, version: 1, description: Opening hours, examples: [When do you open on"
        " Sundays?], steps: [{end: told, say: At nine.}]}"
    )
    assistant = desk()
    assert (
        talk(assistant, "Please waive my late fee.", "When do you open on Sundays?").workflow
        == "hours"
    )
    assert talk(assistant, "LN-100").action.tool == "waive_fee"


def test_a_case_keeps_the_version_that_it_began_on(desk, library):
    with desk() as assistant:
        talk(assistant, "Please waive my late fee.")
    path = library / "workflows" / "waiver.yaml"
    path.write_text(path.read_text().replace("1.0", "2.0").replace("end: waived", "end: newer"))
    talk(assistant := desk(), "LN-100", "Yes", SMALL)
    assert [(it.outcome, it.workflow_version) for it in assistant.memory.episodes("u_001")] == [
        ("nothing_owed", "2.0"),
        ("waived", "1.0"),
    ]


def test_steps_before_an_action_are_not_run_again_after_it(desk, library, runs):
    manifest = library / "pack.yaml"
    manifest.write_text(
        manifest.read_text().replace("details:", "details:\n  why: {ask: How come?}")
    )
    path = library / "workflows" / "waiver.yaml"
    ending = '- collect: why\n  - {end: waived, say: "Noted for {loan.title}: {why}"}'
    path.write_text(path.read_text().replace("- end: waived", ending))
    assistant = desk()
    assert talk(assistant, SMALL, "Yes").reply.endswith("is waived. How come?")
    assert talk(assistant, "A flood").reply == "Noted for Kitchen Gardens: A flood"
    assert len(runs()) == 1


def test_a_close_call_asks_the_customer(desk, monkeypatch):
    monkeypatch.setattr(router, "CLOSE_CALL", 9)
    assistant = desk()
    asked = talk(assistant, "How much is the late fee to waive on LN-100?")
    assert (asked.workflow, "2. " in asked.reply) == (None, True)
    answer = "1" if "1. Waive" in asked.reply else "the second one"
    assert talk(assistant, answer).action.arguments["loan_id"] == "LN-100"


def test_a_models_own_call_meets_the_same_gate_and_cannot_choose_the_customer(
    desk, library, model, runs
):
    append(library / "pack.yaml", "offer: [find_loan, waive_fee]\n")
    model.replies += [
        calling("find_loan", loan_id="LN-200", customer_id="u_002"),
        calling("find_loan", loan_id="LN-200"),
        calling("waive_fee", loan_id="LN-200", fee=40),
    ]
    assistant = desk()
    assert talk(assistant, "Hello!").reply == "The fee on LN-200 is $40. Shall I waive it?"
    assert ["not permitted" in model.prompts[1][-1].text, "Old Maps" in model.last_prompt] == [
        True
    ] * 2
    assistant.decide(talk(assistant, "Yes").action.id, approve=True).verdict()
    assert runs() == ["u_001 LN-200 40"]
    assert assistant.memory.facts("u_001") == []


def test_nothing_is_changed_off_the_record(desk, runs, data_dir):
    talk(desk(), SMALL, "Yes", off_the_record=True)
    assert (runs(), found_on_disk(data_dir, [b"LN-100"])) == ([], {})


def test_a_purge_reaches_an_action_that_waits(desk, runs, data_dir):
    talk(assistant := desk(), SMALL)
    assert assistant.memory.purge("u_001", topic="LN-100").counts["actions"] == 1
    talk(assistant, "Yes")
    assert (runs(), found_on_disk(data_dir, [b"LN-100"])) == ([], {})


def test_a_packs_slot_reaches_the_judge_and_the_profile(desk, model):
    model.judge = proposal(insert("I use Eastside", "Home Branch", "Eastside", many=True))
    talk(assistant := desk(), "I use Eastside")
    assert model.cases[0]["more_slots"] == ["home_branch: the branch that they usually visit"]
    assert not assistant.memory.profile("u_001")["home_branch"].facts[0].many


def test_a_langchain_tool_gets_the_customer_too(desk, library):
    path = library / "tools.py"
    decorated = "from langchain_core.tools import tool\n@tool\ndef find_loan"
    path.write_text(path.read_text().replace("def find_loan", decorated))
    assistant = desk()
    assert "$3" in talk(assistant, SMALL).reply
    assert list(assistant.services.pack.tools["find_loan"].schema.model_fields) == ["loan_id"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("  waive_fee:", "  waive_fees:", "Did you mean 'waive_fee'"),
        ("fee > 10", "fees > 10", "no value named 'fees'"),
        ("fee > 10", "__import__('os')", "may hold only"),
        ("format: LN", "through: waive_fee\n    format: LN", "without its gate"),
    ],
)
def test_a_mistake_in_a_gate_is_named_by_line(library, old, new, cause):
    text = (library / "pack.yaml").read_text()
    (library / "pack.yaml").write_text(text.replace(old, new))
    line = text[: text.index(old)].count("\n") + 1
    with pytest.raises(InputError, match=rf"pack\.yaml:{line}: .*{cause}"):
        load_pack(library)


def test_route_prints_a_line_for_each_request(najimi, library):
    out = najimi("pack", "route", library, "--json", stdin=f"{SMALL}\n\nHello!\n").out
    assert [json.loads(line)["workflow"] for line in out.splitlines()] == ["waiver", None, None]
