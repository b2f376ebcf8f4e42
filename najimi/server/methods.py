"""Which of Memory's methods are served. Their requests and answers follow from their signatures."""

import inspect
from dataclasses import dataclass
from typing import Annotated, Any, get_origin, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, create_model

from najimi.memory import Memory
from najimi.nodes.consolidation import Consolidation
from najimi.snapshot import Snapshot
from najimi.transfer import disclosure

OWN: dict[str, Any] = {
    "search": disclosure.OwnHit,
    "facts": disclosure.OwnFact,
    "profile": dict[str, disclosure.OwnSlot],
    "history": disclosure.OwnFact,
    "episodes": disclosure.OwnEpisode,
    "transcript": disclosure.OwnMessage,
    "cases": disclosure.OwnCase,
    "why": disclosure.OwnExplanation,
    "export": disclosure.OwnExport,
    "set_timezone": None,
}
PURGING: dict[str, Any] = {"purge": disclosure.OwnReceipt, "erase": disclosure.OwnReceipt}
"""A customer's token may use these two sets, on that customer.

It is given only what these types list. For a method that is paged, that is the type of an item.
"""
CHANGING = (
    *("add", "ingest", "correct", "pin", "undo", "invalidate"),
    *("compact", "consolidate", "resolve", "set_due", "merge"),
)
OTHERS = (
    *("snapshot", "decay", "expire", "reindex"),
    *("customers", "find_customers", "overdue_promises", "notes"),
)
SERVED = (*OWN, *PURGING, *CHANGING, *OTHERS)

LARGEST_PAGE = 1000


@dataclass(frozen=True)
class Method:
    name: str
    request: type[BaseModel]
    result: Any

    @classmethod
    def of(cls, name: str) -> "Method":
        function = getattr(Memory, name)
        late = {"Snapshot": Snapshot, "Consolidation": Consolidation}
        hints = get_type_hints(function, localns=late)
        fields: dict[str, Any] = {}
        for key, it in inspect.signature(function).parameters.items():
            if it.kind is it.VAR_POSITIONAL:
                fields[key] = (list[str], [])
            elif key not in ("self", "on_progress"):
                kind = list[dict[str, Any]] if key == "messages" else hints[key]
                fields[key] = (kind, ... if it.default is it.empty else it.default)
        if get_origin(hints["return"]) is list and name not in CHANGING:
            fields["offset"] = (Annotated[int, Field(ge=0)], 0)
            fields["limit"] = (Annotated[int, Field(ge=1, le=LARGEST_PAGE)], 100)
        title = f"{name.title().replace('_', '')}Request"
        request = create_model(title, __config__=ConfigDict(extra="forbid"), **fields)
        return cls(name, request, hints["return"])

    @property
    def paged(self) -> bool:
        return "offset" in self.request.model_fields

    def changes(self, request: BaseModel) -> bool:
        only_shows = getattr(request, "preview", False) or getattr(request, "dry_run", False)
        return self.name in (*CHANGING, *PURGING) and not only_shows

    def call(self, memory: Memory, request: BaseModel) -> Any:
        given = {key: value for key, value in request if key not in ("offset", "limit")}
        first = [given.pop("user"), *given.pop("ids")] if "ids" in given else []
        return getattr(memory, self.name)(*first, **given)
