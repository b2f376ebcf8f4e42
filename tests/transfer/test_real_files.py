"""Spreadsheets as teams keep them, and the helpdesks' own formats."""

import json
from datetime import UTC, date, datetime

import openpyxl
import pytest

from najimi import InputError

NOON = datetime(2026, 3, 4, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        *((it, "2026-03-04 12:00") for it in ("Created Date", "送信日時", "sentOn", "受付日時")),
        ("Date,Time", "2026/3/4,12:00"),
        *(("送信日,送信時刻", f"2026/3/4,{it}") for it in ("12:00", "12時00分", "21:00 JST")),
        ("Created (JST)", "2026-03-04 21:00"),
    ],
)
def test_a_time_column_is_found_and_the_unused_are_named(memory, load, heading, cells):
    report = load(f"user,role,text,{heading},Priority\nu,user,Hello,{cells},High")
    assert (memory.transcript("u")[0].at, report.unused) == (NOON, ["Priority"])


@pytest.mark.parametrize(
    ("heading", "hidden", "shown"),
    [
        ("Public", "false", "TRUE"),
        ("private", "true", ""),
        ("Is Internal", "Yes", "No"),
        ("Visibility", "internal", "public"),
        ("Type", "note", "reply"),
        ("Type", "Internal Comment", "other"),
        ("区分", "社内コメント", "システム"),
        ("Direction", "internal", "outbound"),
        ("公開区分", "非公開", "公開"),
    ],
)
def test_a_private_row_is_a_note(memory, load, heading, hidden, shown):
    content = f"user,role,text,{heading}\nu,agent,Rude man,{hidden}\nu,agent,Hello,{shown}"
    assert (load(content).notes, load(content).known) == (1, 2)
    assert [it.text for it in memory.transcript("u")] == ["Hello"]
    assert [it.text for it in memory.notes("u")] == ["Rude man"]


def test_importing_again_makes_a_note_of_a_row_that_was_taken_for_public(memory, load):
    content = "user,id,role,text,Public\nu,1,agent,Rude man,false"
    load(content, columns={"Public": "ignore"})
    load(content)
    assert (memory.transcript("u"), len(memory.notes("u"))) == ([], 1)


@pytest.mark.parametrize(
    ("heading", "cells", "column", "field"),
    [
        ("user,Staff Only", "u,yes", "Staff Only", "private"),
        ("user,Folder", "u,internal", "Folder", "type"),
        ("user,When", "u,2026-03-04", "When", "at"),
        ("User ID,Customer ID", "agent7,u", "Customer ID", "user"),
    ],
)
def test_a_doubt_stops_the_import_until_it_is_settled(memory, load, heading, cells, column, field):
    content = f"role,text,{heading}\nagent,Hello,{cells}"
    with pytest.raises(InputError, match=f"{column}.*--map"):
        load(content)
    assert memory.customers() == []
    assert load(content, columns={column: field}).columns[column] == field
    assert memory.customers() == ["u"]


def test_a_number_is_the_customer_rather_than_a_name_and_never_a_rounded_one(memory, load):
    rows = ["Ann,101,user,Hi", "Ann,102,user,Hi", "Bo,1.23457E+11,user,Hi", "Cy,,user,Hi"]
    report = load("\n".join(["Customer,Customer Number,role,text", *rows]))
    assert memory.customers() == ["101", "102"]
    assert ["rounded" in it for it in report.problems] == [True, False]


def test_values_without_times_keep_their_order(memory, load):
    for _ in range(2):
        load("user,slot,value\nu,plan,Basic\nu,plan,Gold\nu,plan,Basic")
    assert [it.value for it in memory.history("u", "plan")] == ["Basic", "Gold", "Basic"]
    assert memory.profile("u")["plan"].value == "Basic"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (
            "<p>Fish &amp; <b>chips</b></p><p>Bye<br>now</p><style>p {}</style>",
            "Fish & chips\nBye\nnow",
        ),
        ({"value": "Hello"}, "Hello"),
        ([{"type": "text", "text": {"value": "Hello"}}], "Hello"),
        ("Why does </p> show, if a < b?", "Why does </p> show, if a < b?"),
    ],
)
def test_a_body_becomes_its_text(memory, load, body, text):
    load([{"user": "u", "role": "user", "text": body}], "in.json")
    assert memory.transcript("u")[0].text == text


