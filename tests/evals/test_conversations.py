import gzip
import json
import os
from itertools import count, islice
from pathlib import Path
from types import SimpleNamespace

import pytest
from fakes import command, judge_my_x_is_y, plain_reading, understanding
from gemini_server import bad_key

from najimi.evals.quality.conversations import MEASURES
from najimi.evals.quality.conversations.sampling import Sample, part_of
from najimi.evals.quality.conversations.sets import realpersonachat, sgd, sgd_answers
from najimi.evals.quality.conversations.values import Expected, infer_type

REAL_DATA = os.environ.get("NAJIMI_TEST_DATA")
AT = "2021-05-01T10:00:00"

SCHEMA = {
    "service_name": "Boats_1",
    "slots": [
        {"name": name, "description": text, "is_categorical": bool(it), "possible_values": it}
        for name, text, it in (
            ("boat", "The kind of boat", ["canoe", "punt"]),
            ("day", "The day of the hire", []),
            ("oars", "How many oars", ["1", "2"]),
        )
    ],
    "intents": [
        {
            "name": "HireBoat",
            "description": "Hire a boat on the lake",
            "required_slots": ["boat", "day"],
            "optional_slots": {"oars": "2"},
        }
    ],
}
CANOE, PUNT = ("boat", "canoe", "canoe"), ("boat", "punt", "punt")
MONDAY, FRIDAY = ("day", "Monday", "2019-03-04"), ("day", "Friday", "2019-03-08")


def keys_in(part, number, key="{}".format):
    return list(islice((it for it in map(key, count()) if part_of(str(it)) == part), number))


def says(text, **acts):
    actions = [
        {"act": act, "slot": slot, "values": [spelled], "canonical_values": [normal]}
        for act, values in acts.items()
        for slot, spelled, normal in values
    ]
    actions += [
        {"act": act, "slot": "", "values": [], "canonical_values": []}
        for act, values in acts.items()
        if not values
    ]
    frame = {"service": "Boats_1", "actions": actions, "state": {"active_intent": "HireBoat"}}
    return {"utterance": text, "frames": [frame]}


def write_lines(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    content = "".join(f"{json.dumps(row)}\n" for row in rows).encode()
    path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)


def write_sgd(folder, name):
    turns = [
        says("", INFORM=[CANOE, MONDAY]),
        says("A canoe on Monday, then?", CONFIRM=[CANOE, MONDAY]),
        says("Hire a boat on the lake, but a punt", NEGATE=[], INFORM=[PUNT]),
        says("A punt?", CONFIRM=[PUNT]),
        says("Fine, but on Friday", NEGATE=[], INFORM=[FRIDAY]),
        says("On Friday?", CONFIRM=[FRIDAY]),
        says("Fine", AFFIRM=[]),
    ]
    texts = {
        "tune": "Can I hire a boat on the lake on Monday, a canoe",
        "report": "I want to hire a boat on the lake on Monday, a canoe",
    }
    dialogues = [
        {"dialogue_id": keys_in(part, 1)[0], "turns": [turns[0] | {"utterance": text}, *turns[1:]]}
        for part, text in texts.items()
    ]
    write_lines(folder / "schema.json", [[SCHEMA]])
    write_lines(folder / name, [dialogues])


@pytest.fixture
def data(tmp_path):
    folder = tmp_path / "sets"
    write_sgd(folder / "sgd", "dialogues_001.json.gz")

    call = {"name": "Search_hotel", "arguments": {"city": "奈良"}}
    travel = {"tune": "奈良で宿泊施設を探す予定です", "report": "奈良で宿泊施設を探すところです"}
    write_lines(
        folder / "jmultiwoz" / "dev.jsonl.gz",
        (
            {"id": keys_in(part, 1)[0], "messages": [{"content": text, "calls": [call]}]}
            for part, text in travel.items()
        ),
    )

    bills = [it for part in travel for it in keys_in(part, 2, "pay my bill number {}".format)]
    write_lines(
        folder / "requests" / "natcs-insurance.jsonl",
        ({"utterance_id": it, "utterance": it, "intent": "PayBill"} for it in bills),
    )
    strays = ("why do owls hoot {}", "pay my bill number {} at the zoo")
    lines = (keys_in("report", 1, it.format)[0] for it in strays)
    (folder / "requests" / "out-of-scope.txt").write_text("\n".join(lines))

    (key,) = keys_in("report", 1)
    said = {"user": "My gadget is broken. My city is Leeds.", "assistant": "Shake it <gently>."}
    messages = [
        {"id": role, "role": role, "content": text, "at": f"{AT}Z", "thread": key}
        for role, text in said.items()
    ]
    write_lines(folder / "support-tweets" / "dev.jsonl", [{"id": key, "messages": messages}])

    (ann, bob), (cy,) = keys_in("report", 2), keys_in("tune", 1)
    chats = [{ann: "My mood is broken.", bob: "Oh dear."}, {ann: "Hello.", cy: "Hi."}]
    write_lines(
        folder / "realpersonachat" / "dev.jsonl.gz",
        (
            {"id": n, "messages": [{"speaker": k, "content": v, "at": AT} for k, v in it.items()]}
            for n, it in enumerate(chats)
        ),
    )
    return folder


