import json
from datetime import UTC, datetime

import openpyxl
import pytest

from najimi import InputError
from najimi.inputs import LONGEST_TEXT
from najimi.scripts.disk import found_on_disk
from najimi.text import markup
from najimi.transfer import backlog, importing

CLEAN = """\
user_id,id,role,content,at,thread
u,m2,user,My address is 神戸.,2026-03-12T09:00:00Z,t
u,m1,user,"Hello, my address is Sendai.",2026-03-10T09:00:00Z,t
u,m3,assistant,My name is Najimi.,2026-03-12T09:01:00Z,t
"""
AS_SAVED = {
    "clean": (CLEAN, "utf-8"),
    "bom and crlf": ("\ufeff" + CLEAN.replace("\n", "\r\n"), "utf-8"),
    "cp932": (CLEAN, "cp932"),
    "semicolons": (CLEAN.replace(",", ";").replace("Hello;", "Hello,"), "utf-8"),
    "tabs in utf-16": (CLEAN.replace(",", "\t").replace("Hello\t", "Hello,"), "utf-16"),
    "title and empty rows": (f"Tickets, March\n\n{CLEAN},,,,,\n\n", "utf-8"),
    "other names": (
        CLEAN.replace("user_id,id,role,content,at", "Customer ID,ID,Sender,Message,Created At")
        .replace(",user,", ",Customer,")
        .replace("assistant", "AGENT"),
        "utf-8",
    ),
    "other dates": (
        CLEAN.replace("2026-03-12T09:00:00Z", "2026/3/12 9:00").replace(
            "2026-03-10T09:00:00Z", "2026年3月10日 9:00"
        ),
        "utf-8",
    ),
}


@pytest.fixture
def file(tmp_path):
    def write(name, content, encoding="utf-8"):
        text = content if isinstance(content, str) else json.dumps(content, indent=1)
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


@pytest.mark.parametrize(("text", "encoding"), AS_SAVED.values(), ids=AS_SAVED)
def test_a_table_is_judged_oldest_first_however_it_was_saved(memory, model, file, text, encoding):
    report = memory.import_file(file("in.csv", text, encoding), encoding=encoding)
    assert (report.messages, report.stored, report.problems) == (3, 2, [])
    assert model.cases[0]["new_message"] == "Hello, my address is Sendai."
    assert [(it.value, it.source_ids, it.valid_from) for it in memory.history("u", "address")] == [
        ("Sendai", ["m1"], datetime(2026, 3, 10, 9, tzinfo=UTC)),
        ("神戸", ["m2"], datetime(2026, 3, 12, 9, tzinfo=UTC)),
    ]


def test_a_wrong_encoding_is_named_and_changes_nothing(memory, file):
    with pytest.raises(InputError, match=r"--encoding.*cp932"):
        memory.import_file(file("in.csv", CLEAN, "cp932"))
    assert memory.customers() == []


def test_bad_rows_are_reported_by_line_and_the_rest_goes_in(memory, file):
    rows = [
        'u,m4,user,"two\nlines",,',
        "u,m5,wizard,Hello,,",
        "u,m6,user,Hello,03/04/2026,",
        ",m7,user,Hello,,",
        "u,m1,user,Not what m1 said,,",
        "u,m8,user,Hello,unquoted,2026-03-10,t",
    ]
    report = memory.import_file(file("in.csv", CLEAN + "\n".join(rows)), judge=False)
    assert report.messages == 4
    causes = {7: "wizard", 8: "more than one day", 9: "no customer", 10: "m1", 11: "more cells"}
    problems = dict(problem.split(": ", 1) for problem in report.problems)
    assert len(problems) == len(causes)
    assert all(cause in problems[f"line {line}"] for line, cause in causes.items())


def test_an_import_resumes_and_takes_nothing_twice(memory, model, file, monkeypatch):
    monkeypatch.setattr(backlog, "FAILURES_IN_A_ROW", 1)
    texts = ("My name is Bo.", "ok", "ok")
    lines = [{"role": "user", "content": it, "thread": str(n)} for n, it in enumerate(texts)]
    path = file("in.jsonl", "\n".join(map(json.dumps, lines)) + "\n{broken")
    model.verdicts.extend([model.judge, RuntimeError("down")])
    first, second, third = (memory.import_file(path, "u") for _ in range(3))

    assert (first.messages, first.stored, first.unjudged) == (3, 1, 2)
    assert first.problems[0].startswith("line 4: It is not JSON")
    assert (second.known, second.discarded, second.unjudged) == (3, 2, 0)
    assert (third.known, third.discarded, len(model.cases)) == (3, 0, 4)


def test_openai_messages_keep_their_text_and_lose_their_secrets(memory, file, data_dir):
    messages = [
        {"role": "system", "content": "You are helpful."},
        {"role": "user", "content": [{"type": "text", "text": "Locked out"}, {"type": "image"}]},
        {"role": "assistant", "content": None, "tool_calls": [{}]},
        {"role": "assistant", "content": "What is your password?"},
        {"role": "user", "content": "hunter2blue"},
    ]
    report = memory.import_file(file("in.json", {"messages": messages}), "u", judge=False)
    assert (report.messages, report.skipped) == (3, 2)
    assert memory.search("u", "locked")[0].text == "Locked out"
    assert found_on_disk(data_dir, [b"hunter2blue"]) == {}


