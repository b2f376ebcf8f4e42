"""Chatwoot's conversations and messages."""

from collections import defaultdict
from functools import partial
from typing import Any

from najimi.text.chatwoot import PREFIX, customer_id
from najimi.transfer.helpdesks.conversations import (
    Fields,
    Found,
    Gathered,
    Json,
    objects,
    with_subject,
)
from najimi.transfer.identifiers import is_placeholder

_ROLES = {0: "user", "incoming": "user", 1: "assistant", "outgoing": "assistant"}
"""The other two types, activity and template, are written by Chatwoot itself."""
_MESSAGES_IN_A_PAGE = 20


def find(page: Json, gathered: Gathered) -> Found:
    page = next(iter(objects(page.get("data"))), page)
    payload = objects(page.get("payload"))
    is_a_list = bool(payload) and "messages" in payload[0]
    for talk in payload if is_a_list else [page]:
        messages = objects(talk.get("messages") or talk.get("payload"))
        if not (messages and all({"message_type", "private"} <= one.keys() for one in messages)):
            continue
        if not any("conversation_id" in one or "sender" in one for one in messages):
            continue
        if is_a_list and ((page.get("meta") or {}).get("all_count") or 0) > len(payload):
            gathered.lacks("Chatwoot has more conversations than this page lists")
        threads = defaultdict[Any, list[Json]](list)
        for message in messages:
            threads[message.get("conversation_id") or talk["id"]].append(message)
        about = talk if len(threads) == 1 else {}
        for thread, own in threads.items():
            yield f"conversation {thread}", partial(_rows, thread, about, own, gathered)


def _rows(thread: object, talk: Json, messages: list[Json], gathered: Gathered) -> list[Fields]:
    if len(messages) == 1 and "last_non_activity_message" in talk:
        gathered.lacks("Conversations with only their last message", thread)
    elif len(messages) == _MESSAGES_IN_A_PAGE and "payload" in talk:
        gathered.lacks("Conversations that fill a page, and may have earlier messages", thread)
    shared = {
        "user": _customer(thread, talk, messages, gathered),
        "thread": thread,
        "solved": talk.get("status") == "resolved",
    }
    rows = [_message(message) | shared for message in messages]
    said = [row for row in rows if row["role"] != "other"]
    extras = talk.get("additional_attributes") or _meta(talk).get("additional_attributes") or {}
    # A page may begin anywhere, so a reply at its top does not show that support opened the thread.
    is_theirs = extras.get("source") == "email" or (said and said[0]["role"] == "user")
    author: Fields = {"role": "user" if is_theirs else "note", "speaker": None, "deleted": []}
    subject = extras.get("mail_subject")
    return with_subject(subject, said, **author) + [row for row in rows if row["role"] == "other"]


def _meta(talk: Json) -> Json:
    return talk.get("meta") or {}


def _customer(thread: object, talk: Json, messages: list[Json], gathered: Gathered) -> str:
    meta = _meta(talk)
    senders = (one.get("sender") for one in messages if _ROLES.get(one["message_type"]) == "user")
    named = meta.get("contact") or meta.get("sender") or next(senders, None)
    contact = (named["payload"][0] if "payload" in named else named) if named else {}
    if is_placeholder(contact.get("identifier") or ""):
        contact = {**contact, "identifier": None}
    channel = talk.get("channel") or meta.get("channel")
    customer = customer_id(
        conversation=thread,
        channel=channel,
        contact=contact,
        verified=meta.get("hmac_verified"),
        contact_inbox=talk.get("contact_inbox"),
    )
    if contact.get("identifier") and customer.startswith(PREFIX):
        what = "Conversations with no proof of the contact's identifier, kept under chatwoot: ids"
        gathered.lacks(what, thread)
    return customer


def _message(message: Json) -> Fields:
    role, sender = _ROLES.get(message["message_type"], "other"), message.get("sender") or {}
    return {
        "id": message.get("id"),
        "role": "note" if message["private"] and role != "other" else role,
        "speaker": None if role == "user" else sender.get("name") or "support",
        "content": message.get("content"),
        "at": message.get("created_at"),
        "deleted": [
            (message.get("content_attributes") or {}).get("deleted"),
            message.get("status") == "failed",
        ],
    }
