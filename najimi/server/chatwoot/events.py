"""What Chatwoot sends to an agent bot, as far as it matters here."""

import hmac
import json
import time
from datetime import UTC, datetime
from typing import Any, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, model_validator

from najimi.text import mail

CLOCK_SLACK = 300  # seconds

Role = Literal["user", "assistant", "note", "deleted", "failed"]
"""Who wrote a new message, or what has become of an earlier one."""


class _Part(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        return {name: value for name, value in given.items() if value is not None}


class Person(_Part):
    id: int | None = None
    type: str | None = None
    name: str | None = None
    identifier: str | None = None
    blocked: bool = False


class _Meta(_Part):
    sender: Person
    hmac_verified: bool = False


class _Account(_Part):
    id: int


class _Extras(_Part):
    mail_subject: str | None = None
    campaign_id: str | None = None


class _ContactInbox(_Part):
    id: str | None = None
    source_id: str | None = None
    created_at: AwareDatetime | None = None


class Conversation(_Part):
    id: int
    status: str
    channel: str | None = None
    meta: _Meta
    contact_inbox: _ContactInbox = _ContactInbox()
    additional_attributes: _Extras = _Extras()
    updated_at: AwareDatetime | None = None
    timestamp: AwareDatetime | None = None
    account: _Account | None = None
    account_id: int | None = None
    messages: list[dict[str, Any]] = Field(default_factory=list)

    @property
    def at(self) -> datetime:
        return self.updated_at or self.timestamp or datetime.now(UTC)

    @property
    def is_mail(self) -> bool:
        return self.channel == "Channel::Email"


class _Email(_Part):
    subject: str = ""
    senders: list[str] | str = Field(default="", alias="from")
    auto_reply: bool = False


class _Attributes(_Part):
    email: _Email = _Email()
    deleted: bool = False
    external_echo: bool = False
    """An agent wrote it outside Chatwoot, as in WhatsApp on their phone."""
    external_error: object = None
    najimi_id: str | None = None
    """Put there by `Client.say`."""


class Said(_Part):
    event: str
    id: int
    content: str = ""
    created_at: AwareDatetime | None = None
    message_type: str
    status: str | None = None
    private: bool = False
    sender: Person = Person()
    attachments: list[object] = Field(default_factory=list)
    content_attributes: _Attributes = _Attributes()
    additional_attributes: _Extras = _Extras()

    @property
    def is_new(self) -> bool:
        return self.event == "message_created"

    @property
    def is_the_bots(self) -> bool:
        return self.message_type == "outgoing" and self.sender.type == "agent_bot"

    @property
    def role(self) -> Role | None:
        """None for the bot's own messages, for what Chatwoot itself writes, and for receipts."""
        attributes = self.content_attributes
        if attributes.deleted:
            return "deleted"
        if self.is_the_bots:
            has_failed = attributes.external_error or self.status == "failed"
            return "failed" if has_failed and not self.private else None
        if not self.is_new:
            return None
        if self.message_type == "incoming" and not self.private:
            return "user"
        is_an_agents = self.sender.type == "user" or attributes.external_echo
        if self.message_type == "outgoing" and is_an_agents:
            return "note" if self.private else "assistant"
        return None

    @property
    def is_automatic_mail(self) -> bool:
        email = self.content_attributes.email
        is_labelled = mail.is_automatic(email.subject, self.content)
        return email.auto_reply or is_labelled or self.is_a_bounce

    @property
    def is_a_bounce(self) -> bool:
        senders = self.content_attributes.email.senders
        return mail.is_a_bounce([senders] if isinstance(senders, str) else senders)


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
        return Event.model_validate(given | {"said": given})
    if name.startswith("conversation_") and "status" in given:
        return Event.model_validate({"conversation": given})
    return None
