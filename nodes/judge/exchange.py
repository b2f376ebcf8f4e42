"""The two sides of what the judge reads, and the cases that they may be about."""

from dataclasses import dataclass
from datetime import timedelta

from najimi.nodes.judge.proposal import KnownCase
from najimi.stores.case_records import Case
from najimi.stores.layers import transcript, turn_log
from najimi.stores.queues import actions
from najimi.stores.queues.actions import Action
from najimi.stores.records import OF_RELEVANCE, Hit, Message
from najimi.stores.search.ranking import Query
from najimi.stores.store import Store
from najimi.stores.vectors.chroma import Vectors
from najimi.text.mail import new_lines

ONE_CONVERSATION = timedelta(days=14)
MOST_HERE = MOST_IN_HAND = 2
MOST_RELATED = 3
MOST_NEARBY = 8
MOST_BEFORE = 2


@dataclass(frozen=True)
class Exchange:
    """Each message is without the mail that it quotes."""

    judged: Message
    customer: Message | None
    support: Message | None
    stamp: tuple[str, int] | None = None
    """Of the customer's memory when these were read."""
    actions: tuple[Action, ...] = ()
    """Those of the thread, if the assistant gave the reply."""
    hands_over: bool = False
    """The reply passes the customer to a person, perhaps under a ticket that was open already."""

    @classmethod
    def around(cls, store: Store, message: Message) -> "Exchange":
        """A customer's message with its reply, or a message from support with what it answers."""
        with store.ledger.read(message.customer) as reader:
            if message.role == "user":
                other = reader.first(Message, source_id=transcript.reply_id(message.source_id))
                other = other if other and transcript.on_record(reader, [other]) else None
            else:
                other = transcript.answered_by(reader, message, ONE_CONVERSATION)
            held = actions.find(reader) if other and other.reply_to else []
            logged = turn_log.find(reader, message_id=message.source_id) if held else []
            stamp = reader.stamp()
        judged, other = _unquoted(message), other and _unquoted(other)
        if message.role != "user":
            return cls(judged, other, judged, stamp)
        here = tuple(it for it in held if it.thread == message.thread)
        hands_over = any(turn.action == "handed_over" for turn in logged) or any(
            it.tool is None and it.message_id == message.source_id for it in here
        )
        return cls(judged, judged, other, stamp, tuple(it for it in here if it.tool), hands_over)

    def before(self, store: Store) -> tuple[Message, ...]:
        with store.ledger.read(self.judged.customer) as reader:
            said = transcript.just_before(reader, self.judged, ONE_CONVERSATION, MOST_BEFORE)
            return tuple(map(_unquoted, transcript.on_record(reader, said)))

    def cases(self, store: Store) -> tuple[KnownCase, ...]:
        """Those of this conversation, then those that search finds, then the latest unfinished."""
        message = self.judged
        with store.corpora.open(message.customer, self.stamp) as corpus:
            latest = sorted(corpus.cases.values(), key=lambda it: it.at, reverse=True)
        if not latest:
            return ()
        text = (self.customer or message).text
        query = Query(
            text,
            store.index.embed_query(text),
            at=message.at,
            k=MOST_RELATED,
            relevant_by=OF_RELEVANCE,
            layers=["episodic"],
            accept=lambda record: isinstance(record, Case),
            stamp=self.stamp,
        )
        related = [hit.id for hit in store.search(message.customer, query)]
        here = [it.id for it in latest if self.is_here(it)][:MOST_HERE]
        in_hand = [it.id for it in latest if it.is_in_hand][:MOST_IN_HAND]
        by_id = {it.id: it for it in latest}
        return tuple(
            KnownCase(by_id[key], here=key in here, related=key in related)
            for key in dict.fromkeys([*here, *related, *in_hand])
            if key in by_id
        )

    def is_here(self, case: Case) -> bool:
        return any(
            it.thread == self.judged.thread and abs(self.judged.at - it.at) <= ONE_CONVERSATION
            for it in case.said()
            if it.message_id
        )


def facts_near(
    store: Store, message: Message, vector: Vectors, stamp: tuple[str, int] | None = None
) -> list[Hit]:
    query = Query(
        text=message.text,
        vector=vector,
        at=message.at,
        k=MOST_NEARBY,
        layers=["profile"],
        # A message that is judged again must not be taken for a repeat of itself.
        accept=lambda fact: fact.source_ids != [message.source_id],
        stamp=stamp,
    )
    return store.search(message.customer, query)


def _unquoted(message: Message) -> Message:
    return message.replace(text=new_lines(message.text))
