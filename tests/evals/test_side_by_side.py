import json
import threading
from pathlib import Path

import pytest
from fakes import judge_my_x_is_y, understanding

from najimi.evals.benchmarks import retail, shoppers
from najimi.evals.harness.results import Run

SHOP = Path(retail.__file__).parents[2] / "packs/bundled/retail/sample.json"
TRANSFER = {"name": "transfer_to_human_agents", "arguments": {}}


def test_items_of_all_groups_are_in_flight_together_and_keep_their_order(tmp_path):
    run, everybody = Run(tmp_path, at_once=4), threading.Barrier(4, timeout=30)

    def double(number):
        everybody.wait()
        return 2 * number

    groups = run.side_by_side(lambda group: run.map("Doubles", double, group), [[1, 2], [3, 4]])
    assert groups == [[2, 4], [6, 8]]


@pytest.mark.parametrize(
    ("reply", "fact", "stated"),
    [
        ("There are 10.", "10", True),
        ("Order #W2101, at $10.25 or $3.10", "10", False),
        ("It costs $1,481.50.", "1481.5", True),
        ("It costs $481.55.", "481.5", False),
    ],
)
def test_a_fact_counts_only_as_a_whole_word_or_number(reply, fact, stated):
    assert retail.states(reply, fact) == stated


@pytest.fixture
def play(najimi, gemini, tmp_path, monkeypatch):
    """Each task is its criteria, a request and a question. The model always replies "Cotton."."""
    gemini.understood.default = lambda request: understanding(request.data)
    gemini.generated.default = lambda request: judge_my_x_is_y(request.data)
    gemini.streamed.default = "Cotton."

    def run(tasks, *options):
        scenario = {"user_scenario": {"instructions": {"known_info": "u_001"}}}
        listed, customers = [], {}
        for key, (criteria, request, questions) in tasks.items():
            listed.append(scenario | {"id": key, "evaluation_criteria": {"actions": []} | criteria})
            lines = {"requests": [{"say": request}], "questions": questions}
            customers[key] = {"part": "report", "identity": "Who knows.", **lines}
        monkeypatch.setattr(shoppers, "written", lambda: customers)
        (tmp_path / "db.json").write_bytes(SHOP.read_bytes())
        (tmp_path / "tasks.json").write_text(json.dumps(listed))
        ran = najimi(
            *("eval", "retail", "--data", tmp_path, "--written", "report"),
            *("--at-once", 4, "--json", *options),
        )
        assert ran.code == 0, ran.err
        _, each, _, cost = json.loads(ran.out)["tables"]
        return {row[0]: row[1] for row in each["rows"]}, cost["rows"][0]

    return run


def test_a_task_is_solved_only_by_an_answer_and_by_reaching_the_person(play):
    cotton, person = {"communicate_info": ["cotton"]}, {"actions": [TRANSFER]}
    solved, _ = play(
        {
            "answered": (cotton, "Nice weather today.", ["What is wool like?"]),
            "said in passing": (cotton, "Nice weather today.", []),
            "handed over": (person, "Hand the conversation to a person.", []),
            "left alone": (person, "Nice weather today.", []),
        }
    )
    assert [key for key in solved if solved[key] == "yes"] == ["answered", "handed over"]


def test_every_run_sends_the_same_requests_and_counts_them(play, gemini):
    tasks = {"only": ({}, "My city is Leeds.", ["What is the weather like in my city?"])}

    def sent():
        kinds = (gemini.understood, gemini.generated, gemini.streamed)
        return [request.text for kind in kinds for request in kind.requests]

    _, (turns, calls, *_) = play(tasks)
    first, judged = sent(), len(gemini.generated.requests)
    assert (turns, turns * calls) == (2, len(first))
    play(tasks)
    assert sorted(sent()) == sorted(2 * first)
    play(tasks, "--no-judge")
    assert len(gemini.generated.requests) == 2 * judged > 0
