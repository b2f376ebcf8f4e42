"""Intercom's conversations and their parts."""

from collections.abc import Mapping
from functools import partial

from najimi.errors import InputError
from najimi.transfer.helpdesks.conversations import (
    Fields,
    Found,
    Gathered,
    Json,
    objects,
    with_subject,
)
from najimi.transfer.identifiers import is_placeholder

_CUSTOMERS = ("user", "lead", "contact")
# A reply that also assigns, opens, snoozes or closes a conversation has that type.
_REPLIES = ("comment", "quick_reply", "open", "close", "snoozed", "unsnoozed")


def find(page: Json, gathered: Gathered) -> Found:
    for talk in objects(page.get("conversations") or page):
        is_one = talk.get("type") == "conversation" and talk.keys() & {"source", "contacts"}
        if is_one and "messages" not in talk:
            if (page.get("pages") or {}).get("next"):
                gathered.lacks("Intercom has a further page, which is not in this one")
            yield f"conversation {talk.get('id')}", partial(_rows, talk, gathered)


def _rows(talk: Json, gathered: Gathered) -> list[Fields]:
    contacts = talk.get("contacts") or []
    contacts = contacts["contacts"] if isinstance(contacts, Mapping) else contacts
    # An opening message and a part are numbered apart, and can have the same id.
    opening = {**(talk.get("source") or {}), "id": f"conversation-{talk['id']}"}
    opening |= {"created_at": talk.get("created_at"), "part_type": "comment"}
    opener = opening.get("author") or {}
    if not (contacts or opener.get("type") in _CUSTOMERS):
        raise InputError("It has no contact, so its customer is unknown.")
    contact = max(contacts or [opener], key=lambda person: person.get("id") == opener.get("id"))
    external_id = contact.get("external_id")
    rows = []
    for part in [opening, *_parts(talk, gathered)]:
        role, name = _role(part, contact), (part.get("author") or {}).get("name")
        rows.append(
            {
                "user": contact["id"] if is_placeholder(external_id or "") else external_id,
                "thread": talk["id"],
                "id": part.get("id"),
                "role": role,
                "speaker": None if role == "user" else name or "support",
                "content": part.get("body"),
                "is_html": True,
                "at": part.get("created_at"),
                "deleted": [part.get("redacted")],
                "solved": talk.get("state") == "closed",
                "solved_at": talk.get("updated_at"),
            }
        )
    return with_subject(opening.get("subject"), rows)


def _parts(talk: Json, gathered: Gathered) -> list[Json]:
    listed = talk.get("conversation_parts") or {}
    parts = objects(listed.get("conversation_parts"))
    if not listed:
        gathered.lacks("Conversations with only their opening message", talk["id"])
    elif (listed.get("total_count") or 0) > len(parts):
        gathered.lacks("Conversations with only some of their parts", talk["id"])
    return parts


def _role(part: Json, contact: Json) -> str:
    """A teammate's part of a type that we do not know may be private."""
    author, kind = part.get("author") or {}, str(part.get("part_type"))
    if "note" in kind.split("_"):
        return "note"
    if author.get("type") in _CUSTOMERS:
        return "user" if author["id"] == contact["id"] else "other"
    is_a_reply = kind in _REPLIES or kind.startswith("assign_and_") or kind.endswith("assignment")
    return "assistant" if is_a_reply else "note"
