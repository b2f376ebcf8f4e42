"""Zendesk's tickets and comments."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from najimi.errors import InputError
from najimi.text.folding import fold
from najimi.text.roles import known_role
from najimi.transfer.columns import DoubtError
from najimi.transfer.helpdesks.conversations import (
    Fields,
    Found,
    Gathered,
    Json,
    objects,
    with_subject,
)
from najimi.transfer.identifiers import is_placeholder

_SYSTEM = -1
"""The author of what Zendesk writes by itself, such as a chat's transcript."""
_CHATS = ("chat", "chat_transcript", "native_messaging")
_TURN = re.compile(r"^\((?:[\d-]{10} )?\d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?\) ", re.MULTILINE)
_EVENT = re.compile(r"\*\*\*|\A[^:\n]+ uploaded:")
_TITLE_OF_A_CHAT = re.compile(r"\A(?:Conversation|Chat) with (.+)|\A(.+?) ?との(?:会話|チャット)")
_UNNAMED_VISITOR = re.compile(r"(?:web user|visitor) [\da-f]+")
_LOGS = {"ticket_events": "ticket events", "audits": "ticket audits"}


def find(page: Json, gathered: Gathered) -> Found:
    if "messages" in page:  # Our own layout, with a ticket's fields beside it.
        return
    for log in (name for key, name in _LOGS.items() if isinstance(page.get(key), list)):
        raise DoubtError(
            f"It holds Zendesk's {log}, which do not say whose each ticket is."
            " Import Zendesk's JSON export of tickets, or tickets with their comments."
        )
    tickets = objects(page.get("tickets") or page.get("ticket") or page)
    comments = [objects(ticket.get("comments") or page.get("comments")) for ticket in tickets]
    has_comments = any("author_id" in comment for own in comments for comment in own)
    if not (has_comments or any("description" in one and _is_a_ticket(one) for one in tickets)):
        return
    if tickets == [page] and not _is_a_ticket(page):
        raise InputError("Zendesk's comments need their ticket, which names the customer.")
    if _has_more(page):
        gathered.lacks("Zendesk has a further page, which is not in this one")
    people = _people(page, tickets)
    for key, person in people.items():
        if person.get("role") in ("agent", "admin"):
            gathered.staff[key] = person.get("name") or gathered.staff.get(key)
    for ticket, own in zip(tickets, comments, strict=True):
        yield f"ticket {ticket.get('id')}", _Ticket(ticket, own, people, gathered).rows


def _is_a_ticket(value: Json) -> bool:
    return "id" in value and bool(value.keys() & {"requester_id", "requester"})


def _has_more(page: Json) -> bool:
    """An incremental export names a next page even at its end."""
    if "end_of_stream" in page:
        return not page["end_of_stream"]
    return bool(page.get("next_page") or (page.get("meta") or {}).get("has_more"))


def _people(page: Json, tickets: list[Json]) -> dict[Any, Json]:
    """Only an agent can be assigned a ticket, or follow one."""
    people: dict[Any, Json] = {}
    described = objects(page.get("users"))
    for ticket in tickets:
        for key in [_id_of(ticket, "assignee"), *(ticket.get("follower_ids") or ())]:
            people[key] = {"role": "agent"}
        for part in ("requester", "assignee", "submitter", "collaborator"):
            described += objects(ticket.get(part))
    for person in described:
        people[person.get("id")] = {**people.get(person.get("id"), {}), **person}
    people.pop(None, None)
    return people


def _id_of(ticket: Json, part: str) -> object:
    return ticket.get(f"{part}_id") or (ticket.get(part) or {}).get("id")


def _is_from_a_chat(value: Json) -> bool:
    return (value.get("via") or {}).get("channel") in _CHATS


