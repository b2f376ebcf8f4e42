"""What ranking needs to know about each record, as arrays by position."""

from array import array
from datetime import timedelta
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from najimi.stores.records import Layer, Message, Record
from najimi.stores.search.packing import Parts
from najimi.text.terms import terms

LAYERS: tuple[Layer, ...] = get_args(Layer)
NONE = -1

Column = NDArray[np.int64]


class Table(NamedTuple):
    layer: Column
    group: Column
    """A thread's messages share one. Any other record has its own."""
    opens_group: Column
    question: Column
    """The message before, if that asks something."""
    two_before: Column
    """In a dialogue, the same speaker's previous turn."""
    prompt: Column
    """For a bot's message, the one that it answers."""
    speaker: Column
    by_a_bot: Column
    day: Column
    event_day: Column


class Columns:
    def __init__(self) -> None:
        self.groups = 0
        self.offset = timedelta()
        """Of the customer's clock from UTC, going by their latest message."""
        self.speakers: dict[str, tuple[int, frozenset[str]]] = {}
        """By name, the number in the `speaker` column and the name's terms."""
        self._columns = [array("q") for _ in Table._fields]
        self._table: Table | None = None
        self._threads: dict[str | None, tuple[int, int, int, bool]] = {}

    @property
    def table(self) -> Table:
        self._table = self._table or Table(*map(np.array, self._columns))
        return self._table

    def parts(self) -> Parts:
        return {
            "groups": self.groups,
            "offset": self.offset.total_seconds(),
            "speakers": [*self.speakers],
            "threads": [*self._threads.items()],
            "columns": b"".join(self._columns),
        }

    def restore(self, parts: Parts) -> None:
        self.groups, self.offset = parts["groups"], timedelta(seconds=parts["offset"])
        for name in parts["speakers"]:
            self._number_of(name)
        self._threads = dict(parts["threads"])
        size = len(parts["columns"]) // len(self._columns)
        for number, column in enumerate(self._columns):
            column.frombytes(parts["columns"][number * size : (number + 1) * size])

    def add(self, record: Record) -> None:
        group, question, two_before, prompt = self.groups, NONE, NONE, NONE
        speaker, bot, at = NONE, False, record.at
        if isinstance(record, Message):
            group, before, asks, two_before = self._place(record)
            speaker, at = self._number_of(record.speaker), record.local_time
            self.offset = timedelta(minutes=record.utc_offset)
            bot = record.role == "assistant" and not record.speaker
            question, prompt = before if asks else NONE, before if bot else NONE
        event_day = record.event_day.toordinal() if record.event_day else 0
        row = (
            *(LAYERS.index(record.layer), group, group == self.groups, question, two_before),
            *(prompt, speaker, bot, at.toordinal(), event_day),
        )
        for column, value in zip(self._columns, row, strict=True):
            column.append(value)
        self.groups = max(self.groups, group + 1)
        self._table = None

    def _place(self, message: Message) -> tuple[int, int, bool, int]:
        """Its group, the message before it, whether that asks something, and the one before."""
        new_thread = (self.groups, NONE, NONE, False)
        group, last, before_last, last_asks = self._threads.get(message.thread, new_thread)
        if message.thread is None:
            group, before_last = self.groups, NONE
        asks = "?" in message.text or "？" in message.text
        self._threads[message.thread] = (group, len(self._columns[0]), last, asks)
        return group, last, last_asks, before_last

    def _number_of(self, speaker: str | None) -> int:
        if speaker is None:
            return NONE
        if speaker not in self.speakers:
            self.speakers[speaker] = (len(self.speakers), frozenset(terms(speaker)))
        return self.speakers[speaker][0]
