"""Zendesk's, Intercom's and Chatwoot's conversations, as rows under our own field names."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from najimi.errors import InputError
from najimi.stores.layers.transcript import derived_id
from najimi.text.folding import fold
from najimi.text.secrets import mask

Json = Mapping[str, Any]
Fields = dict[str, Any]
Found = Iterator[tuple[str, Callable[[], list[Fields]]]]
"""Each conversation's name, and how to read it, so that a broken one spoils no other."""

_CHATWOOT_ROLES = {0: "user", "incoming": "user", 1: "assistant", "outgoing": "assistant"}
_INTERCOM_CUSTOMERS = ("user", "lead", "contact")
# A reply that also assigns, opens or closes a conversation has that type. Any other is for staff.
_INTERCOM_PUBLIC = ("comment", "quick_reply", "assignment", "assign_and_reopen", "open", "close")
_MISSHAPEN = (AttributeError, KeyError, IndexError, TypeError)


class Conversation(NamedTuple):
    name: str
    rows: list[Fields]
    problem: str = ""


class Conversations(NamedTuple):
    source: str
    each: list[Conversation]


def read(value: Json) -> Conversations | None:
    """None if the value has none of their shapes. A page of a list counts as well."""
    for source, find in (("Zendesk", _zendesk), ("Intercom", _intercom), ("Chatwoot", _chatwoot)):
        try:
            if each := [_conversation(source, *it) for it in find(value)]:
                return Conversations(source, each)
        except _MISSHAPEN as error:
            raise InputError(_misshapen(source, error)) from None
    return None


def _conversation(source: str, name: str, rows: Callable[[], list[Fields]]) -> Conversation:
    try:
        return Conversation(name, rows())
    except InputError as error:
        return Conversation(name, [], str(error))
    except _MISSHAPEN as error:
        return Conversation(name, [], _misshapen(source, error))


def _misshapen(source: str, error: Exception) -> str:
    lacks = f"it lacks {error}" if isinstance(error, KeyError) else "a part is misshapen"
    return f"It looks like an export from {source}, but {lacks}."


def _with_subject(subject: object, rows: list[Fields]) -> list[Fields]:
    """A message of its own, from whoever opened the thread, unless the opening repeats it."""
    if not (rows and isinstance(subject, str) and subject.strip()):
        return rows
    opening = rows[0]
    if fold(subject).rstrip(".") in fold(str(opening["content"])):
        return rows
    key = derived_id("subject", opening["thread"], opening["role"], mask(subject))
    return [opening | {"id": key, "content": subject}, *rows]


def _objects(value: object) -> list[Json]:
    listed = value if isinstance(value, list) else [value]
    return [it for it in listed if isinstance(it, Mapping)]


def _zendesk(page: Json) -> Found:
    if "messages" in page:  # Our own layout, with a ticket's fields beside it.
        return
    tickets = _objects(page.get("tickets") or page.get("ticket") or page)
    comments = [_objects(it.get("comments") or page.get("comments")) for it in tickets]
    has_comments = any("author_id" in it for own in comments for it in own)
    if not (has_comments or any("description" in it and _is_a_ticket(it) for it in tickets)):
        return
    if tickets == [page] and not _is_a_ticket(page):
        raise InputError("Zendesk's comments need their ticket, which names the customer.")
    people = {it.get("id"): it for it in _objects(page.get("users"))}
    for ticket, own in zip(tickets, comments, strict=True):
        for part in ("requester", "assignee", "submitter", "collaborator"):
            people |= {it.get("id"): it for it in _objects(ticket.get(part))}
        yield f"ticket {ticket.get('id')}", partial(_zendesk_ticket, ticket, own, people)


def _is_a_ticket(value: Json) -> bool:
    return "id" in value and bool(value.keys() & {"requester_id", "requester"})


def _zendesk_comments(ticket: Json, comments: list[Json], customer: object) -> list[Json]:
    """The description is the first comment, and has one id whether or not the comments came."""
    submitter = ticket.get("submitter_id") or (ticket.get("submitter") or {}).get("id")
    is_theirs = submitter in (None, customer)
    described = {"id": f"ticket-{ticket['id']}", "body": ticket.get("description")}
    if not comments:  # Support's description may be private, and nothing here says so.
        author = {"author_id": customer, "created_at": ticket.get("created_at")}
        return [described | author | {"public": is_theirs}]
    first, *rest = sorted(comments, key=lambda it: str(it.get("created_at")))
    is_the_description = described["body"] and (
        described["body"] in (first.get("body"), first.get("plain_body"))
        or first.get("created_at") == ticket.get("created_at", "")
    )
    # Under the same id, the note that is made of support's description would replace it.
    if not is_the_description or (first["public"] and not is_theirs):
        return [first, *rest]
    return [{**first, **described}, *rest]


