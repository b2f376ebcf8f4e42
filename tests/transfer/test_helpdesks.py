"""Who said what in a helpdesk's file, how its tickets stand, and what it lacks."""

import pytest
from fakes import note, noted

from najimi import InputError
from najimi.errors import OutageError
from najimi.graph.judging import Judging

AT = "2026-03-02T10:00:00Z"
PROBLEM, PROMISE = "My lamp flickers.", "We will send a new one by Friday."
ANA = {"id": 9, "name": "Ana", "role": "agent"}


def comment(number, author, body, **more):
    return {
        "id": number,
        "author_id": author,
        "body": body,
        "public": True,
        "created_at": AT,
    } | more


def ticket(*replies, **more):
    comments = [comment(1, 5, PROBLEM), *replies]
    return {"id": 7, "requester": {"id": 5, "name": "美香"}, "comments": comments} | more


def intercom(*parts, **more):
    customer = {"type": "user", "id": "5"}
    listed = [
        {"id": str(n), "part_type": kind, "body": body, "created_at": AT}
        | {"author": customer if is_theirs else {"type": "admin", "id": "9"}}
        for n, (kind, is_theirs, body) in enumerate(parts)
    ]
    talk = {"type": "conversation", "id": "7", "created_at": AT}
    talk["source"] = {"body": PROBLEM, "author": customer}
    return talk | {"conversation_parts": {"conversation_parts": listed}} | more


def chatwoot(*said, verified=True, channel="Channel::WebWidget", **more):
    messages = [
        {"id": n, "conversation_id": 7, "message_type": kind, "content": text}
        | {"private": False, "created_at": AT}
        for n, (kind, text) in enumerate(said)
    ]
    meta = {"sender": {"id": 3, "identifier": "5"}, "hmac_verified": verified, "channel": channel}
    return {"id": 7, "meta": meta, "messages": messages} | more


def said(memory, user="5"):
    return [(message.role, message.text) for message in memory.transcript(user)]


@pytest.mark.parametrize(
    ("more", "is_support", "bad"),
    [
        ({}, False, 1),
        ({"collaborator_ids": [9]}, False, 0),
        ({"email_cc_ids": [9]}, False, 0),
        ({"collaborator": [ANA | {"role": "end-user"}]}, False, 0),
        ({"collaborator": [ANA]}, True, 0),
        ({"assignee_id": 9}, True, 0),
        ({"follower_ids": [9], "collaborator_ids": [9]}, True, 0),
    ],
)
def test_an_author_is_support_only_if_the_file_shows_it(memory, load, more, is_support, bad):
    report = load(ticket(comment(2, 9, PROMISE), **more), "in.json")
    assert (("assistant", PROMISE) in said(memory), report.bad) == (is_support, bad)


def test_an_unknown_author_can_be_named_or_be_shown_by_a_later_ticket(memory, load):
    unknown = ticket(comment(2, 9, PROMISE))
    assert "role:9=assistant" in load(unknown, "in.json").problems[0]
    assert load(unknown, "in.json", columns={"role:9": "assistant"}, dry_run=True).messages == 1
    later = {"id": 8, "requester_id": 6, "description": "Hi", "assignee_id": 9}
    assert load([unknown, later], "in.json").problems == []
    assert said(memory)[-1] == ("assistant", PROMISE)


CHAT = (
    "(10:01:00) *** 美香 joined the chat ***\n(10:01:02) 美香: 返金して\n金曜までに\n"
    "(10:02:10 AM) Ana: No: we can replace it.\n(10:03:00) Web User 65ab: OK\n(10:04:00) Bo: I pay."
)


def test_a_chat_in_one_comment_is_split_by_speaker(memory, load):
    chat = comment(2, -1, CHAT, via={"channel": "chat_transcript"})
    export = ticket(chat, assignee=ANA, subject="Conversation with 美香")
    assert "role:Bo=" in load(export, "in.json").problems[0]
    assert said(memory)[1:] == [
        ("user", "返金して\n金曜までに"),
        ("assistant", "No: we can replace it."),
        ("user", "OK"),
    ]
    assert load(export, "in.json").messages == 0


def test_a_chat_that_the_customer_pastes_is_their_own_words(memory, load):
    load(ticket(comment(2, 5, CHAT, via={"channel": "email"}), assignee=ANA), "in.json")
    assert said(memory) == [("user", PROBLEM), ("user", CHAT)]


