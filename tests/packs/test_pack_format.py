import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from najimi.errors import InputError
from najimi.packs.collecting import Heard
from najimi.packs.engine import AsksFor, run
from najimi.packs.expression import Expression
from najimi.packs.pack import load_pack
from najimi.packs.tools import ToolContext
from najimi.stores.tasks import Position

HEAD = "name: loan\nversion: 1.10\ndescription: Renew a loan.\nexamples: [Renew my book]\nsteps:\n"
MANIFEST = "details:\n  card:\n    pattern: 'c(\\d+)'\n    format: C\\1\n    ask: Which card?\n"
TOOLS = """
def whoami(context):
    return {"id": context.customer, "title": "{me.id}"}

def explode(card):
    raise RuntimeError(f"no luck with {card}")
"""


def write_pack(folder, steps, manifest=MANIFEST, tools=TOOLS):
    (folder / "workflows").mkdir()
    files = {"workflows/loan.yaml": HEAD + steps, "pack.yaml": manifest, "tools.py": tools}
    for name, content in files.items():
        if content:
            (folder / name).write_text(content, encoding="utf-8")
    return folder


def play(folder, message="", language="en"):
    pack = load_pack(folder)
    context = ToolContext("u_7", datetime(2026, 5, 1, tzinfo=UTC), folder / "data", {})
    details = {name: it for name, each in pack.details.items() for it in each.values_in(message)}
    workflow = next(iter(pack.workflows.values()))
    return run(
        pack,
        workflow,
        heard=Heard(message),
        position=Position(details=details),
        language=language,
        context=context,
    )


def test_one_file_of_plain_steps_is_a_pack(tmp_path):
    write_pack(tmp_path, "- Greet.\n- Explain {renewals}.\n", manifest=None, tools=None)
    pack, progress = load_pack(str(tmp_path)), play(tmp_path)
    assert (pack.name, pack.workflows["loan"].version) == (tmp_path.name, "1.10")
    assert progress.instructions == ("Greet.", "Explain {renewals}.")
    assert (progress.stop.outcome, progress.stop.statement) == ("handled", None)


def test_steps_after_a_question_are_not_reached(tmp_path):
    write_pack(tmp_path, "- Before.\n- collect: card\n- After.\n")
    asked = play(tmp_path, language="ja")
    assert asked.stop == AsksFor("card", "Which card?", [])
    assert asked.instructions == ("Before.",)
    assert play(tmp_path, "ｃ１２です").position.details == {"card": "C12"}


def test_the_customer_is_injected_and_values_are_not_templates(tmp_path):
    write_pack(tmp_path, "- {call: whoami, as: me}\n- {end: done, say: '{me.id} {me.title}'}\n")
    progress = play(tmp_path)
    assert progress.stop.statement == "u_7 {me.id}"
    assert progress.calls[0].args == {}


def test_a_failing_tool_is_logged_without_customer_text(tmp_path, caplog):
    write_pack(
        tmp_path, "- Say it is done.\n- collect: card\n- {call: explode, with: {card: card}}"
    )
    progress = play(tmp_path, "c98765432", language="ja")
    assert (progress.stop.outcome, progress.instructions) == ("tool_failed", ())
    assert progress.stop.statement.startswith("申し訳ございません")
    assert re.search(r"step 3: RuntimeError at .*tools\.py:6", caplog.text)
    assert "98765432" not in caplog.text