def _zendesk_ticket(ticket: Json, comments: list[Json], people: Mapping[Any, Json]) -> list[Fields]:
    if not (customer := ticket.get("requester_id") or (ticket.get("requester") or {}).get("id")):
        raise InputError("It has no requester, so its customer is unknown.")
    rows = []
    for it in _zendesk_comments(ticket, comments, customer):
        author = people.get(it["author_id"], {})
        role = "user" if it["author_id"] == customer else "assistant"
        is_on_copy = not author and it["author_id"] in (ticket.get("email_cc_ids") or ())
        if role == "assistant" and (is_on_copy or author.get("role") == "end-user"):
            role = "other"  # Somebody on copy, who speaks for neither side.
        rows.append(
            {
                "user": people.get(customer, {}).get("external_id") or customer,
                "thread": ticket["id"],
                "id": it.get("id"),
                "role": role if it["public"] else "note",
                "speaker": None if role == "user" else author.get("name") or "support",
                "content": it.get("body") or it.get("plain_body") or it.get("html_body"),
                "at": it.get("created_at"),
                "deleted": [ticket.get("status") == "deleted"],
            }
        )
    return _with_subject(ticket.get("subject"), rows)


def _intercom(page: Json) -> Found:
    for talk in _objects(page.get("conversations") or page):
        is_one = talk.get("type") == "conversation" and talk.keys() & {"source", "contacts"}
        if is_one and "messages" not in talk:
            yield f"conversation {talk.get('id')}", partial(_intercom_conversation, talk)


def _intercom_conversation(talk: Json) -> list[Fields]:
    contacts = talk.get("contacts") or []
    contacts = contacts["contacts"] if isinstance(contacts, Mapping) else contacts
    # An opening message and a part are numbered apart, and can have the same id.
    opening = {**(talk.get("source") or {}), "id": f"conversation-{talk['id']}"}
    opening |= {"created_at": talk.get("created_at"), "part_type": "comment"}
    opener = opening.get("author") or {}
    if not (contacts or opener.get("type") in _INTERCOM_CUSTOMERS):
        raise InputError("It has no contact, so its customer is unknown.")
    contact = max(contacts or [opener], key=lambda it: it.get("id") == opener.get("id"))
    rows = []
    for it in [opening, *((talk.get("conversation_parts") or {}).get("conversation_parts") or [])]:
        author, role = it.get("author") or {}, "assistant"
        if author.get("type") in _INTERCOM_CUSTOMERS:
            role = "user" if author["id"] == contact["id"] else "other"
        rows.append(
            {
                "user": contact.get("external_id") or contact["id"],
                "thread": talk["id"],
                "id": it.get("id"),
                "role": role if it.get("part_type") in _INTERCOM_PUBLIC else "note",
                "speaker": (author.get("name") or "support") if role == "assistant" else None,
                "content": it.get("body"),
                "is_html": True,
                "at": it.get("created_at"),
                "deleted": [it.get("redacted")],
            }
        )
    return _with_subject(opening.get("subject"), rows)


def _chatwoot(page: Json) -> Found:
    page = next(iter(_objects(page.get("data"))), page)
    payload = _objects(page.get("payload"))
    for talk in payload if payload and "messages" in payload[0] else [page]:
        messages = _objects(talk.get("messages") or talk.get("payload"))
        if not (messages and all({"message_type", "private"} <= it.keys() for it in messages)):
            continue
        if not any("conversation_id" in it or "sender" in it for it in messages):
            continue
        threads = defaultdict[Any, list[Json]](list)
        for it in messages:
            threads[it.get("conversation_id") or talk["id"]].append(it)
        about = talk if len(threads) == 1 else {}
        for thread, own in threads.items():
            yield f"conversation {thread}", partial(_chatwoot_conversation, thread, about, own)


def _chatwoot_conversation(thread: object, talk: Json, messages: list[Json]) -> list[Fields]:
    meta = talk.get("meta") or {}
    senders = (it.get("sender") for it in messages if is_theirs(it))
    named = meta.get("contact") or meta.get("sender") or next(senders, None)
    contact = (named["payload"][0] if "payload" in named else named) if named else {}
    whose = {"user": chatwoot_customer(contact), "thread": thread}
    extras = talk.get("additional_attributes") or meta.get("additional_attributes") or {}
    rows = [chatwoot_message(it) | whose for it in messages]
    said = [it for it in rows if it["role"] != "other"]
    return _with_subject(extras.get("mail_subject"), said) + [
        it for it in rows if it["role"] == "other"
    ]


def is_theirs(message: Json) -> bool:
    return _CHATWOOT_ROLES.get(message["message_type"]) == "user"


def chatwoot_customer(contact: Json) -> Any:
    """Chatwoot's own numbers are marked, so that none is taken for one of the shop's ids."""
    return contact.get("identifier") or (contact.get("id") and f"chatwoot:{contact['id']}")


def chatwoot_message(message: Json) -> Fields:
    """The other two types, activity and template, are written by Chatwoot itself."""
    role, sender = (
        _CHATWOOT_ROLES.get(message["message_type"], "other"),
        message.get("sender") or {},
    )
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