@dataclass
class _Ticket:
    ticket: Json
    comments: list[Json]
    people: Mapping[Any, Json]
    gathered: Gathered

    def rows(self) -> list[Fields]:
        if not self._requester:
            raise InputError("It has no requester, so its customer is unknown.")
        external_id = self.people.get(self._requester, {}).get("external_id")
        shared = {
            "user": self._requester if is_placeholder(external_id or "") else external_id,
            "thread": self.ticket["id"],
            "deleted": [self.ticket.get("status") == "deleted"],
            "solved": self.ticket.get("status") in ("solved", "closed"),
            "solved_at": self.ticket.get("updated_at"),
        }
        rows = [row | shared for comment in self._comments() for row in self._said(comment)]
        return rows if self._chat_title else with_subject(self.ticket.get("subject"), rows)

    @property
    def _requester(self) -> object:
        return _id_of(self.ticket, "requester")

    @property
    def _chat_title(self) -> re.Match[str] | None:
        """Zendesk writes a chat's subject itself, and repeats it as the description."""
        is_a_chat = any(map(_is_from_a_chat, [self.ticket, *self.comments]))
        return _TITLE_OF_A_CHAT.fullmatch(str(self.ticket.get("subject"))) if is_a_chat else None

    def _comments(self) -> list[Json]:
        """The description is the first comment, and has one id whether or not the comments came."""
        ticket = self.ticket
        is_theirs = _id_of(ticket, "submitter") in (None, self._requester)
        described = {"id": f"ticket-{ticket['id']}", "body": ticket.get("description")}
        if not self.comments:  # Support's description may be private, and nothing here says so.
            self.gathered.lacks(
                "Tickets with only their description, and no comments", ticket["id"]
            )
            origin = {key: ticket.get(key) for key in ("created_at", "via")}
            return [described | origin | {"author_id": self._requester, "public": is_theirs}]
        if (ticket.get("comment_count") or 0) > len(self.comments):
            self.gathered.lacks("Tickets with only some of their comments", ticket["id"])
        first, *rest = sorted(self.comments, key=lambda comment: str(comment.get("created_at")))
        is_the_description = described["body"] and (
            described["body"] in (first.get("body"), first.get("plain_body"))
            or first.get("created_at") == ticket.get("created_at", "")
        )
        # Under the same id, the note that is made of support's description would replace it.
        if not is_the_description or (first["public"] and not is_theirs):
            return [first, *rest]
        return [{**first, **described}, *rest]

    def _said(self, comment: Json) -> Iterator[Fields]:
        body = comment.get("body") or comment.get("plain_body") or comment.get("html_body")
        author = comment["author_id"]
        row = {"id": comment.get("id"), "content": body, "at": comment.get("created_at")}
        name = self.people.get(author, {}).get("name") or self.gathered.staff.get(author)
        # A transcript that somebody pastes into a mail is only their own words.
        is_a_chat = author == _SYSTEM or _is_from_a_chat(comment)
        if not comment["public"]:
            speaker = None if author == self._requester else name or "support"
            yield row | {"role": "note", "speaker": speaker}
        elif is_a_chat and (turns := _TURN.split(body or "")[1:]):
            for number, turn in enumerate(turns, 1):
                yield row | {"id": row["id"] and f"{row['id']}:{number}"} | self._turn(turn)
        elif body == self.ticket.get("subject") and self._chat_title:
            yield row | {"role": "other"}
        else:
            yield row | self._speaking(author, name, self._role_of(author))

    def _role_of(self, author: object) -> str | None:
        if author == self._requester:
            return "user"
        if author in self.gathered.staff:
            return "assistant"
        role = self.people.get(author, {}).get("role")
        if role is None and author == _id_of(self.ticket, "submitter") != _SYSTEM:
            return "assistant"  # An agent opened it on the requester's behalf.
        copied = [self.ticket.get(key) or () for key in ("email_cc_ids", "collaborator_ids")]
        is_a_third_person = role or author == _SYSTEM or any(author in ids for ids in copied)
        return "other" if is_a_third_person else None

    def _turn(self, turn: str) -> Fields:
        """A transcript gives names alone, and times with no zone, so the comment's time stands."""
        name, colon, text = turn.partition(":")
        if _EVENT.match(turn) or not colon or "\n" in name:
            return {"role": "other", "content": turn}
        own_names = [self.people.get(self._requester, {}).get("name")]
        own_names += title.groups() if (title := self._chat_title) else ()
        is_theirs = fold(name) in map(fold, filter(None, own_names))
        is_theirs |= bool(_UNNAMED_VISITOR.fullmatch(fold(name)))
        is_ours = name in self.gathered.staff.values()
        role = None if is_theirs == is_ours else "user" if is_theirs else "assistant"
        return {"content": text.strip()} | self._speaking(name, name, role)

    def _speaking(self, author: object, name: str | None, role: str | None) -> Fields:
        if role in (None, "other"):
            role = known_role(self.gathered.roles.get(fold(str(author)))) or role
        if role is None:
            shown = str(author)[:60]
            return {
                "role": None,
                "problem": f"The file does not say whether its author {shown!r} is support. Export"
                f' the users too, or say so with --map "role:{shown}=assistant", =user or =other.',
            }
        return {"role": role, "speaker": None if role == "user" else name or "support"}