def test_a_misspelt_field_fails_rather_than_reading_as_false(tmp_path, caplog):
    write_pack(tmp_path, "- {call: whoami, as: me}\n- {if: not me.blocked, end: allowed}\n")
    assert play(tmp_path).stop.outcome == "tool_failed"
    assert "no field named 'blocked'" in caplog.text


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ("- Fine.\n- call: whoam\n", r":7: call: .*no tool named 'whoam'.*'whoami'\?"),
        ("- collect: cart\n", r":6: collect: .*no detail named 'cart'.*'card'\?"),
        ("- call: explode\n", ":6: .*missing a required argument: 'card'"),
        ("- {call: whoami, with: {context: 1}}\n", ":6: .*'context' is supplied by Najimi"),
        ("- end: x\n  if: card == 1\n", ":7: if: there is no value named 'card'"),
        ("- end: x\n  say: Hi {nmae}\n", ":7: say: there is no value named 'nmae'"),
        ("- end: x\n  say: Hi {a b}\n", ":7: say: braces must hold"),
        ("- end: x\n  say: {jp: やあ}\n", ":7: unknown key 'jp'"),
        ("- end: x\n  if: len('a')\n", ":7: if: .*may hold only"),
        ("- end: x\n  if: 1 <\n", ":7: if: cannot read"),
        ("- end: x\n  sya: Hi\n", r":7: unknown key 'sya'. Did you mean 'say'\?"),
        ("- end: x\n- Never.\n", ":6: .*never reached"),
        ("- Tell them: hello\n", ":6: steps: a step is plain text"),
        ("  []\n", ":5: steps: .*at least 1"),
    ],
)
def test_a_mistake_in_a_workflow_names_its_line(tmp_path, steps, cause):
    with pytest.raises(InputError, match=rf"loan\.yaml{cause}"):
        load_pack(write_pack(tmp_path, steps))


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ({"manifest": MANIFEST.replace("+)", "+")}, "pack.yaml:3: pattern: not a regular"),
        ({"manifest": MANIFEST.replace("C\\1", "C\\2")}, "pack.yaml:4: format: it does not fit"),
        ({"manifest": "constants: {days: seven}"}, "pack.yaml:1: days: expected a number"),
        ({"manifest": "name: ../up"}, "pack.yaml:1: name: use only letters"),
        ({"tools": "\ndef broken(:\n"}, "tools.py:2: "),
        ({"tools": "\n\nimport not_installed\n"}, "tools.py:3: ModuleNotFoundError"),
    ],
)
def test_a_mistake_elsewhere_in_the_pack_names_its_line(tmp_path, file, cause):
    with pytest.raises(InputError, match=cause):
        load_pack(write_pack(tmp_path, "- Greet.\n", **file))


def test_two_workflows_cannot_share_a_name(tmp_path):
    write_pack(tmp_path, "- Greet.\n")
    (tmp_path / "workflows/other.yml").write_text(HEAD + "- Wave.\n")
    with pytest.raises(InputError, match=r"other\.yml:1: name: another workflow is named 'loan'"):
        load_pack(tmp_path)


def test_a_title_has_no_values_to_fill_in(tmp_path):
    with pytest.raises(InputError, match="title: a title cannot hold"):
        load_pack(write_pack(tmp_path, "- Greet.\ntitle: Within {days} days\n"))


def test_what_is_not_a_pack_is_refused(tmp_path):
    with pytest.raises(InputError, match="has no workflows/NAME"):
        load_pack(tmp_path)
    with pytest.raises(InputError, match="Did you mean 'course_shop'"):
        load_pack("course-shop")


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("0 <= order.progress < 20", True),
        ("0 <= order.progress < 12", False),
        ("order.state in ['paid', 'sent'] and not missing", True),
        ("missing and missing.field", None),
        ("missing or -3", -3),
        ("missing == null and true != false", True),
    ],
)
def test_expressions(source, value):
    scope = {"order": {"progress": 12, "state": "paid"}, "missing": None}
    assert Expression(source).evaluate(scope) == value


def test_expressions_cannot_reach_python_attributes():
    with pytest.raises(InputError, match="no field named '__class__'"):
        Expression("order.__class__").evaluate({"order": {}})


def test_the_example_in_the_manual_works(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "packs.md").read_text(encoding="utf-8")
    (tmp_path / "workflows").mkdir()
    (tmp_path / "workflows" / "hours.yaml").write_text(re.search(r"```yaml(.*?)```", page, re.S)[1])
    assert "Mondays" in play(tmp_path).instructions[0]
