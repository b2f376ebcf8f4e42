from datetime import UTC, datetime, timedelta
from itertools import permutations

import pytest

from najimi import InputError


def day(number):
    return datetime(2026, 3, 1, tzinfo=UTC) + timedelta(days=number)


def periods(memory, user):
    return [(it.value, it.valid_from, it.valid_to) for it in memory.history(user, "address")]


def test_history_is_the_same_whatever_order_values_arrive_in(memory):
    said = [("Sendai", 1), ("Sendai", 2), ("Kobe", 3), ("Sendai", 4)]
    for number, order in enumerate(permutations(said)):
        for value, when in order:
            memory.add(f"u{number}", value, slot="address", at=day(when))
        assert periods(memory, f"u{number}") == [
            ("Sendai", day(1), day(3)),
            ("Kobe", day(3), day(4)),
            ("Sendai", day(4), None),
        ]


def test_profile_and_search_answer_as_of_a_day(memory):
    memory.add("u", "Sendai", slot="address", at=day(1))
    memory.add("u", "Kobe", slot="Home Address", at=day(5))
    assert memory.profile("u", as_of=day(0)) == {}
    for as_of, value in ((day(4), "Sendai"), (day(5), "Kobe"), (None, "Kobe")):
        assert memory.profile("u", as_of=as_of)["address"].value == value
        assert [hit.text for hit in memory.search("u", "address", as_of=as_of)] == [value]


def test_a_many_valued_slot_gathers_its_values(memory):
    for value in ("printer", "scanner", "ＰＲＩＮＴＥＲ"):
        memory.add("u", value, slot="devices")
    memory.add("u", "Pochi", slot="pets", many=True)
    memory.add("u", "Tama", slot="pets")
    assert memory.profile("u")["devices"].value == "printer, scanner"
    assert memory.profile("u")["pets"].value == "Pochi, Tama"


def test_a_lasting_value_returns_when_a_temporary_one_expires(memory):
    memory.add("u", "Kobe", slot="address", at=day(1))
    memory.add("u", "Hotel Aoba", slot="address", at=day(2), expires_at=day(4))
    assert memory.profile("u", as_of=day(3))["address"].value == "Hotel Aoba"
    assert memory.profile("u")["address"].value == "Kobe"


def test_a_source_id_counts_once(memory):
    for source_id in ("crm-1", "crm-1", "crm-2"):
        fact = memory.add("u", "Kobe", slot="address", source_id=source_id)
    assert fact.source_ids == ["crm-1", "crm-2"]


@pytest.mark.parametrize("at", [datetime(2026, 3, 1), "2026-03-01", "last week", 17])  # noqa: DTZ001
def test_a_time_without_a_zone_is_refused(memory, at):
    with pytest.raises(InputError, match="with its zone"):
        memory.add("u", "Kobe", at=at)
