"""Zendesk's, Intercom's and Chatwoot's conversations, as rows under our own field names."""

from collections.abc import Callable
from typing import NamedTuple

from najimi.errors import InputError
from najimi.transfer.helpdesks import chatwoot, intercom, zendesk
from najimi.transfer.helpdesks.conversations import Fields, Gathered, Json

_READERS = {"Zendesk": zendesk.find, "Intercom": intercom.find, "Chatwoot": chatwoot.find}
_MISSHAPEN = (AttributeError, KeyError, IndexError, TypeError)


class Conversation(NamedTuple):
    name: str
    rows: list[Fields]
    problem: str = ""


class Conversations(NamedTuple):
    source: str
    each: list[Conversation]


def read(value: Json, gathered: Gathered) -> Conversations | None:
    """None if the value has none of their shapes. A page of a list counts as well."""
    for source, find in _READERS.items():
        try:
            if each := [_conversation(source, *found) for found in find(value, gathered)]:
                return Conversations(source, each)
        except _MISSHAPEN as error:
            raise InputError(_misshapen(source, error)) from None
    return None


def _conversation(source: str, name: str, rows: Callable[[], list[Fields]]) -> Conversation:
    try:
        return Conversation(name, rows())
    except InputError as error:
        return Conversation(name, [], str(error))
    except _MISSHAPEN as error:
        return Conversation(name, [], _misshapen(source, error))


def _misshapen(source: str, error: Exception) -> str:
    lacks = f"it lacks {error}" if isinstance(error, KeyError) else "a part is misshapen"
    return f"It looks like an export from {source}, but {lacks}."
