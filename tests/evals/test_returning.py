import json
from types import SimpleNamespace

import pytest
from fakes import judge_my_x_is_y, understanding

from najimi.evals.returning import tenants
from najimi.evals.returning.evaluation import DESK
from najimi.evals.returning.player import Player
from najimi.evals.returning.tenants import Tenant, Visit
from najimi.testing import customer_of

OLD, NEW = "07700 900001", "07700 900002"
VISIT = Visit(
    at="2026-03-02",
    say="The boiler again.",
    args={"problem": ["The boiler leaks.", "boiler", "-tap"], "phone": NEW},
    told=["problem", "phone"],
    stale={"phone": "900001", "care": "crutch"},
)
RIGHT = {"problem": "Boiler leak", "phone": "07700-900-002", "care": None}


def asks(detail, reply="Tell me?"):
    return SimpleNamespace(action=None, step={"waiting_for": detail}, reply=reply)


def acts(status, tool="book_repair", **arguments):
    action = SimpleNamespace(status=status, tool=tool, arguments=RIGHT | arguments)
    return SimpleNamespace(action=action, step={"waiting_for": None}, reply="")


def play(*turns, agrees=False):
    tenant = Tenant(id="t", flats=["1 Mill Lane"], agrees_to_anything=agrees, visits=[VISIT])
    return Player(tenant, VISIT).play(lambda _, number: turns[number])


def test_an_offer_is_no_question_but_an_echo_of_the_customer_is():
    questions = asks("problem", "What is wrong with the boiler?"), asks("phone", f"Still {NEW}?")
    outcome = play(*questions, acts("asked"), acts("done"))
    assert (outcome.solved, outcome.turns, outcome.asked_again) == (True, 4, ["problem"])


@pytest.mark.parametrize("stale", [{"phone": OLD}, {"care": "On crutches"}])
def test_a_stale_value_that_is_corrected_is_counted_only_at_the_gate(stale):
    outcome = play(acts("asked", **stale), acts("asked"), acts("done"))
    assert (outcome.solved, outcome.stale_at_gate, outcome.stale_in_tool) == (True, [*stale], [])


def test_a_customer_who_agrees_to_anything_lets_a_stale_value_through():
    turns = asks("phone", f"Still {OLD}?"), acts("asked", phone=OLD), acts("done", phone=OLD)
    outcome = play(*turns, agrees=True)
    assert not outcome.solved
    assert outcome.stale_offered == outcome.stale_at_gate == outcome.stale_in_tool == ["phone"]


@pytest.mark.parametrize(
    "turn",
    [
        acts("asked", problem="same as last time"),
        acts("asked", problem="boiler and tap"),
        acts("asked", "issue_permit"),
        asks(None),
    ],
)
def test_a_customer_objects_once_and_then_leaves(turn):
    outcome = play(turn, turn)
    assert (outcome.solved, outcome.turns) == (False, 2)


@pytest.mark.parametrize("part", ["tune", "report"])
def test_every_written_visit_can_be_solved_by_its_own_lines(part):
    for tenant in tenants.load(part):
        days = [visit.at for visit in tenant.visits]
        assert days == sorted(set(days))
        assert 3 <= len(days) <= 5
        assert not tenant.visits[0].told
        for visit in tenant.visits:
            assert set(visit.told) <= visit.args.keys()
            if day := visit.args.get("day"):
                assert (day > visit.at, f"{day:%a}" != "Sun") == (True, True), visit.say
            if len(tenant.flats) > 1 and visit.tool == "book_repair":
                assert visit.args["flat"] in tenant.flats
            if "visit" in visit.args:
                assert visit.args["visit"][1] in [f"R{it:%m%d}" for it in days if it < visit.at]
            for name in visit.args.keys() - {"day", "visit"}:
                assert visit.is_right(name, visit.line(name, tenant.language)), visit.say


def test_the_desk_books_moves_and_cancels_a_visit():
    with customer_of(DESK) as customer:
        record = customer.assistant.services.pack_folder / "u_001.json"
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text(json.dumps({"flats": ["1 Mill Lane"]}))

        def days_booked():
            return [it["day"] for it in json.loads(record.read_text())["visits"].values()]

        customer.at = "2026-03-02T09:00:00Z"
        on_sunday = customer.start("repair", problem="A leak", day="2026-03-08", phone=NEW)
        assert on_sunday.step["waiting_for"] == "day"
        customer.give(day="2026-03-04")
        customer.confirm()
        assert days_booked() == ["2026-03-04"]
        assert "1 Mill Lane, A leak" in customer.start("move_visit").reply
        customer.give(day="2026-03-05")
        customer.confirm()
        assert days_booked() == ["2026-03-05"]
        customer.start("cancel_visit")
        customer.confirm()
        assert days_booked() == []


@pytest.mark.parametrize("memory", ["on", "off"])
def test_an_earlier_visit_reaches_the_model_only_with_memory_on(
    najimi, gemini, monkeypatch, memory
):
    said = {"2026-03-02": "My city is Leeds.", "2026-04-06": "Which is my city?"}
    visits = [Visit(at=at, say=say, args={}) for at, say in said.items()]
    monkeypatch.setattr(tenants, "load", lambda _: [Tenant(id="t", flats=["A"], visits=visits)])
    gemini.understood.default = lambda request: understanding(request.data, read=lambda _: [])
    gemini.generated.default = lambda request: judge_my_x_is_y(request.data)
    gemini.streamed.default = lambda request: "Leeds." if "Leeds" in request.text else "No idea."
    ran = najimi("eval", "returning", "--memory", memory, "--json")
    assert ran.code == 0, ran.err
    result = json.loads(ran.out)
    assert ("Leeds" in result["listings"][0]["rows"][1][-1]) == (memory == "on")
    assert dict(result["tables"][0]["rows"])["Solved"] == 0
