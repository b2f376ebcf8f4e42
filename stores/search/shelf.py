"""A corpus's records by position. Restored ones stay as JSON until they are looked at."""

from array import array
from itertools import accumulate

from najimi.stores.db.ledger import TABLES
from najimi.stores.records import Record
from najimi.stores.search.packing import Parts

_KINDS = tuple(TABLES)


class Shelf:
    def __init__(self) -> None:
        self._ids: list[str] = []
        self._positions: dict[str, int] | None = {}
        self._opened: dict[int, Record | None] = {}
        self._ends, self._packed = memoryview(b"").cast("q"), memoryview(b"")

    def __len__(self) -> int:
        return len(self._ids)

    def __getitem__(self, position: int) -> Record | None:
        """None where a record was, whose text changed and which moved to the end."""
        if position not in self._opened:
            raw = self._as_json(position)
            self._opened[position] = _KINDS[raw[0]].model_validate_json(raw[1:]) if raw else None
        return self._opened[position]

    def __setitem__(self, position: int, record: Record | None) -> None:
        self._opened[position] = record

    @property
    def positions(self) -> dict[str, int]:
        if self._positions is None:
            self._positions = {key: at for at, key in enumerate(self._ids)}
        return self._positions

    def append(self, record: Record) -> int:
        self.positions[record.id] = position = len(self._ids)
        self._ids.append(record.id)
        self._opened[position] = record
        return position

    def parts(self) -> Parts:
        each = [self._as_json(position) for position in range(len(self))]
        ends = array("q", accumulate(map(len, each), initial=0))
        return {"ids": self._ids, "ends_of_records": ends.tobytes(), "records": b"".join(each)}

    def restore(self, parts: Parts) -> None:
        self._ids, self._positions = parts["ids"], None
        self._ends, self._packed = parts["ends_of_records"].cast("q"), parts["records"]

    def _as_json(self, position: int) -> bytes:
        """After one byte for its kind."""
        if position not in self._opened:
            return self._packed[self._ends[position] : self._ends[position + 1]].tobytes()
        if (record := self._opened[position]) is None:
            return b""
        fields = record.model_dump_json(exclude_defaults=True)
        return bytes([_KINDS.index(type(record))]) + fields.encode()
