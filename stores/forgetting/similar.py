"""What may repeat something purged, with no link to prove it. It is offered, and never deleted."""

from collections.abc import Collection

from najimi.stores.forgetting.purge_scope import Held
from najimi.stores.forgetting.traces import Traces
from najimi.stores.layers.notes import Note
from najimi.stores.records import Hit, Message
from najimi.text.terms import terms

_ROOT = 6  # letters, which "allergic" and "allergy" share


def find(held: Held, traces: Traces, spared: Collection[str]) -> list[Hit]:
    """Each record as the purge leaves it, so that none that keeps the words goes unlisted."""
    settled = {*spared, *(it.id for it in traces.records), *(note.id for note in traces.notes)}
    changed = {after.id: after for _, after in (*traces.cases, *traces.reworded) if after}
    purged_ids = traces.message_ids | traces.fact_ids
    threads = {message.thread for message in traces.messages} - {None}
    roots = _roots("\n".join(traces.texts))

    def may_repeat(message: Message) -> bool:
        # An imported reply has no record of what its writer saw.
        has_seen = message.was_shown is None or not purged_ids.isdisjoint(message.was_shown)
        return message.role != "user" and has_seen and bool(roots & _roots(message.text))

    def may_paraphrase(note: Note) -> bool:
        shares_a_word = traces.words.alike_in(note.text) or bool(roots & _roots(note.text))
        return shares_a_word or note.thread in threads

    records = [changed.get(it.id, it) for it in held.records if it.id not in settled]
    return [
        Hit.of(record, 0)
        for record in records
        if traces.words.alike_in(record.shown)
        or (isinstance(record, Message) and may_repeat(record))
    ] + [note.as_hit() for note in held.notes if note.id not in settled and may_paraphrase(note)]


def _roots(text: str) -> set[str]:
    """Without Japanese particles and endings, or lone kanji, which any two texts share."""
    words = (term for term in terms(text) if not any("ぁ" <= char <= "ん" for char in term))
    return {word[:_ROOT] for word in words if len(word) > 1}
