"""Queues what Chatwoot sends, and keeps track of whether the agents have a conversation."""

from datetime import timedelta

from najimi import inputs
from najimi.assistant import Assistant
from najimi.desk import waiting
from najimi.desk.courier import LANES_AT_ONCE, Carrier, Courier
from najimi.server.chatwoot import identity
from najimi.server.chatwoot.client import Client
from najimi.server.chatwoot.events import Conversation, Event, Role, Said
from najimi.server.chatwoot.inbound import Inbound, deletion
from najimi.server.chatwoot.outbound import Outbound
from najimi.server.chatwoot.poster import Poster
from najimi.stores.db import tables
from najimi.stores.db.ledger import Edit
from najimi.stores.desk import channels, hand_overs, holds
from najimi.stores.layers import short_term, transcript
from najimi.stores.queues import deliveries
from najimi.stores.records import Message
from najimi.text import mail
from najimi.text.secrets import mask

INBOUND = "from chatwoot"
SETTLE, LONGEST_BURST = timedelta(seconds=4), timedelta(seconds=20)
"""A message waits until none has come for `SETTLE`: more may follow, or come out of order."""
ATTEMPTS_IN, ATTEMPTS_OUT = 6, 18  # about half a minute, and eight hours
WAIT_FOR_AN_ECHO = 5
"""A post is retried this many times later than usual, as an echo may yet show that it arrived."""
MAILS_TO_RECOGNISE = 5


class Bot:
    def __init__(self, assistant: Assistant, client: Client) -> None:
        self._store = assistant.services.store
        self._ledger = self._store.ledger
        self._poster = poster = Poster(client, self._ledger)
        # A local model answers one at a time, so more lanes would only wait for it.
        at_once = LANES_AT_ONCE * assistant.services.chat.at_once
        at_once = min(at_once, self._store.settings.turns_at_once)
        inbound, outbound = Inbound(assistant, poster), Outbound(self._ledger, poster)
        carriers = {
            INBOUND: Carrier(inbound.carry, ATTEMPTS_IN, inbound.give_up, at_once),
            channels.outbound("chatwoot"): Carrier(
                outbound.carry, ATTEMPTS_OUT, outbound.give_up, patience=WAIT_FOR_AN_ECHO
            ),
        }
        self.courier = Courier(self._ledger, carriers)

    def receive(self, event: Event) -> None:
        """Chatwoot waits only five seconds, so this takes no lock and asks no model."""
        talk, said = event.conversation, event.said
        thread, channel = str(talk.id), f"chatwoot/{event.account_id}/{talk.channel}"
        role = said.role if said else None
        if said and said.is_the_bots and said.is_new:
            self._poster.hear_echo(thread, said.content_attributes.najimi_id, said.content)
        if said and role == "deleted":
            deliveries.mark(self._ledger, deletion(channel, said.id))
        customer, visitor = identity.customer(self._ledger, talk, channel), identity.visitor(talk)
        if said and role == "user" and (talk.meta.sender.blocked or said.sender.blocked):
            role = None
        elif said and role == "user" and said.is_automatic_mail:
            role = "failed" if said.is_a_bounce else None
            self._pass_on_if_unprompted(talk, customer, channel)
        has_signed_in = talk.meta.hmac_verified and self._has_thread(visitor, thread)
        is_speech = role in ("user", "assistant", "note")
        if has_signed_in and not is_speech:
            customer = visitor  # They are merged when somebody next writes.
        data = self._fields(talk, said, role, customer) if said and role else {}
        data |= {"channel": channel, "visitor": visitor if has_signed_in else None}
        with self._ledger.edit(customer, create=is_speech) as edit:
            if is_speech:
                transcript.touch_thread(edit, thread, in_studio=False)
                if sender := identity.sender(talk):
                    channels.link_sender(edit, sender)
            elif not (rows := edit.rows(tables.threads, name=thread)):
                return
            elif event.account_id is None or talk.channel is None:
                channel = rows[0]["channel"] or channel
            changed = channels.hear_status(edit, thread, channel, talk.status, talk.at)
            _follow(edit, thread, changed)
            is_new = said and role and _queue(edit, said, data)
            if said and is_new and role == "assistant":
                _make_way(edit, talk, said)

    def _pass_on_if_unprompted(self, talk: Conversation, customer: str, channel: str) -> None:
        """Automatic mail that answers nothing of ours may be a contact form's, with a request."""
        if talk.status == "pending" and not self._has_thread(customer, str(talk.id)):
            with self._ledger.transaction() as connection:
                channels.queue(connection, customer, channel, str(talk.id), "to_people")

    def _has_thread(self, customer: str, thread: str) -> bool:
        with self._ledger.read(customer) as reader:
            return bool(reader.rows(tables.threads, name=thread))

    def _fields(
        self, talk: Conversation, said: Said, role: Role, customer: str
    ) -> dict[str, object]:
        # A long mail is mostly the older ones that it quotes. Masks may lengthen the rest.
        text = inputs.storable(said.content)[: 2 * inputs.LONGEST_TURN]
        if role == "user":
            window = self._store.checkpoints.read(customer, str(talk.id)).get("messages", [])
            text = mask(text, short_term.questions(window)[0])
            if talk.is_mail or said.content_attributes.email.subject:
                text = self._as_mail(talk, said, customer, text)
        return {
            "id": str(said.id),
            "role": role,
            "text": "" if role in ("deleted", "failed") else _clipped(mask(text)),
            "at": said.created_at,
            "speaker": inputs.storable(said.sender.name or holds.CHANNEL),
            "has_files": bool(said.attachments),
            "is_mail": talk.is_mail,
            "thread": str(talk.id),
            "status": talk.status,
        }

    def _as_mail(self, talk: Conversation, said: Said, customer: str, body: str) -> str:
        """With its subject, unless that only repeats the conversation's."""
        with self._ledger.read(customer) as reader:
            is_first = not reader.rows(tables.threads, name=str(talk.id))
            earlier = reader.find(Message, thread=str(talk.id))
        sent = [message.text for message in earlier if message.role == "assistant"]
        body = mail.mark_quotation(body, sent[-MAILS_TO_RECOGNISE:])
        opening = talk.additional_attributes.mail_subject or ""
        given = inputs.storable(said.content_attributes.email.subject or opening).strip()
        subject = mail.bare_subject(given)
        is_the_opening = subject == mail.bare_subject(opening) if opening else subject != given
        is_known = any(message.text.startswith(mask(subject)) for message in earlier)
        if is_known or (is_the_opening and not is_first) or subject in mail.new_lines(body):
            return body
        return f"{subject}\n\n{body}"


