"""Chatwoot as an agent bot meets it: what it sends, and the two calls that it allows."""

import hmac
import itertools
import json
import re
import time
from datetime import UTC, datetime

from receiver import Receiver

TOKEN, SECRET = "the-bots-token", "the-bots-secret"
_ALLOWED = re.compile(r"/api/v1/accounts/7/conversations/12/(messages|toggle_status)")


class Chatwoot(Receiver):
    """One conversation. Like the real one, it tells the bot of the bot's own doings too."""

    def __init__(self):
        super().__init__()
        self.api, self.status, self.from_the_bot = None, "pending", []
        self.channel, self.verified, self.identifier = "Channel::Line", False, None
        self._ids = itertools.count(100)

    @property
    def settings(self):
        return {"chatwoot_url": self.url, "chatwoot_token": TOKEN, "chatwoot_secret": SECRET}

    def status_for(self, posted):
        call, body = _ALLOWED.fullmatch(posted.path), json.loads(posted.body)
        if not call or posted.headers["api_access_token"] != TOKEN:
            return 401
        if call[1] == "toggle_status":
            if body["status"] not in ("open", "resolved", "pending", "snoozed"):
                return 422
            self.deliver(self.move_to(body["status"]))
        elif body["message_type"] != "outgoing" or not body["content"]:
            return 422
        else:
            self.deliver(self.message(body["content"], "agent_bot", private=body["private"]))
            self.from_the_bot.append(("note: " if body["private"] else "") + body["content"])
        return 200

    def conversation(self):
        contact = {"id": 5, "identifier": self.identifier, "name": "Mika", "type": "contact"}
        return {
            "id": 12,
            "inbox_id": 3,
            "status": self.status,
            "channel": self.channel,
            "messages": [{"id": 1, "account_id": 7, "message_type": 0}],
            "meta": {"sender": contact, "assignee": None, "hmac_verified": self.verified},
            "timestamp": int(time.time()),
            "updated_at": time.time(),
        }

    def message(self, content, sender=None, **more):
        return {
            "event": "message_created",
            "id": next(self._ids),
            "content": content,
            "content_type": "text",
            "created_at": datetime.now(UTC)
            .isoformat(timespec="milliseconds")
            .replace("+00:00", "Z"),
            "message_type": "outgoing" if sender else "incoming",
            "private": False,
            "sender": {"id": 9, "name": "Ana", "type": sender} if sender else {"id": 5},
            "account": {"id": 7, "name": "Shop"},
            "conversation": self.conversation(),
        } | more

    def move_to(self, status):
        self.status = status
        return self.conversation() | {"event": "conversation_status_changed"}

    def deliver(self, event, secret=SECRET, age=0):
        body, sent = json.dumps(event).encode(), str(int(time.time()) - age)
        digest = hmac.new(secret.encode(), f"{sent}.".encode() + body, "sha256").hexdigest()
        headers = {"x-chatwoot-timestamp": sent, "x-chatwoot-signature": f"sha256={digest}"}
        return self.api.post("/chatwoot", content=body, headers=headers).status_code