def test_mem0s_expiries_and_its_assistants_words(memory, load):
    dump = [
        {"id": "1", "memory": "Is away", "metadata": {"expiration_date": "2026-03-04"}},
        {"id": "2", "memory": "Recommended the Pro plan", "role": "assistant"},
    ]
    load([it | {"user_id": "u", "created_at": "2026-03-01"} for it in dump], "in.json")
    assert [it.text for it in memory.facts("u", as_of="2026-03-04T23:59:00Z")] == ["Is away"]
    assert memory.facts("u", as_of="2026-03-05T00:00:00Z") == []
    assert [it.role for it in memory.transcript("u")] == ["assistant"]


@pytest.mark.parametrize(("order", "month"), [("mdy", 3), ("dmy", 4)])
def test_a_flag_says_how_to_read_a_date(memory, load, order, month):
    content = "user,role,text,date\nu,user,Hi,03/04/2026"
    assert "--date-order" in load(content).problems[0]
    load(content, date_order=order)
    assert memory.transcript("u")[0].at.date() == date(2026, month, 7 - month)


def test_a_workbook_reads_as_its_csv_would(memory, tmp_path):
    book = openpyxl.Workbook()
    rows = [["March"], [], ["顧客番号", "Role", "本文", "日時", "Public"]]
    rows += [
        [123456789012, "Agent", it, NOON.replace(tzinfo=None), it == "はい"]
        for it in ("はい", "秘")
    ]
    for row in rows:
        book.active.append(row)
    book.create_sheet("Totals").append([2])
    book.save(tmp_path / "in.xlsx")
    report = memory.import_file(tmp_path / "in.xlsx", judge=False)
    assert [(it.text, it.at) for it in memory.transcript("123456789012")] == [("はい", NOON)]
    assert (report.notes, report.unused) == (1, ["sheet Totals"])


def zendesk(comments):
    people = {"requester_id": 5, "assignee_id": 9}
    return {"id": 7, **people, "description": "It hums.", "comments": comments}


COMMENTS = [
    {"id": n, "author_id": author, "body": body, "public": body != "Odd.", "created_at": str(NOON)}
    for n, (author, body) in enumerate([(5, "It hums."), (9, "Odd."), (9, "Try the fan.")], 1)
]
PEOPLE = [{"id": 5, "external_id": "u"}, {"id": 9, "name": "Ana", "role": "agent"}]
ANA, AT = {"type": "admin", "id": "9", "name": "Ana"}, int(NOON.timestamp())
INTERCOM = {
    **{"type": "conversation", "id": "7", "created_at": AT},
    "source": {"id": "1", "body": "<p>It hums.</p>", "author": {"type": "user", "id": "5"}},
    "contacts": {"type": "contact.list", "contacts": [{"id": "5", "external_id": "u"}]},
    "conversation_parts": {
        "conversation_parts": [
            {"id": str(n), "part_type": kind, "body": body, "author": ANA, "created_at": AT}
            for n, (kind, body) in enumerate(
                [("note", "<p>Odd.</p>"), ("comment", "<p>Try the fan.</p>"), ("close", None)], 1
            )
        ]
    },
}
CHATWOOT = [
    {"id": n, "conversation_id": 7, "message_type": kind, "content": text, "created_at": AT}
    | {"private": text == "Odd.", "sender": {"id": 9, "name": "Ana"} if kind else {"id": 5}}
    for n, (kind, text) in enumerate(
        [(0, "It hums."), (1, "Odd."), (1, "Try the fan."), (2, "Closed")]
    )
]
CONTACT, VERIFIED = {"id": 5, "identifier": "u"}, {"hmac_verified": True}
HELPDESKS = [
    ("Zendesk", {"tickets": [zendesk(COMMENTS)], "users": PEOPLE}),
    ("Zendesk", {"ticket": zendesk(None), "comments": COMMENTS, "users": PEOPLE}),
    (
        "Zendesk",
        (json.dumps(zendesk(COMMENTS) | {"requester": PEOPLE[0], "assignee": PEOPLE[1]}) + "\n")
        * 2,
    ),
    ("Intercom", INTERCOM),
    ("Intercom", {"type": "conversation.list", "conversations": [INTERCOM]}),
    ("Chatwoot", {"meta": {"contact": CONTACT} | VERIFIED, "payload": CHATWOOT}),
    (
        "Chatwoot",
        {
            "data": {
                "payload": [{"id": 7, "meta": {"sender": CONTACT} | VERIFIED, "messages": CHATWOOT}]
            }
        },
    ),
]