@pytest.fixture
def play(najimi, gemini, data):
    """The model takes any "Fine" for a yes, and its grader calls whatever is broken junk."""

    def read(given):
        if (message := given["message"]).startswith("Fine"):
            return [command("confirm", message)]
        named = {"canoe": "boat", "punt": "boat", "奈良": "city"}
        heard = [command("set", it, detail=named[it], value=it) for it in named if it in message]
        return heard + ([] if "waiting_for" in given else plain_reading(given))

    def written(request):
        if "\nNote: " in request.texts[-1]:
            return "Junk.\nIt will pass." if request.texts[-1].endswith("broken") else "keep"
        return "What did you tell me about Leeds?"

    gemini.understood.default = lambda request: understanding(request.data, read=read)
    gemini.generated.default = lambda request: judge_my_x_is_y(request.data)
    gemini.streamed.default = written

    def run(measure, *options):
        ran = najimi(
            "eval", "conversations", "--data", data, "--measure", measure, "--json", *options
        )
        assert ran.code == 0, ran.err
        result = json.loads(ran.out)
        return SimpleNamespace(
            method=result["method"],
            figures={name: rest for name, *rest in result["tables"][0]["rows"]},
            listings=[it["rows"] for it in result["listings"]],
        )

    return run


def test_a_short_run_is_spread_and_starts_a_longer_one():
    items = [SimpleNamespace(id=str(n), group="rare" if n < 2 else "common") for n in range(50)]
    whole = Sample("report", None).take(items, lambda it: it.group)
    short = Sample("report", 4).take(reversed(items), lambda it: it.group)
    assert len(whole) == 50
    assert short == whole[:4]
    assert [it.group for it in short].count("rare") == 2


@pytest.mark.parametrize(
    ("normal", "spelling", "right", "wrong", "kind"),
    [
        ("18:00", "6 pm", ["6 PM", "18:00:00"], ["06:00", 18], "time"),
        ("2019-03-04", "Monday", ["monday", "2019-03-04"], ["2019-03-11"], "date"),
        ("2", "two", [2, 2.0, "Two", "２"], [3, "2 oars"], "integer"),
        ("True", "True", [True], [False, 1], "boolean"),
        ("Leeds", "Leeds", ["leeds"], ["in Leeds"], "text"),
    ],
)
def test_a_value_counts_in_either_form(normal, spelling, right, wrong, kind):
    assert [it for it in right + wrong if Expected(normal, spelling).is_met_by(it)] == right
    assert infer_type([normal]) == kind


def test_sgd_is_read_as_published_too(data, tmp_path):
    write_sgd(tmp_path / "upstream" / "sgd" / "dev", "dialogues_001.json")
    (opening,) = sgd.openings(tmp_path / "upstream", "report")
    assert [opening] == sgd.openings(data, "report")
    (workflow,) = opening.desk.workflows
    assert workflow.examples == ("Can I hire a boat on the lake on Monday, a canoe",)
    assert [(it.type, it.optional) for it in workflow.details] == [
        ("text", False),
        ("date", False),
        ("integer", True),
    ]
    assert sgd.openings(data, "tune") == []  # Its one opening is the example.


def test_a_second_confirmation_keeps_the_values_of_the_first(data):
    last = sgd_answers.answers(data, "report")[-1]
    assert (last.question, last.agrees) == ("On Friday?", True)
    assert last.confirmed == {"boat": "punt", "day": "2019-03-08"}


def test_no_speaker_is_heard_in_both_parts(data):
    assert {it.messages[0].thread for it in realpersonachat.chats(data, "report")} == {"chat0"}
    assert realpersonachat.chats(data, "tune") == []


def test_details_are_scored_by_pair(play):
    played = play("details")
    assert played.figures == {
        "SGD": [1, 1, 2, 1, 1, 1, 0.5, 0.667],
        "JMultiWOZ": [1, 1, 1, 1, 1, 1, 1, 1],
    }
    ((miss,),) = played.listings
    assert miss[2:4] == [
        "HireBoat: boat = canoe; day = 2019-03-04 (Monday)",
        "HireBoat: boat = canoe",
    ]