def test_facts_and_a_mem0_dump_go_in_without_the_judge(memory, model, file):
    result = {"id": "a1", "memory": "Likes jazz", "user_id": "u", "hash": "x", "metadata": None}
    result |= {"created_at": "2025-07-20T01:30:36.275141-07:00", "updated_at": None}
    paths = file("mem0.json", {"results": [result]}), file("f.csv", "user,slot,value\nu,name,Bo")
    for path in paths * 2:
        assert memory.import_file(path).facts == 1
    jazz, name = memory.facts("u")
    assert (jazz.text, jazz.source_ids, jazz.valid_from.year) == ("Likes jazz", ["a1"], 2025)
    assert (name.slot, len(name.sources), model.cases) == ("name", 1, [])


def test_another_customers_row_is_never_taken_for_the_named_one(memory, file):
    assert memory.import_file(file("in.csv", CLEAN), "v").bad == 3
    assert memory.customers() == []


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("in.xlsx", "", "not an Excel workbook"),
        ("in.pdf", "", "must end in"),
        ("in.csv", "a,b\n1,2", "no header"),
        ("in.jsonl", "\n", "nothing to import"),
        ("in.json", "[\n{]", "line 2"),
        ("in.json", "[" * 100_000, "too deep"),
    ],
    ids=range(6),
)
def test_an_unusable_file_names_the_cause(memory, file, name, content, cause):
    with pytest.raises(InputError, match=cause):
        memory.import_file(file(name, content), "u")


@pytest.mark.parametrize(
    ("typed", "hour"),
    [
        *((f"2026-01-02 15:30 {zone}", 6) for zone in ("GMT+9", "UTC+09:00", "JST")),
        *(
            (it, 15)
            for it in ("2026年1月2日 15時30分", "2026/1/2 午後 3:30", "202601021530", "1767367800")
        ),
        *(
            (it, None)
            for it in (
                "26/01/02",
                "2026-01-02 15:30 PST",
                "2026-01-02T15:30:00+25:00",
                "2026-01-02 15:30 +99:00",
            )
        ),
    ],
)
def test_a_time_is_read_rightly_or_refused(memory, file, typed, hour):
    report = memory.import_file(file("in.csv", f"fact,at\nkeeps bees,{typed}"), "u")
    times = [datetime(2026, 1, 2, hour, 30, tzinfo=UTC)] if hour else []
    assert ([it.valid_from for it in memory.facts("u")], report.bad) == (times, hour is None)


def test_a_message_stays_one_whatever_else_its_row_has(memory, file):
    path = file("in.csv", "role,content,value,date\n" + "user,My name is Bo,299,2026-01-01\n" * 2)
    assert memory.import_file(path, "u", judge=False).messages == 2
    assert memory.facts("u") == []
    assert memory.import_file(path, "u").stored == 2
    assert memory.import_file(file("in.jsonl", '{"role": "user", "msg": "Hi"}'), "u").bad == 1


@pytest.mark.parametrize("nobody", ["N/A", "#N/A", "null", "(blank)", "-", "0", "不明", "ｎ／ａ"])
def test_a_placeholder_is_no_customer(memory, load, nobody):
    report = load(f"user,role,text\n{nobody},user,I am Ann\n{nobody},user,I am Bo\nNana,user,Hi")
    assert (memory.customers(), report.bad) == (["Nana"], 2)
    assert "stands for no id" in report.problems[0]


def test_a_placeholder_is_no_messages_id(load):
    assert load("user,id,role,text\nu,NULL,user,Hi\nu,NULL,user,Bye").messages == 2


@pytest.mark.parametrize("stray", ["Z1048576", "XFD1048576"])
def test_a_stray_cell_far_from_the_table_is_named(memory, tmp_path, stray):
    book = openpyxl.Workbook()
    for row in (["user", "role", "text"], ["u", "user", "Hi"]):
        book.active.append(row)
    book.active[stray].number_format = "0.00"
    book.save(tmp_path / "in.xlsx")
    assert memory.import_file(tmp_path / "in.xlsx", judge=False).messages == 1
    book.active[stray] = "x"
    book.save(tmp_path / "in.xlsx")
    with pytest.raises(InputError, match=stray):
        memory.import_file(tmp_path / "in.xlsx")


def test_an_overlong_text_is_refused_before_it_is_read(load, monkeypatch):
    monkeypatch.setattr(markup, "is_html", lambda _: pytest.fail("It was read."))
    text = "a" * (LONGEST_TEXT + 1)
    rows = [{"user": "u", "role": "user", "content": it} for it in (text, [{"text": text}])]
    assert ["the limit is" in it for it in load(rows, "in.json").problems] == [True, True]


@pytest.mark.conformance
@pytest.mark.parametrize("rows_done", [2, 6])
def test_rows_reach_the_account_that_their_visitor_is_merged_into(
    memory, load, monkeypatch, rows_done
):
    def merge(stage, done, _):
        if (stage, done) == ("Rows", rows_done):
            memory.merge("visitor", "account")

    monkeypatch.setattr(importing, "BATCH", 2)
    content = "user,role,text\n" + "".join(f"visitor,user,Hello {n}\n" for n in range(6))
    report = load(content, judge=True, on_progress=merge)
    assert (report.messages, report.discarded, report.skipped, report.unjudged) == (6, 6, 0, 0)
    assert (load(content).known, memory.customers()) == (6, ["account"])


def test_an_erased_customer_does_not_come_back_with_the_file(memory, load):
    load(CLEAN)
    memory.erase("u")
    assert (load(CLEAN).forgotten, memory.customers()) == (3, [])


def test_ids_saved_as_floats_name_the_same_message(load):
    load("user,id,thread,role,text\nu,1,7,user,Hi")
    assert load("user,id,thread,role,text\nu,1.0,7.0,user,Hi").known == 1
