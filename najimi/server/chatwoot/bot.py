"""Queues what Chatwoot sends, answers it, and passes our side of the thread back."""

from datetime import timedelta

import sqlalchemy as sa

from najimi import inputs
from najimi.assistant import Assistant
from najimi.concurrency import start
from najimi.desk.courier import LANES_AT_ONCE, Carrier, Courier, UndeliveredError
from najimi.errors import InputError
from najimi.nodes.understanding.describing import UNREAD
from najimi.server.chatwoot.client import Client
from najimi.server.chatwoot.events import Event, Said
from najimi.stores.db import tables
from najimi.stores.db.ledger import Edit
from najimi.stores.desk import audit, channels, hand_overs, holds
from najimi.stores.incoming import Incoming
from najimi.stores.layers import notes, short_term, transcript
from najimi.stores.layers.notes import Note
from najimi.stores.queues import actions, deliveries
from najimi.stores.queues.deliveries import Delivery
from najimi.stores.records import Message, new_id, now
from najimi.text.secrets import mask

LOST = "Chatwoot did not take a reply above, so the customer has not seen it."
INBOUND = "from chatwoot"
SETTLE = timedelta(seconds=1)
"""How long a message waits, in case one that was sent before it arrives after it."""
ATTEMPTS_IN, ATTEMPTS_OUT = 6, 20  # about half a minute, and eight hours


