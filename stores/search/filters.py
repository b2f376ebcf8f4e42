"""A caller's limits on a search, checked and turned into what `Query` takes."""

from collections.abc import Callable, Collection

from najimi import inputs
from najimi.errors import InputError
from najimi.stores.db.ledger import TABLES
from najimi.stores.layers.slots import names_for
from najimi.stores.records import Episode, Fact, Layer, Record
from najimi.stores.search.record_arrays import LAYERS


def layers(layer: Layer | None) -> Collection[Layer]:
    if layer is None:
        return LAYERS
    if layer not in (searched := dict.fromkeys(kind.layer for kind in TABLES)):
        raise InputError(f"The layer must be one of {', '.join(searched)}.")
    return [layer]


def matching(topic: str | None, since: object, until: object) -> Callable[[Record], bool]:
    start, end = inputs.optional_moment(since, "since"), inputs.optional_moment(until, "until")
    topic = topic and inputs.identifier(topic, "topic")

    def accept(record: Record) -> bool:
        if (start and record.at < start) or (end and record.at >= end):
            return False
        if isinstance(record, Fact):
            return not topic or record.slot in names_for(topic, [record.slot or ""])
        return not topic or (isinstance(record, Episode) and record.topic == topic)

    return accept