@pytest.mark.parametrize(("source", "export"), HELPDESKS, ids=range(len(HELPDESKS)))
def test_a_helpdesks_ticket_is_a_thread_with_its_notes_apart(memory, load, source, export):
    report = load(export, "in.json")
    assert (report.source, report.problems) == (source, [])
    assert [(it.role, it.speaker, it.text, it.at) for it in memory.transcript("u", "7")] == [
        ("user", None, "It hums.", NOON),
        ("assistant", "Ana", "Try the fan.", NOON),
    ]
    assert [it.text for it in memory.notes("u", "7")] == ["Odd."]


def test_a_dry_run_tells_what_the_import_would_do_and_does_nothing(najimi, tmp_path, data_dir):
    rows = ["u,user,Hi,2026-03-04,,1", "v,agent,Hello,2026-03-06,,2", "v,agent,Hm,2026-03-06,yes,3"]
    (tmp_path / "in.csv").write_text("\n".join(["Acct,Sender,Body,Date,Private,Mood", *rows]))
    command = ("import", tmp_path / "in.csv", "--map", "Acct=user")
    code, out, _ = najimi(*command, "--dry-run")
    assert code == 0
    for told in ("Acct", "Customers 2: u, v", "2026-03-04", "2026-03-06", "Mood", "Judge calls 2"):
        assert told in out
    assert json.loads(najimi(*command, "--json").out)["discarded"] == 2
    assert "Judge calls 0" in najimi(*command, "--dry-run").out


@pytest.mark.parametrize(
    "column", ["Visible to=Agents", "公開設定=担当者のみ", "Shown to customer=No"]
)
def test_a_column_that_says_who_sees_a_row_is_a_doubt(load, column):
    heading, value = column.split("=")
    with pytest.raises(InputError, match=heading):
        load(f"user,role,text,{heading}\nu,agent,Rude man,{value}")


def test_an_account_and_a_remark_do_not_outrank_the_named_columns(memory, load):
    report = load(
        "user,account_id,Contact Number,role,content,comment,internal_note\n"
        "u,acme,555,user,Hello,,He rang twice\nu,acme,555,agent,,Rude man,"
    )
    assert [it.text for it in memory.transcript("u")] == ["Hello"]
    assert "internal_note" in report.unused
    with pytest.raises(InputError, match="could be the customer"):
        load("顧客,会員番号,role,text\n佐藤,17,user,Hello")


def test_a_private_conversation_and_a_hidden_sheet_reach_no_customer(memory, load, tmp_path):
    said = [{"role": "agent", "content": "Rude man"}]
    assert load({"user": "u", "type": "internal", "messages": said}, "in.json").notes == 1
    book = openpyxl.Workbook()
    for sheet, text in ((book.active, "Hello"), (book.create_sheet("Ours"), "Rude man")):
        sheet.append(["user", "role", "text"])
        sheet.append(["u", "agent", text])
    book["Ours"].sheet_state = "hidden"
    book.save(tmp_path / "in.xlsx")
    assert memory.import_file(tmp_path / "in.xlsx", judge=False).unused == ["hidden sheet Ours"]
    assert [it.text for it in memory.transcript("u")] == ["Hello"]


@pytest.mark.parametrize("at", ["2026-03-04 12:00", ""])
def test_importing_again_turns_a_row_that_was_taken_as_public_into_a_note(memory, load, at):
    content = f"user,role,text,at,Public\nu,agent,Rude man,{at},false"
    load(content, columns={"Public": "ignore"})
    load(content)
    assert (memory.transcript("u"), len(memory.notes("u"))) == ([], 1)


def test_html_keeps_its_links_and_talk_of_a_tag_is_text(memory, load):
    bodies = [
        "Why does <br> do nothing?",
        '<p>Mail <bo@a.example> or <a href="https://a.example">us</a></p>',
    ]
    load([{"role": "user", "content": it} for it in bodies], "in.json", user="u")
    assert {it.text for it in memory.transcript("u")} == {
        bodies[0],
        "Mail <bo@a.example> or us (https://a.example)",
    }


def test_chatwoot_messages_of_two_conversations_keep_their_customers(memory, load):
    common = {"message_type": 0, "private": False, "content": "Hello"}
    payload = [common | {"id": n, "conversation_id": n, "sender": {"id": n}} for n in (1, 2)]
    assert load({"payload": payload}, "in.json").customers == [
        f"chatwoot:conversation:{n}" for n in (1, 2)
    ]


