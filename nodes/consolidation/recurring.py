"""Episodes that keep coming back become a lasting fact, with each of them as a source."""

from collections import defaultdict

from najimi.stores.db.ledger import Edit
from najimi.stores.layers import profile
from najimi.stores.layers.slots import RECURRING
from najimi.stores.records import Episode, Fact, Source

FEWEST_DAYS = 3


def note(edit: Edit) -> list[Fact]:
    """The facts that were made or strengthened. No model words them, so nothing is invented."""
    counted = {key for fact in edit.find(Fact, slot=RECURRING.name) for key in fact.source_ids}
    by_topic = defaultdict[str, list[Episode]](list)
    for episode in edit.find(Episode):
        by_topic[episode.topic.replace("_", " ")].append(episode)
    noted = []
    for topic, episodes in by_topic.items():
        new = [it for it in episodes if it.message_ids and counted.isdisjoint(it.message_ids)]
        if new and len({episode.at.date() for episode in episodes}) >= FEWEST_DAYS:
            sources = tuple(map(_as_source, new))
            fact = profile.new_fact(edit.customer, sources[0], slot=RECURRING.name, value=topic)
            text = f"Has come back several times about {topic}."
            noted.append(profile.state(edit, fact.replace(text=text, sources=sources)))
    return noted


def _as_source(episode: Episode) -> Source:
    return Source(
        id=episode.message_ids[0],
        quote=episode.text,
        at=episode.at,
        effective_at=episode.at,
        origin="consolidation",
        thread=episode.thread,
    )
