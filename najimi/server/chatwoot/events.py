"""What Chatwoot sends to an agent bot, as far as it matters here."""

import hmac
import json
import time
from datetime import UTC, datetime
from typing import Any

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from najimi.transfer.helpdesks import chatwoot_customer

CLOCK_SLACK = 300  # seconds
# In these inboxes it is the customer's own browser or program that says who they are.
_SELF_DECLARED = (None, "Channel::WebWidget", "Channel::Api")


class _Part(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class Person(_Part):
    id: int | None = None
    type: str | None = None
    name: str | None = None
    identifier: str | None = None


class _Meta(_Part):
    sender: Person
    hmac_verified: bool | None = None


class _Account(_Part):
    id: int


class Conversation(_Part):
    id: int
    status: str
    channel: str | None = None
    meta: _Meta
    updated_at: AwareDatetime | None = None
    timestamp: AwareDatetime | None = None
    account: _Account | None = None
    account_id: int | None = None
    messages: list[dict[str, Any]] = Field(default_factory=list)

    @property
    def at(self) -> datetime:
        return self.updated_at or self.timestamp or datetime.now(UTC)

    @property
    def contact(self) -> str:
        return str(chatwoot_customer({"id": self.meta.sender.id}))

    @property
    def customer(self) -> str:
        """The shop's own id, but only if a stranger could not have claimed it."""
        is_trusted = self.meta.hmac_verified or self.channel not in _SELF_DECLARED
        return (is_trusted and self.meta.sender.identifier) or self.contact


class Said(_Part):
    id: int
    content: str | None = None
    created_at: AwareDatetime | None = None
    message_type: str
    private: bool = False
    sender: Person | None = None
    attachments: list[object] = Field(default_factory=list)

    @property
    def role(self) -> str | None:
        """None for the bot's own messages, and for what Chatwoot itself writes."""
        if self.message_type == "incoming" and not self.private:
            return "user"
        if self.message_type != "outgoing" or not self.sender or self.sender.type != "user":
            return None
        return "note" if self.private else "assistant"


class Event(_Part):
    conversation: Conversation
    account: _Account | None = None
    said: Said | None = None

    @property
    def account_id(self) -> int | None:
        talk = self.conversation
        given = self.account or talk.account
        inside = (it.get("account_id") for it in talk.messages)
        return given.id if given else talk.account_id or next(inside, None)


def is_signed(secret: str, body: bytes, timestamp: str, signature: str) -> bool:
    digest = hmac.new(secret.encode(), f"{timestamp}.".encode() + body, "sha256").hexdigest()
    if not hmac.compare_digest(signature.encode(), f"sha256={digest}".encode()):
        return False
    return timestamp.isdecimal() and abs(time.time() - int(timestamp)) <= CLOCK_SLACK


def read(body: bytes) -> Event | None:
    """None for an event that is about no conversation. A malformed one raises ValueError."""
    if not isinstance(given := json.loads(body), dict):
        raise ValueError
    name = str(given.get("event"))
    if name in ("message_created", "message_updated"):
        return Event.model_validate(given | {"said": given if name == "message_created" else None})
    if name.startswith("conversation_") and "status" in given:
        return Event.model_validate({"conversation": given})
    return None
