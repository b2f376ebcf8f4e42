"""How a store's items are kept in facts. Each put is a source, whose id says where it was put."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from langgraph.store.base import SearchItem

from najimi import inputs
from najimi.errors import InputError
from najimi.stores.records import ITEM, UNINDEXED_ITEM, Fact, Source, new_id
from najimi.text.secrets import masked_under

Place = tuple[tuple[str, ...], str]
"""A namespace and a key."""


def encode(place: Place, value: Mapping[str, Any], *, indexed: bool) -> tuple[str, str]:
    """The text of the fact, and the id of its source."""
    text = value.get("content")
    is_plain = len(value) == 1 and isinstance(text, str) and text == text.strip() != ""
    (label, _, *rest), key = place
    where = json.dumps([label, rest, key, is_plain], ensure_ascii=False)
    prefix = ITEM if indexed else UNINDEXED_ITEM
    if len(source_id := f"{prefix}{where} {new_id()}") > inputs.LONGEST_ID:
        raise InputError("A namespace and its key may have 200 characters together.")
    return str(text) if is_plain else json.dumps(_masked(value), ensure_ascii=False), source_id


def place_of(fact: Fact, source: Source, label: str) -> Place:
    """A fact that came another way is under its own id."""
    if (noted := _noted(source)) is None:
        return (label, fact.customer), fact.id
    return (noted[0], fact.customer, *noted[1]), noted[2]


def is_indexed(fact: Fact, place: Place, label: str) -> bool:
    """Equal values under two keys are one fact, and only one of the keys may be searchable."""
    sources = (source for at, _, source in statements([fact], label) if at == place)
    return any(not (source.id or "").startswith(UNINDEXED_ITEM) for source in sources)


def statements(facts: Sequence[Fact], label: str) -> Iterator[tuple[Place, Fact, Source]]:
    for fact in facts:
        for source in (it for it in fact.sources if it.kind == "states"):
            yield place_of(fact, source, label), fact, source


def current(
    facts: Sequence[Fact], true: Collection[str], label: str
) -> dict[Place, tuple[Fact, SearchItem]]:
    """What each place was given last, if its fact is among the `true`. Newest first."""
    said = sorted(statements(facts, label), key=lambda it: it[2].learned_at)
    latest = {place: (fact, source) for place, fact, source in said}
    created = {place: source.learned_at for place, _, source in reversed(said)}
    return {
        place: (fact, SearchItem(*place, _value(fact, source), created[place], source.at))
        for place, (fact, source) in reversed(latest.items())
        if fact.id in true
    }


def _noted(source: Source) -> list[Any] | None:
    if source.id is None or not source.id.startswith(ITEM):
        return None
    where = source.id.removeprefix(UNINDEXED_ITEM).removeprefix(ITEM).rpartition(" ")[0]
    try:
        label, rest, key, is_plain = json.loads(where)
    except (ValueError, TypeError):
        return None  # Somebody's own id, which only begins like ours.
    return [label, rest, key, is_plain]


def _value(fact: Fact, source: Source) -> dict[str, Any]:
    if (noted := _noted(source)) is None or fact.slot:
        return {"content": fact.document}
    try:
        return {"content": source.quote} if noted[3] else dict(json.loads(source.quote))
    except ValueError:  # A purge has cut into it.
        return {"content": source.quote}


def _masked(value: Any, name: object = None) -> Any:
    """Value by value, since masking the whole text could break its JSON."""
    if isinstance(value, Mapping):
        return {key: _masked(inner, key) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_masked(inner, name) for inner in value]
    if isinstance(value, str | int) and not isinstance(value, bool):
        masked = masked_under(str(value), name)
        return value if masked == str(value) else masked
    return value