def texts(memory, user="u"):
    return [it.text for it in memory.transcript(user)]


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("Hi, <b>my wifi</b> drops &amp; dies.", "Hi, my wifi drops & dies."),
        ("I can&#39;t log in", "I can't log in"),
        ('昨日から<span class="a">圏外</span>です', "昨日から圏外です"),
        ("Q&amp;A at a.example/?a=1&copy=2", "Q&A at a.example/?a=1&copy=2"),
        *((it, it) for it in ("R&D; AT&T", "I see `&amp;` here", "Is `<b>a</b>` allowed?")),
    ],
)
def test_inline_html_becomes_its_text(memory, load, body, text):
    load([{"user": "u", "role": "user", "text": body}], "in.json")
    assert texts(memory) == [text]


def test_intercom_shows_only_public_parts_and_only_the_customers_words_are_theirs(memory, load):
    parts = [
        ("assignment", "On it.", ANA),
        ("conversation_summary", "Seems rude.", ANA),
        ("some_new_type", "Odd.", ANA),
        ("comment", "I am her husband.", {"type": "user", "id": "6"}),
    ]
    listed = [
        {"id": kind, "part_type": kind, "body": body, "author": author, "created_at": AT}
        for kind, body, author in parts
    ]
    report = load(INTERCOM | {"conversation_parts": {"conversation_parts": listed}}, "in.json")
    assert texts(memory) == ["It hums.", "On it."]
    assert (report.notes, report.skipped_as) == (2, {"by a system or a third person": 1})


@pytest.mark.parametrize(
    "export",
    [
        {"tickets": [zendesk(COMMENTS) | {"subject": "異音"}], "users": PEOPLE},
        INTERCOM | {"source": INTERCOM["source"] | {"subject": "<p>異音</p>"}},
        {
            "meta": {"contact": CONTACT, "additional_attributes": {"mail_subject": "異音"}}
            | VERIFIED,
            "payload": [*CHATWOOT, CHATWOOT[2] | {"id": 9, "content": "Lost", "status": "failed"}],
        },
    ],
    ids=range(3),
)
def test_a_subject_opens_its_thread(memory, load, export):
    load(export, "in.json")
    assert load(export, "in.json").messages == 0
    assert texts(memory) == ["異音", "It hums.", "Try the fan."]


@pytest.mark.parametrize(
    ("export", "named"),
    [
        ({"tickets": [zendesk(COMMENTS) | {"id": 8, "requester_id": None}, zendesk(COMMENTS)]}, 8),
        ({"tickets": [{"id": 8, "description": "Hi"}, zendesk(COMMENTS)]}, 8),
        ({"conversations": [{"type": "conversation", "id": 9, "contacts": []}, INTERCOM]}, 9),
    ],
    ids=range(3),
)
def test_a_broken_ticket_is_named_and_the_rest_of_its_page_goes_in(load, export, named):
    report = load(export, "in.json")
    assert (report.messages, report.bad) == (2, 1)
    assert f" {named}: It has no " in report.problems[0]


@pytest.mark.parametrize("submitter", [5, 9])
@pytest.mark.parametrize("order", [(None, COMMENTS), (COMMENTS, None)], ids=range(2))
def test_a_ticket_with_and_without_its_comments_opens_once(memory, load, order, submitter):
    more = {"subject": "Noise", "created_at": str(NOON), "submitter_id": submitter}
    for comments in order:
        assert load({"tickets": [zendesk(comments) | more]}, "in.json").problems == []
    assert texts(memory, "5") == ["Noise", "It hums.", "Try the fan."]


def test_a_table_without_text_says_so_and_has_a_way_on(memory, load):
    with pytest.raises(InputError, match="None of the columns user, role, Said"):
        load("user,role,Said\nu,user,Hi")
    content = "Id,Requester,Requester id,Subject,Status\n7,Mika,5,It hums,Open"
    with pytest.raises(InputError, match=r"Zendesk's CSV.*JSON"):
        load(content)
    load(content, columns={"Subject": "content", "role:": "user", "Id": "thread"})
    assert [it.text for it in memory.transcript("5", "7")] == ["It hums"]


def test_any_role_can_be_named(memory, load):
    content = "user,Direction,text\nu,In,a\nu,Out,b\nu,折返し,c"
    assert "role:折返し=" in load(content, dry_run=True).problems[0]
    load(content, columns={"role:折返し": "assistant"})
    assert [it.role for it in memory.transcript("u")] == ["user", "assistant", "assistant"]
    with pytest.raises(InputError, match="'boss' is no role"):
        load(content, columns={"role:折返し": "boss"})
