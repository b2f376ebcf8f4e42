"""What is noted in a case, and when a promise is due."""

import json
from datetime import date

import pytest
from fakes import note, noted

from najimi import InputError


def test_one_message_opens_one_case_and_the_customer_may_find_its_cause(desk):
    said = ("The sink leaks.", "The floor is wet.", "A washer has split.")
    desk.customer(" ".join(said), *map(note, ("problem", "problem", "cause"), said))
    (case,) = desk.memory.cases("u")
    assert [(it.kind, it.by, it.text) for it in case.entries] == [("cause", "customer", said[2])]


@pytest.mark.parametrize(
    ("promise", "given", "due"),
    [
        ("We will refund $5 by 1/4", "2026-04-01", date(2026, 4, 1)),
        ("We will refund you by 25.03.2026", "2026-03-25", date(2026, 3, 25)),
        ("We will look at Friday's visit", None, None),
        ("We will refund you by Friday", "2026-02-27", None),
    ],
)
def test_the_judge_dates_a_promise_but_not_before_it_was_made(desk, promise, given, due):
    desk.support(promise, note("promise", promise, due=given))
    assert desk.memory.cases("u")[0].entries[0].due == due


def test_business_days_leave_out_the_packs_holidays(open_memory, model, tmp_path):
    (workflows := tmp_path / "pack" / "workflows").mkdir(parents=True)
    (workflows / "hi.yaml").write_text(
        "name: hi\nversion: 1\ndescription: Greet.\nexamples: [Hi]\nsteps: [{end: done, say: Hi.}]"
    )
    closed = "[2026-04-29, 2026-05-04, 2026-05-05, 2026-05-06]"
    (workflows.parent / "pack.yaml").write_text(
        f'hours: {{mon-fri: "09:00-18:00", closed: {closed}}}'
    )
    memory, said = open_memory(pack=str(workflows.parent)), "5営業日以内に返金します。"
    model.on_support.append(noted(note("promise", said, business_days=5, due="2026-05-05")))
    memory.ingest("u", [{"role": "assistant", "content": said, "at": "2026-04-28T10:00+09:00"}])
    assert memory.cases("u")[0].entries[0].due == date(2026, 5, 11)


def test_an_operator_changes_or_clears_a_promises_date(desk):
    memory, (promise,) = desk.memory, desk.promise_a_credit().entries
    memory.set_due("u", promise.id, "2026-03-20")
    assert [len(memory.overdue_promises(desk.day(it))) for it in (17, 18)] == [0, 1]
    memory.set_due("u", promise.id, None)
    assert memory.overdue_promises() == []
    with pytest.raises(InputError, match="must be a day"):
        memory.set_due("u", promise.id, "Friday")
    with pytest.raises(InputError, match="no open promise"):
        memory.set_due("u", "nothing", "2026-03-20")


def test_the_command_line_sets_a_promises_date(desk, najimi):
    (promise,) = desk.promise_a_credit().entries
    ran = najimi("memory", "set-due", promise.id, "2026-03-20", "--user", "u", "--json")
    assert json.loads(ran.out)["entries"][0]["due"] == "2026-03-20"