class Bot:
    def __init__(self, assistant: Assistant, client: Client) -> None:
        self._assistant, self._client, self._store = assistant, client, assistant.services.store
        # A local model answers one at a time, so more lanes would only wait for it.
        at_once = LANES_AT_ONCE * assistant.services.chat.at_once
        at_once = min(at_once, self._store.settings.turns_at_once)
        carriers = {
            INBOUND: Carrier(self._take_in, ATTEMPTS_IN, self._leave_to_people, at_once),
            channels.outbound("chatwoot"): Carrier(
                self._pass_on, ATTEMPTS_OUT, self._not_delivered
            ),
        }
        self.courier = Courier(self._store.ledger, carriers)

    def receive(self, event: Event) -> None:
        """Chatwoot waits only five seconds, so this takes no lock and asks no model."""
        talk, said = event.conversation, event.said if event.said and event.said.role else None
        customer, thread = inputs.identifier(talk.customer), str(talk.id)
        channel = f"chatwoot/{event.account_id}"
        if not said and self._thread_of(talk.contact, thread):
            customer = talk.contact  # They are merged when they next write.
        data = said and self._masked(said, customer, thread)
        with self._store.ledger.edit(customer, create=bool(said)) as edit:
            if said:
                transcript.touch_thread(edit, thread, in_studio=False)
            elif not (rows := edit.rows(tables.threads, name=thread)):
                return
            elif event.account_id is None:
                channel = rows[0]["channel"] or channel
            changed = channels.hear_status(edit, thread, channel, talk.status, talk.at)
            _follow(edit, thread, changed, agent_wrote=bool(said and said.role == "assistant"))
            if said and data:
                data |= {"channel": channel, "thread": thread, "contact": talk.contact}
                data["status"] = talk.status
                deliveries.add(
                    *(edit.connection, INBOUND, f"{channel} {thread}", customer, data),
                    key=(channel, said.id),
                    rank=said.id,
                    after=SETTLE,
                )

    def _masked(self, said: Said, customer: str, thread: str) -> dict[str, object]:
        window = self._store.checkpoints.read(customer, thread).get("messages", [])
        asked = short_term.questions(window)[0] if said.role == "user" else None
        # A long mail is mostly the older ones that it quotes. Masks may lengthen the rest.
        text = inputs.storable(said.content or "")[: 2 * inputs.LONGEST_TURN]
        return {
            "id": str(said.id),
            "role": said.role,
            "text": mask(text, asked)[: inputs.LONGEST_TURN].strip(),
            "at": said.created_at,
            "speaker": inputs.storable((said.sender and said.sender.name) or holds.CHANNEL),
            "has_files": bool(said.attachments),
        }

    def _take_in(self, delivery: Delivery) -> None:
        customer, it = delivery.customer, delivery.data
        try:
            self._join_the_contact(customer, it["contact"], it["thread"])
            if it["role"] == "user":
                self._answer(delivery)
            elif it["text"] and not self._store.checkpoints.is_off_the_record(
                customer, it["thread"]
            ):
                fields = (it["text"], it["thread"], it["at"], it["id"], it["speaker"])
                said = Incoming.from_an_operator(*fields, private=it["role"] == "note")
                self._assistant.takeover.write(customer, said, from_its_channel=True)
        except InputError as error:
            raise UndeliveredError(str(error), for_good=True) from None
        with self._store.ledger.read(customer) as reader:
            was_kept = reader.first(Message, source_id=it["id"]) or it["role"] == "note"
        if it["text"] and not was_kept:  # It was private, and has passed through the queue's file.
            deliveries.finish(self._store.ledger, delivery)
            self._store.ledger.scrub()

    def _join_the_contact(self, customer: str, contact: str, thread: str) -> None:
        """For a visitor who has signed in during this very conversation."""
        if contact != customer and self._thread_of(contact, thread):
            with audit.acting_as(f"({holds.CHANNEL})"):
                self._assistant.memory.merge(contact, into=customer)

    def _thread_of(self, customer: str, thread: str) -> sa.RowMapping | None:
        with self._store.ledger.read(customer) as reader:
            return next(iter(reader.rows(tables.threads, name=thread)), None)

    def _answer(self, delivery: Delivery) -> None:
        customer, it = delivery.customer, delivery.data
        place = (it["channel"], it["thread"])
        if not it["text"]:
            with self._store.ledger.read(customer) as reader:
                is_ours = it["has_files"] and not holds.holder(reader, it["thread"])
            if is_ours:
                so_far = self._store.checkpoints.read(customer, it["thread"])
                self._client.say(*place, UNREAD[so_far.get("language", "en")])
            return
        row = self._thread_of(customer, it["thread"])
        status = row["channel_status"] if row else None
        is_private = self._store.checkpoints.is_off_the_record(customer, it["thread"])
        if status in holds.WITH_ITS_AGENTS and is_private:
            return
        if status == "resolved" and it["status"] in holds.WITH_ITS_AGENTS:
            said = {name: it[name] for name in ("id", "role", "thread", "at")}
            self._assistant.memory.ingest(customer, [said | {"content": it["text"]}])
            return
        # On the loop, where the turns of all lanes share the ledger's threads and connections.
        given = (customer, it["text"], it["thread"], it["at"])
        turn = start(self._assistant.turns.answer(*given, message_id=it["id"])).result()
        with self._store.ledger.read(customer) as reader:
            is_queued = reader.first(Message, source_id=transcript.reply_id(turn.id))
        if turn.reply and not is_queued:  # A private turn's reply is written nowhere.
            self._client.say(*place, turn.reply)

    def _leave_to_people(self, delivery: Delivery) -> None:
        it = delivery.data
        if it["role"] == "user":
            with self._store.ledger.transaction() as connection:
                place = (it["channel"], it["thread"])
                channels.queue(connection, delivery.customer, *place, "to_people")

    def _not_delivered(self, delivery: Delivery) -> None:
        it = delivery.data
        with self._store.ledger.edit(delivery.customer, create=False) as edit:
            if it["errand"] == "say" and edit.account():
                notes.add(edit, [Note(id=new_id(), thread=it["thread"], text=LOST, at=now())])
                channels.pass_on(edit, it["thread"], ("to_people", None))

    def _pass_on(self, delivery: Delivery) -> None:
        """What has been purged since it was queued is not sent."""
        it = delivery.data
        place, errand = (it["channel"], it["thread"]), it["errand"]
        with self._store.ledger.read(delivery.customer) as reader:
            said = reader.first(Message, source_id=it["id"]) if errand == "say" else None
            tickets = actions.find(reader, id=it["id"]) if errand == "brief" else []
        if said:
            self._client.say(*place, said.text)
        elif tickets:
            self._client.say(*place, tickets[0].description, private=True)
        elif errand in ("to_people", "to_assistant"):
            self._client.set_status(*place, "open" if errand == "to_people" else "pending")


def _follow(edit: Edit, thread: str, new_status: str | None, *, agent_wrote: bool) -> None:
    """A conversation is the bot's while it is pending, and the agents' while it is open."""
    (row,) = edit.rows(tables.threads, name=thread)
    if row["channel_status"] in holds.WITH_ITS_AGENTS:
        if (new_status or agent_wrote) and not holds.holder_in(row):
            holds.hold(edit, thread, holds.CHANNEL, None)
    elif new_status:
        holds.release(edit, thread)
        hand_overs.close(edit, thread)
