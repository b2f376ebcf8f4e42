"""Whose memory a conversation opens. docs/channels.md says what each inbox vouches for."""

from datetime import timedelta

from najimi import inputs
from najimi.server.chatwoot.events import Conversation
from najimi.stores.db import tables
from najimi.stores.db.ledger import Ledger, Reader
from najimi.stores.desk import channels
from najimi.stores.records import Message
from najimi.text import chatwoot

_SAME_MOMENT = timedelta(seconds=10)
"""Chatwoot records an address as its first message arrives."""


def customer(ledger: Ledger, talk: Conversation, channel: str) -> str:
    named = inputs.identifier(_named(talk, verified=talk.meta.hmac_verified))
    if named != visitor(talk) or not chatwoot.vouches_for_sender(talk.channel):
        return named
    key = sender(talk)
    if key and (linked := channels.customer_of(ledger, key)):
        return linked
    for so_far in channels.customers_in(ledger, channel, str(talk.id)):
        if so_far.startswith(chatwoot.PREFIX):
            return so_far
    # Anybody can add their own address to another's contact, through the pre-chat form.
    with ledger.read(named) as reader:
        return f"{named}:{key}" if key and not _may_claim(reader, talk) else named


def _may_claim(reader: Reader, talk: Conversation) -> bool:
    """Whether an address that is linked to nobody yet gets its contact's memory."""
    if reader.rows(tables.channel_senders):
        return False
    if not (reader.account() and chatwoot.has_typed_addresses(talk.channel)):
        return True
    # The memory was imported, or is from before addresses were linked, so it must show this one.
    if reader.rows(tables.threads, name=str(talk.id)):
        return True
    since = talk.contact_inbox.created_at
    return since is not None and any(
        abs(message.at - since) <= _SAME_MOMENT for message in reader.find(Message, role="user")
    )


def visitor(talk: Conversation) -> str:
    """Who they were before they signed in."""
    return _named(talk, verified=False)


def sender(talk: Conversation) -> str | None:
    """The address or number that the inbox vouches for, if it does."""
    is_vouched = chatwoot.vouches_for_sender(talk.channel)
    return chatwoot.sender_key(talk.contact_inbox.model_dump()) if is_vouched else None


def _named(talk: Conversation, *, verified: bool) -> str:
    return chatwoot.customer_id(
        conversation=talk.id,
        channel=talk.channel,
        contact=talk.meta.sender.model_dump(),
        verified=verified,
        contact_inbox=talk.contact_inbox.model_dump(),
    )
