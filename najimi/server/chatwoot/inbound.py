"""Takes Chatwoot's messages from the queue: answers the customer's, and records the agents'."""

from najimi import inputs
from najimi.assistant import Assistant
from najimi.concurrency import start
from najimi.desk.courier import UndeliveredError
from najimi.errors import InputError
from najimi.nodes.understanding.describing import UNREAD
from najimi.server.chatwoot import loops
from najimi.server.chatwoot.outbound import LOST, leave_to_agents
from najimi.server.chatwoot.poster import Poster
from najimi.stores.db import tables
from najimi.stores.desk import audit, channels, holds
from najimi.stores.incoming import Incoming
from najimi.stores.layers import notes, transcript
from najimi.stores.queues import deliveries
from najimi.stores.queues.deliveries import Delivery
from najimi.stores.records import Message
from najimi.text.mail import new_lines

LOOPING = "The assistant has stopped answering, because this may be a machine writing to it."
BLANK = "The customer sent a message that the assistant could not read."
MOST_IN_A_BURST = 12
_AND = "+"
"""Joins the ids of a burst's messages into the id of the one message that they become."""


def deletion(channel: str, message_id: object) -> object:
    """The mark of a message that has been deleted in Chatwoot."""
    return ("deleted", channel, str(message_id))


class Inbound:
    def __init__(self, assistant: Assistant, poster: Poster) -> None:
        self._assistant, self._poster, self._store = assistant, poster, assistant.services.store
        self._ledger = self._store.ledger

    def carry(self, delivery: Delivery) -> None:
        role = delivery.data["role"]
        try:
            self._join_the_visitor(delivery)
            if role == "failed":
                leave_to_agents(self._ledger, delivery, LOST)
            elif role == "deleted":
                self._purge(delivery)
            elif self._is_deleted(delivery):
                pass
            elif role == "user":
                self._answer(delivery := self._with_its_burst(delivery))
            else:
                self._record(delivery)
        except InputError as error:
            raise UndeliveredError(str(error), for_good=True) from None
        with self._ledger.read(delivery.customer) as reader:
            key = delivery.data["id"]
            was_kept = reader.first(Message, source_id=key) or notes.find(reader, id=key)
        if delivery.data["text"] and not was_kept:  # It has passed through the queue's file.
            deliveries.finish(self._ledger, delivery)
            self._ledger.scrub()

    def give_up(self, delivery: Delivery) -> None:
        if delivery.data["role"] == "user":
            with self._ledger.transaction() as connection:
                place = (delivery.data["channel"], delivery.data["thread"])
                channels.queue(connection, delivery.customer, *place, "to_people")

    def _join_the_visitor(self, delivery: Delivery) -> None:
        """For one who has signed in during this very conversation."""
        if not (visitor := delivery.data.get("visitor")):
            return
        with self._ledger.read(visitor) as reader:
            was_here = reader.rows(tables.threads, name=delivery.data["thread"])
        if was_here and visitor != delivery.customer:
            with audit.acting_as(f"({holds.CHANNEL})"):
                self._assistant.memory.merge(visitor, into=delivery.customer)

    def _is_deleted(self, delivery: Delivery) -> bool:
        mark = deletion(delivery.data["channel"], delivery.data["id"])
        return deliveries.count_marks(self._ledger, mark) > 0

    def _purge(self, delivery: Delivery) -> None:
        thread, key = delivery.data["thread"], delivery.data["id"]
        with self._ledger.read(delivery.customer) as reader:
            said = reader.find(Message, thread=thread)
            ids = [message.id for message in said if key in message.source_id.split(_AND)]
            ids += [note.id for note in notes.find(reader, thread=thread, id=key)]
        if ids:
            with audit.acting_as(f"({holds.CHANNEL})"):
                self._assistant.memory.purge(delivery.customer, *ids)

    def _record(self, delivery: Delivery) -> None:
        customer, said = delivery.customer, delivery.data
        if said["text"] and not self._store.checkpoints.is_off_the_record(customer, said["thread"]):
            fields = (said["text"], said["thread"], said["at"], said["id"], said["speaker"])
            incoming = Incoming.from_an_operator(*fields, private=said["role"] == "note")
            self._assistant.takeover.write(customer, incoming, from_its_channel=True)

    def _with_its_burst(self, first: Delivery) -> Delivery:
        """Joined to the customer's next messages. That is saved, so a retry is the same turn."""
        if first.data.get("is_joined"):
            return first
        burst, length = [first], len(first.data["text"])
        for later in deliveries.behind(self._ledger, first, MOST_IN_A_BURST - 1):
            length += len(later.data["text"]) + 1
            is_theirs = later.data["role"] == "user" and later.customer == first.customer
            is_fresh = not (later.data.get("is_joined") or self._is_deleted(later))
            if not (is_theirs and is_fresh and length <= inputs.LONGEST_TURN):
                break
            burst.append(later)
        texts = [part.data["text"] for part in burst if part.data["text"]]
        data = burst[-1].data | {
            "id": _AND.join(part.data["id"] for part in burst),
            # One mail's quotation would hide the next mail.
            "text": "\n".join([*map(new_lines, texts[:-1]), *texts[-1:]]),
            "has_files": any(part.data["has_files"] for part in burst),
            "is_joined": True,
        }
        deliveries.absorb(self._ledger, joined := first.replace(data=data), burst[1:])
        return joined

    def _answer(self, delivery: Delivery) -> None:
        customer, said, thread = delivery.customer, delivery.data, delivery.data["thread"]
        with self._ledger.read(customer) as reader:
            holder = holds.holder(reader, thread)
            is_resolved = reader.rows(tables.threads, name=thread, channel_status="resolved")
        if not holder and loops.is_looping(self._ledger, delivery):
            leave_to_agents(self._ledger, delivery, LOOPING)
            with self._ledger.edit(customer, create=False) as edit:
                holds.hold(edit, thread, holder := holds.CHANNEL, None)
        if not said["text"]:
            if not holder:
                self._answer_without_words(delivery)
        elif is_resolved and said["status"] in holds.WITH_ITS_AGENTS:
            late = {name: said[name] for name in ("id", "role", "thread", "at")}
            self._assistant.memory.ingest(customer, [late | {"content": said["text"]}])
        elif not (holder and self._is_for_the_agents_alone(delivery, holder)):
            self._take_turn(delivery)

    def _is_for_the_agents_alone(self, delivery: Delivery, holder: str) -> bool:
        """Off the record, a turn would end their hold, though they can read it in Chatwoot."""
        customer, thread = delivery.customer, delivery.data["thread"]
        is_theirs = holder == holds.CHANNEL or delivery.data["status"] in holds.WITH_ITS_AGENTS
        return is_theirs and self._store.checkpoints.is_off_the_record(customer, thread)

    def _answer_without_words(self, delivery: Delivery) -> None:
        if not delivery.data["has_files"]:
            leave_to_agents(self._ledger, delivery, BLANK)
            return
        so_far = self._store.checkpoints.read(delivery.customer, delivery.data["thread"])
        self._poster.say(delivery, UNREAD[so_far.get("language", "en")])
        loops.count_answer(self._ledger, delivery)

    def _take_turn(self, delivery: Delivery) -> None:
        said = delivery.data
        # On the loop, where the turns of all lanes share the ledger's threads and connections.
        given = (delivery.customer, said["text"], said["thread"], said["at"])
        turn = start(self._assistant.turns.answer(*given, message_id=said["id"])).result()
        if not turn.reply:
            return
        with self._ledger.read(delivery.customer) as reader:
            is_queued = reader.first(Message, source_id=transcript.reply_id(turn.id))
        if not is_queued:  # A private turn's reply is written nowhere.
            self._poster.say(delivery, turn.reply)
        loops.count_answer(self._ledger, delivery)
