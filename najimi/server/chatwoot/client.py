"""The two calls that Chatwoot allows an agent bot."""

import re

from pydantic_core import to_json

from najimi.desk.courier import post

# Chatwoot runs outgoing text through Liquid, which could print an agent's or a contact's details.
_LIQUID = re.compile(r"\{(?=[{%])")


class Client:
    def __init__(self, url: str, token: str) -> None:
        self._url, self._token = url.rstrip("/"), token

    def say(self, channel: str, thread: str, text: str, *, private: bool = False) -> None:
        body = {"content": _LIQUID.sub("{ ", text), "message_type": "outgoing", "private": private}
        self._post(channel, thread, "messages", body)

    def set_status(self, channel: str, thread: str, status: str) -> None:
        self._post(channel, thread, "toggle_status", {"status": status})

    def _post(self, channel: str, thread: str, what: str, body: object) -> None:
        account = channel.partition("/")[2]
        url = f"{self._url}/api/v1/accounts/{int(account)}/conversations/{int(thread)}/{what}"
        post(url, to_json(body), {"api_access_token": self._token}, final=(400, 404, 422))
