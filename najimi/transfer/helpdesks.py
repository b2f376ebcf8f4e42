"""Zendesk's, Intercom's and Chatwoot's conversations, as rows under our own field names."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from najimi.errors import InputError

Json = Mapping[str, Any]
Fields = dict[str, Any]

_CHATWOOT_ROLES = {0: "user", "incoming": "user", 1: "assistant", "outgoing": "assistant"}
_INTERCOM_CUSTOMERS = ("user", "lead", "contact")


class Conversations(NamedTuple):
    source: str
    rows: list[Fields]


def read(value: Json) -> Conversations | None:
    """None if the value has none of their shapes. A page of a list counts as well."""
    for source, rows_of in (
        ("Zendesk", _zendesk),
        ("Intercom", _intercom),
        ("Chatwoot", _chatwoot),
    ):
        try:
            if rows := list(rows_of(value)):
                return Conversations(source, rows)
        except (AttributeError, KeyError, IndexError, TypeError) as error:
            lacks = f"it lacks {error}" if isinstance(error, KeyError) else "a part is misshapen"
            raise InputError(f"It looks like an export from {source}, but {lacks}.") from None
    return None


def _objects(value: object) -> list[Json]:
    listed = value if isinstance(value, list) else [value]
    return [it for it in listed if isinstance(it, Mapping)]


def _zendesk(page: Json) -> Iterator[Fields]:
    if "messages" in page:  # Our own layout, with a ticket's fields beside it.
        return
    people = {it.get("id"): it for it in _objects(page.get("users"))}
    for ticket in _objects(page.get("tickets") or page.get("ticket") or page):
        comments = _objects(ticket.get("comments") or page.get("comments"))
        requester = _objects(ticket.get("requester"))
        is_ticket = ticket.keys() & {"requester_id", "requester"} and "id" in ticket
        if not (
            any("author_id" in it for it in comments) or (is_ticket and "description" in ticket)
        ):
            continue
        if not is_ticket:
            raise InputError("Zendesk's comments need their ticket, which names the customer.")
        for person in (*requester, *_objects([ticket.get("assignee"), ticket.get("submitter")])):
            people[person.get("id")] = person
        people |= {it.get("id"): it for it in _objects(ticket.get("collaborator"))}
        yield from _zendesk_ticket(ticket, comments, people)


def _zendesk_ticket(ticket: Json, comments: list[Json], people: Mapping[Any, Json]) -> list[Fields]:
    customer = ticket.get("requester_id") or ticket["requester"]["id"]
    if not comments:
        # The description is the first comment, which may be private, and nothing here says so.
        submitter = ticket.get("submitter_id") or (ticket.get("submitter") or {}).get("id")
        is_theirs = submitter in (None, customer)
        first = {"id": f"ticket-{ticket['id']}", "body": ticket["description"], "public": is_theirs}
        comments = [first | {"author_id": customer, "created_at": ticket.get("created_at")}]
    rows = []
    for it in comments:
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
                "deleted": ticket.get("status") == "deleted",
            }
        )
    return rows


def _intercom(page: Json) -> Iterator[Fields]:
    for talk in _objects(page.get("conversations") or page):
        is_one = talk.get("type") == "conversation" and talk.keys() & {"source", "contacts"}
        if not is_one or "messages" in talk:
            continue
        contacts = talk.get("contacts") or []
        contacts = contacts["contacts"] if isinstance(contacts, Mapping) else contacts
        opening = {**(talk.get("source") or {}), "created_at": talk.get("created_at")}
        contact = contacts[0] if contacts else opening["author"]
        parts = (talk.get("conversation_parts") or {}).get("conversation_parts") or []
        for number, it in enumerate([opening, *parts]):
            author = it.get("author") or {}
            role = "assistant"
            if author.get("type") in _INTERCOM_CUSTOMERS:
                role = "user" if len(contacts) < 2 or author["id"] == contact["id"] else "other"
            yield {
                "user": contact.get("external_id") or contact["id"],
                "thread": talk["id"],
                # An opening message and a part are numbered apart, and can have the same id.
                "id": it.get("id") if number else f"conversation-{talk['id']}",
                "role": "note" if "note" in str(it.get("part_type")) else role,
                "speaker": (author.get("name") or "support") if role == "assistant" else None,
                "content": it.get("body"),
                "is_html": True,
                "at": it.get("created_at"),
                "deleted": it.get("redacted"),
            }


def _chatwoot(page: Json) -> Iterator[Fields]:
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
        meta = (talk.get("meta") or {}) if len(threads) == 1 else {}
        for thread, own in threads.items():
            senders = (it.get("sender") for it in own if is_theirs(it))
            named = meta.get("contact") or meta.get("sender") or next(senders, None)
            contact = (named["payload"][0] if "payload" in named else named) if named else {}
            for it in own:
                yield chatwoot_message(it) | {"user": chatwoot_customer(contact), "thread": thread}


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
        "deleted": (message.get("content_attributes") or {}).get("deleted"),
    }