def _clipped(text: str) -> str:
    return text[: inputs.LONGEST_TURN].strip()


def _queue(edit: Edit, said: Said, data: dict[str, object]) -> bool:
    """False for a delivery that has come before."""
    lane = f"{data['channel']} {data['thread']}"
    is_about_an_earlier_one = data["role"] in ("deleted", "failed")
    if data["role"] == "user":
        deliveries.wait_for_more(edit.connection, INBOUND, lane, SETTLE, LONGEST_BURST)
    return deliveries.add(
        *(edit.connection, INBOUND, lane, edit.customer, data),
        key=(data["channel"], said.id, said.role),
        rank=said.id + 1 if is_about_an_earlier_one else said.id,
        after=SETTLE,
    )


def _follow(edit: Edit, thread: str, new_status: str | None) -> None:
    """A conversation is the bot's while it is pending, and the agents' while it is open."""
    if new_status in holds.WITH_ITS_AGENTS:
        if not holds.holder(edit, thread):
            holds.hold(edit, thread, holds.CHANNEL, None)
    elif new_status == "pending":
        waiting.release(edit, thread)
    elif new_status:
        holds.release(edit, thread)
        hand_overs.close(edit, thread)


def _make_way(edit: Edit, talk: Conversation, said: Said) -> None:
    """An agent who writes has the conversation, even if they left it pending."""
    (row,) = edit.rows(tables.threads, name=str(talk.id))
    is_pending = row["channel_status"] == talk.status == "pending"
    takes_it = is_pending and not said.additional_attributes.campaign_id
    if (takes_it or row["channel_status"] in holds.WITH_ITS_AGENTS) and not holds.holder_in(row):
        holds.hold(edit, row["name"], holds.CHANNEL, None)
    if takes_it:  # Setting it to pending again is how they hand it back.
        channels.pass_on(edit, row["name"], ("to_people", None))
