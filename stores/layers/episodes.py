"""The episodic layer: one entry for each handled task."""

from datetime import timedelta

import sqlalchemy as sa

from najimi.stores.db import tables
from najimi.stores.db.ledger import Edit, Reader
from najimi.stores.records import Episode

SAME_TASK_WITHIN = timedelta(hours=1)


def log(edit: Edit, episode: Episode) -> Episode:
    """Add an episode. Asking the same thing again, to the same end, is still one task."""
    at = tables.episodes.c.at
    recent = at.between(episode.at - SAME_TASK_WITHIN, episode.at + SAME_TASK_WITHIN)
    for known in edit.find(Episode, recent, topic=episode.topic, text=episode.text):
        merged = known.replace(
            message_ids=tuple(dict.fromkeys(known.message_ids + episode.message_ids))
        )
        edit.update(known, merged)
        return merged
    edit.add([episode])
    return episode


def latest(reader: Reader, topic: str | None = None) -> Episode | None:
    """The newest episode on a topic, or on any."""
    table = tables.episodes
    where = [] if topic is None else [table.c.topic == topic]
    newest = sa.select(sa.func.max(table.c.at)).where(table.c.customer == reader.customer, *where)
    found = reader.find(Episode, table.c.at == newest.correlate(None).scalar_subquery(), *where)
    return found[-1] if found else None
