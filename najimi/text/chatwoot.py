"""Who a Chatwoot conversation is with. The bot and the importer both go by this."""

from collections.abc import Mapping
from typing import Any

PREFIX = "chatwoot:"
"""Marks Chatwoot's own numbers, so that none is taken for one of the shop's ids."""
# Here the customer's own browser or program says who they are. Elsewhere a provider does.
_SELF_DECLARED = (None, "Channel::WebWidget", "Channel::Api")


def vouches_for_sender(channel: str | None) -> bool:
    return channel not in _SELF_DECLARED


def has_typed_addresses(channel: str | None) -> bool:
    """Whether it finds contacts by an email or a number, which a visitor can add to any contact."""
    return channel in ("Channel::Email", "Channel::Sms", "Channel::TwilioSms", "Channel::Whatsapp")


def customer_id(
    *,
    conversation: object,
    channel: str | None,
    contact: Mapping[str, Any],
    verified: bool | None,
    contact_inbox: Mapping[str, Any] | None = None,
) -> str:
    """An id that a stranger could not have claimed. `verified` is Chatwoot's `hmac_verified`.

    A visitor can give their contact any identifier, and join any contact by typing its email.
    """
    if verified is True and contact.get("identifier"):
        return str(contact["identifier"])
    if vouches_for_sender(channel) and contact.get("id"):
        return f"{PREFIX}{contact['id']}"
    if browser := sender_key(contact_inbox):
        return f"{PREFIX}visitor:{browser}"
    return f"{PREFIX}conversation:{conversation}"


def sender_key(contact_inbox: Mapping[str, Any] | None) -> str | None:
    """One browser, address or number in one inbox. Merging contacts does not change it."""
    key = contact_inbox and (contact_inbox.get("id") or contact_inbox.get("source_id"))
    return str(key) if key else None
