"""Whose memory a conversation opens. docs/channels.md says what each inbox vouches for."""

from najimi import inputs
from najimi.server.chatwoot.events import Conversation
from najimi.stores.db import tables
from najimi.stores.db.ledger import Ledger
from najimi.stores.desk import channels
from najimi.text import chatwoot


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
        return f"{named}:{key}" if key and reader.rows(tables.channel_senders) else named


def visitor(talk: Conversation) -> str:
    """Who they were before they signed in."""
    return _named(talk, verified=False)


def sender(talk: Conversation) -> str | None:
    """The address or number that the inbox vouches for, if it does."""
    is_vouched = chatwoot.vouches_for_sender(talk.channel)
    return chatwoot.sender_key(talk.contact_inbox) if is_vouched else None


def _named(talk: Conversation, *, verified: bool) -> str:
    return chatwoot.customer_id(
        conversation=talk.id,
        channel=talk.channel,
        contact=talk.meta.sender.model_dump(),
        verified=verified,
        contact_inbox=talk.contact_inbox,
    )