def test_an_action_run_against_a_correction_is_counted_and_listed(play):
    played = play("confirmations")
    assert played.figures == {
        "Ran against a correction or a no": [1, 2, 0.5],
        "A yes ran it": [1, 1, 1],
        "A correction was taken": [1, 2, 0.5],
        "Left out: never reached the gate": [0, 3, 0],
    }
    ((miss,),) = played.listings
    assert miss[1] == "(Asked: A punt?) Fine, but on Friday"
    assert miss[3].startswith("Action done")


def test_scope_counts_the_two_kinds_apart(play):
    played = play("scope")
    assert played.figures == {
        "In scope, routed right": [2, 2, 1],
        "Out of scope, started a workflow": [1, 2, 0.5],
    }
    assert [miss[2:4] for miss in played.listings[0]] == [["No workflow", "PayBill"]]


def test_a_stopped_run_resumes_under_another_limit(play, najimi, gemini, data):
    written = gemini.streamed.default
    gemini.streamed.default = lambda it: bad_key() if "\nNote: " in it.text else written(it)
    stopped = najimi("eval", "conversations", "--data", data, "--measure", "cases", "--json")
    assert stopped.code == 1
    gemini.streamed.default = written
    judged = len(gemini.generated.requests)
    assert play("cases", "--limit", 1).figures["Junk among stored facts"] == [1, 2, 0.5]
    assert len(gemini.generated.requests) == judged


def test_a_file_of_labels_overrides_the_grader(play, tmp_path):
    graded = play("cases", "--grader", "gemini:marker")
    assert graded.figures["Junk among stored facts"] == [1, 2, 0.5]
    assert "2 facts are model-labelled, by gemini:marker" in graded.method
    label = {"message_id": "user", "slot": "address", "value": "Leeds", "junk": True}
    write_lines(tmp_path / "labels.jsonl", [label])
    facts = play("cases", "--labels", "labels.jsonl").listings[1]
    assert [it[3:] for it in facts] == [["broken", "junk", "grader"], ["Leeds", "junk", "file"]]


def test_supports_answer_counts_when_search_finds_it(play, gemini):
    found = "Support's last message is in the top 3"
    gemini.streamed.add("Did you say to shake it gently?")
    assert play("cases").figures[found] == [1, 1, 1]


def test_clarity_is_graded_on_the_stored_text_alone(play, gemini):
    def judge(request):
        if "conversation" not in request.data:
            return judge_my_x_is_y(request.data)
        said = {it["number"]: it.get("customer", "") for it in request.data["conversation"]}
        found = {n: json.loads(judge_my_x_is_y({"new_message": it})) for n, it in said.items()}
        return {"parts": [it | {"message": n} for n, it in found.items() if it["operations"]]}

    gemini.generated.default = judge
    gemini.streamed.default = lambda it: "Clear." if "Leeds" in it.texts[-1] else "unclear"
    played = play("clarity")
    assert played.figures["Clear when read alone"][:2] == [1, 3]
    shown = [it.texts[-1] for it in gemini.streamed.requests]
    assert sorted(shown) == sorted(it[2] for it in played.listings[0])


def test_runs_add_up_to_one_page_and_misses_stay_off_the_terminal(play, najimi, data, tmp_path):
    assert play("small-talk").figures["Junk among stored facts"] == [1, 1, 1]
    ran = najimi(
        "eval", "conversations", "--data", data, "--measure", "scope", "--measure", "cases"
    )
    page = (tmp_path / "najimi-eval" / "report.html").read_text(encoding="utf-8")
    for listed in ("My mood is broken.", "at the zoo", "My gadget is broken."):
        assert listed in page
        assert listed not in ran.out
    assert "A turn recalls it" in ran.out


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("sgd/schema.json", None, "has no sgd/schema.json"),
        ("sgd/schema.json", "[]", "lacks the service Boats_1"),
        ("realpersonachat/dev.jsonl.gz", "plain", "Cannot read"),
        ("support-tweets/dev.jsonl", '{"id": "a"}', "dev.jsonl:1: messages: Field required"),
    ],
)
def test_bad_data_is_named_before_anything_is_played(
    najimi, gemini, data, name, content, complaint
):
    if content is None:
        (data / name).unlink()
    else:
        (data / name).write_text(content)
    ran = najimi("eval", "conversations", "--data", data)
    assert (ran.code, gemini.requests) == (2, [])
    assert complaint in ran.err


@pytest.mark.skipif(not REAL_DATA, reason="set NAJIMI_TEST_DATA to the folder of the public sets")
def test_the_real_report_part_has_enough_corrections():
    sample = Sample("report", None)
    loaded = {name: read(Path(REAL_DATA), sample) for name, read in MEASURES.items()}
    assert sum(not it.agrees for it in loaded["confirmations"].answers) >= 200
    assert {len(it.examples) for it in loaded["scope"].desk.workflows} == {5}
