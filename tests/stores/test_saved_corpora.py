"""The copies that a customer's first search starts from."""

from datetime import UTC, datetime, timedelta

import pytest

from najimi.scripts.disk import found_on_disk
from najimi.stores.db import tables

pytestmark = pytest.mark.conformance
AT = datetime(2026, 3, 1, tzinfo=UTC)


@pytest.fixture
def filled(memory):
    said = [
        {"role": "user", "content": f"Where is parcel {n}? 荷物{n}", "thread": f"t{n % 3}"}
        | {"speaker": "Mika", "at": AT + timedelta(days=n)}
        for n in range(20)
    ]
    memory.add("u", "Sendai", "address", AT)
    memory.add("u", "keeps a zebra", source_id="z")
    memory.ingest("u", said, judge=False)
    return memory


def copies(memory):
    with memory.services.store.ledger.read("u") as reader:
        return len(reader.rows(tables.saved_corpora))


def first_searches(memory):
    memory.services.store.corpora.drop("u")
    asked = ("address", "Mika's parcel 7 on 8 March", "荷物", "zebra")
    return [memory.search("u", it, at=AT + timedelta(days=40), explain=True) for it in asked]


def test_a_search_finds_the_same_from_a_copy_also_after_later_changes(filled):
    store = filled.services.store
    for change in range(2):
        filled.add("u", f"Kobe {change}", "address")
        filled.pin("u", filled.search("u", "zebra")[0].id, pinned=not change)
        more = [{"role": "user", "content": f"Parcel {n}.", "thread": "t1"} for n in range(20)]
        filled.ingest("u", more[: 20 * change + 1], judge=False)
    assert copies(filled) == 1
    filled.add("u", "Nara", "address")
    from_the_copy = first_searches(filled)
    with store.ledger.edit("u") as edit:
        edit.delete(tables.saved_corpora)
    assert from_the_copy == first_searches(filled)


def test_a_copy_does_not_outlive_a_purge_even_if_it_was_being_made(filled, data_dir, monkeypatch):
    assert copies(filled) == 1
    corpora = filled.services.store.corpora
    filled.purge("u", topic="address")
    assert copies(filled) == 0
    save = corpora._save
    monkeypatch.setattr(corpora, "_save", lambda *it: (filled.purge("u", topic="zebra"), save(*it)))
    corpora.save_if_due("u")
    assert copies(filled) == 0
    assert not found_on_disk(data_dir, [b"Sendai", b"zebra"])
