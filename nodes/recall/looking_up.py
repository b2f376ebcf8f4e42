"""The search of one customer's memory that a model can ask for while it writes a reply."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date, tzinfo

from pydantic import BaseModel, Field

from najimi.nodes import Services
from najimi.nodes.recall.notes import Notes, excerpt, in_zone
from najimi.nodes.recall.search import corpus_of, with_meaning
from najimi.nodes.state import State, sent_at
from najimi.stores.records import Hit, Message, Record
from najimi.stores.search.ranking import Query, browse
from najimi.text.length import count_tokens
from najimi.text.quoting import quote

SEARCH = "search_memory"
MOST_HITS, WITH_NEIGHBOURS = 30, 10
ROOM, ROOM_FOR_ONE = 4_000, 250  # tokens


class Search(BaseModel, title=SEARCH):
    """Search all that this customer and support have said, by words, by period, or both."""

    words: str = ""
    first_day: str = Field(default="", description="YYYY-MM-DD")
    last_day: str = Field(default="", description="YYYY-MM-DD")


def look_up(state: State, services: Services, asked: Search) -> Notes:
    """The best that fit, oldest first. A day that is no date raises ValueError."""
    at = sent_at(state)
    everything = Query(text=asked.words, vector=None, at=at, k=MOST_HITS, with_history=True)
    in_period = _period(asked, at.tzinfo)

    def is_earlier(record: Record) -> bool:
        return state["message_id"] not in record.source_ids

    with corpus_of(state, services) as corpus:
        records = browse(corpus, replace(everything, accept=is_earlier), services.settings)
    if asked.words.strip():
        query = replace(everything, accept=lambda it: is_earlier(it) and in_period(it))
        found = with_meaning(state, services, query, [asked.words])
    else:
        found = [Hit.of(record, 0) for record in reversed(records) if in_period(record)]
    room, kept = ROOM, dict[str, tuple[Hit, str]]()
    for hit in _in_context(found, [it for it in records if isinstance(it, Message)]):
        if hit.id not in kept:
            line = _line(in_zone(hit, at.tzinfo), asked.words)
            if (room := room - count_tokens(line)) < 0:
                break
            kept[hit.id] = hit, line
    order = {record.id: number for number, record in enumerate(records)}
    shown = sorted(kept.values(), key=lambda pair: order.get(pair[0].id, 0))
    more = ["There is more. Search again, more narrowly, if you need it."] if room < 0 else []
    return Notes([line for _, line in shown] + more, [hit for hit, _ in shown])


def _period(asked: Search, zone: tzinfo | None) -> Callable[[Record], bool]:
    first = date.fromisoformat(asked.first_day) if asked.first_day else date.min
    last = date.fromisoformat(asked.last_day) if asked.last_day else date.max

    def holds(record: Record) -> bool:
        days = (record.at.astimezone(zone).date(), record.event_day)
        return any(day and first <= day <= last for day in days)

    return holds


def _in_context(found: Sequence[Hit], messages: Sequence[Message]) -> Iterator[Hit]:
    """Each hit, and for the best the message that it came from and those on either side."""
    place = {message.source_id: number for number, message in enumerate(messages)}
    for rank, hit in enumerate(found):
        yield hit
        if rank < WITH_NEIGHBOURS and hit.source_ids and hit.source_ids[-1] in place:
            number = place[hit.source_ids[-1]]
            for message in messages[max(number - 1, 0) : number + 2]:
                if message.thread == messages[number].thread:
                    yield Hit.of(message, 0)


def _line(hit: Hit, words: str) -> str:
    if hit.layer == "transcript":
        role = "support" if hit.by_support else "customer"
        who = f"{role} {quote(hit.speaker)}" if hit.speaker else role
    elif hit.layer == "profile":
        who = f"note on {quote(label)}" if (label := hit.about or hit.slot) else "note"
        who += f", true until {hit.valid_to:%Y-%m-%d}" if hit.valid_to else ""
    else:
        who = "case or task"
    return f"{hit.at:%a %Y-%m-%d} {who}: {quote(excerpt(hit.text, words, ROOM_FOR_ONE))}"
