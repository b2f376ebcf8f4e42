from najimi.stores import belongings
from najimi.stores.db import tables
from najimi.stores.db.ledger import TABLES


def test_every_table_is_either_a_customers_or_said_to_be_apart():
    described = [*(it.table for it in belongings.BELONGINGS), *belongings.APART]
    assert sorted(it.name for it in described) == sorted(tables.metadata.tables)


def test_only_the_log_and_unfinished_purges_name_a_customer_without_being_theirs():
    assert {it.name for it in belongings.APART if "customer" in it.c} == {"audit", "purges"}


def test_records_are_never_moved_behind_the_back_of_the_index():
    moved = {it.table for it in belongings.BELONGINGS if it.in_merge == "moved"}
    assert moved.isdisjoint(TABLES.values())


def test_an_export_has_a_list_for_each_table_that_is_exported(memory):
    memory.add("u", "keeps bees")
    lists = {name for name, value in memory.export("u").items() if isinstance(value, list)}
    assert lists == {it.table.name for it in belongings.BELONGINGS if it.exported}