@pytest.mark.parametrize(
    ("export", "missing"),
    [
        ({"ticket": ticket(), "next_page": "https://a.example/2"}, "further page"),
        ({"ticket": ticket(), "meta": {"has_more": True}}, "further page"),
        ({"tickets": [ticket()], "next_page": "https://a.example/2", "end_of_stream": True}, None),
        (ticket(comments=None, description=PROBLEM), "only their description"),
        ({"conversations": [intercom()], "pages": {"next": {"page": 2}}}, "further page"),
        (intercom(conversation_parts=None), "only their opening"),
        (intercom(conversation_parts={"conversation_parts": [], "total_count": 9}), "only some"),
        (chatwoot((1, "Bye"), last_non_activity_message={}), "only their last"),
    ],
    ids=range(8),
)
def test_history_that_a_file_lacks_is_mentioned(load, export, missing):
    lines = load(export, "in.json").missing
    assert [missing in line for line in lines] == ([True] if missing else [])


def test_zendesks_event_log_is_refused_by_name(load):
    with pytest.raises(InputError, match="Zendesk's ticket events") as refusal:
        load({"ticket_events": [{"id": 1, "ticket_id": 2, "child_events": []}]}, "in.json")
    assert "--map" not in str(refusal.value)


@pytest.mark.parametrize("kind", ["away_mode_assignment", "unsnoozed", "assign_and_unsnooze"])
def test_a_reply_that_also_moves_an_intercom_conversation_is_a_message(memory, load, kind):
    parts = (kind, True, "Any news?"), (kind, False, PROMISE), ("note_and_unsnooze", False, "Odd.")
    assert load(intercom(*parts), "in.json").notes == 1
    assert said(memory)[1:] == [("user", "Any news?"), ("assistant", PROMISE)]


@pytest.mark.parametrize("source", [None, "email"])
def test_a_mails_subject_is_never_supports_for_heading_a_page(memory, load, source):
    extras = {"mail_subject": "I want a refund", "source": source}
    load(chatwoot((1, "Bye"), additional_attributes=extras), "in.json")
    assert said(memory) == [("user", "I want a refund")] * bool(source) + [("assistant", "Bye")]


@pytest.mark.parametrize(
    ("channel", "customer"),
    [("Channel::WebWidget", "chatwoot:conversation:7"), ("Channel::Email", "chatwoot:3")],
)
def test_an_identifier_that_nobody_verified_files_nothing_under_it(memory, load, channel, customer):
    report = load(chatwoot((0, PROBLEM), verified=False, channel=channel), "in.json")
    assert memory.customers() == [customer]
    assert "no proof" in report.missing[0]


def table(status):
    rows = [f"5,7,{status},{AT},{row}" for row in (f"user,{PROBLEM}", f"agent,{PROMISE}")]
    return "\n".join(["user,ticket,Status,at,role,text", *rows])


@pytest.fixture
def finds_a_promise(model):
    model.verdicts.append(noted(note("problem", PROBLEM)))
    model.on_support.append(noted(note("promise", PROMISE, business_days=3)))


def standing(memory):
    return [case.status for case in memory.cases("5")], len(memory.overdue_promises())


@pytest.mark.usefixtures("finds_a_promise")
@pytest.mark.parametrize(
    "export",
    [
        ticket(comment(2, 9, PROMISE), assignee=ANA, status="solved"),
        intercom(("comment", False, PROMISE), state="closed"),
        chatwoot((0, PROBLEM), (1, PROMISE), status="resolved"),
        table("Closed"),
        table("対応完了"),
    ],
    ids=range(5),
)
def test_a_solved_ticket_leaves_nothing_open(memory, load, export):
    load(export, "in.csv" if isinstance(export, str) else "in.json", judge=True)
    assert standing(memory) == (["resolved"], 0)


@pytest.mark.usefixtures("finds_a_promise")
def test_a_later_file_resolves_a_ticket_once(memory, load):
    load(table("Open"), judge=True)
    assert standing(memory) == (["open"], 1)
    load(table("Solved"))
    resolved = memory.cases("5")
    load(table("Solved"))
    assert (standing(memory), memory.cases("5")) == ((["resolved"], 0), resolved)


@pytest.mark.conformance
def test_a_solved_ticket_is_resolved_by_whoever_judges_it_later(memory, load, model):
    model.verdicts.extend([OutageError("down"), noted(note("problem", PROBLEM))])
    model.on_support.append(noted(note("promise", PROMISE, business_days=3)))
    assert load(table("Solved"), judge=True).unjudged == 2
    for message in memory.transcript("5"):
        Judging(memory.services).judge("5", message.source_id)
    assert standing(memory) == (["resolved"], 0)
    assert [entry.result for entry in memory.cases("5")[0].entries] == ["kept"]
