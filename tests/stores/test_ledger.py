import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext

from najimi import InputError, StoreError
from najimi.stores.db import migrations, tables
from najimi.stores.db.ledger import Ledger
from najimi.stores.desk import audit
from najimi.stores.records import Fact


def test_the_migrations_build_the_declared_tables(tmp_path):
    with closing(Ledger(tmp_path / "ledger.sqlite")) as ledger, ledger.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


def test_an_erasure_in_the_last_release_still_keeps_old_rows_out(open_memory, data_dir):
    data_dir.mkdir(exist_ok=True)
    engine = sa.create_engine(f"sqlite:///{data_dir / 'ledger.sqlite'}", poolclass=sa.NullPool)
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", migrations.__path__[0])
        command.upgrade(config, "0005")
        logged = {"at": datetime(2025, 6, 1, tzinfo=UTC), "actor": "Ana", "about": {}}
        for deed, customer in (("erased", audit.pseudonym("u")), ("purged", "another")):
            entry = logged | {"id": deed, "deed": deed, "customer": customer}
            connection.execute(tables.audit.insert(), entry)

    memory, days = open_memory(), ["2025-05-31", "2025-06-02"]
    said = [{"role": "user", "content": day, "at": f"{day}T00:00Z"} for day in days]
    for user, kept in (("u", days[1:]), ("another", days)):
        memory.ingest(user, said, judge=False)
        assert sorted(message.text for message in memory.transcript(user)) == kept


def test_a_ledger_from_a_later_version_is_refused(open_memory, data_dir):
    open_memory().close()
    with closing(sqlite3.connect(data_dir / "ledger.sqlite")) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StoreError, match="newer Najimi"):
        open_memory()


def test_a_damaged_ledger_is_named_and_left_alone(open_memory, data_dir):
    data_dir.mkdir()
    (data_dir / "ledger.sqlite").write_text("not a database " * 100)
    with pytest.raises(StoreError, match=r"ledger\.sqlite: file is not a database"):
        open_memory()
    assert (data_dir / "ledger.sqlite").read_text() == "not a database " * 100


def test_one_bad_message_stops_an_ingest_before_anything_is_written(memory):
    with pytest.raises(InputError, match="Message 2: The role"):
        memory.ingest("u", [{"role": "user", "content": "Hi"}, {"role": "wizard", "content": "Hi"}])
    assert memory.customers() == []


def test_ingest_judges_oldest_first_and_only_once(memory, model):
    conversation = [
        {"id": "b", "role": "user", "content": "My city is Kobe", "at": "2026-02-01T00:00+09:00"},
        {"id": "r", "role": "assistant", "content": "My city is Rome"},
        {"id": "a", "role": "user", "content": "My city is Nara", "at": "2026-01-01T00:00+09:00"},
    ]
    for _ in range(2):
        outcomes = [(it.message_id, it.outcome) for it in memory.ingest("u", conversation)]
        assert outcomes == [("b", "stored"), ("r", "discarded"), ("a", "stored")]
    assert [case["new_message"] for case in model.cases] == ["My city is Nara", "My city is Kobe"]
    assert memory.profile("u")["address"].value == "Kobe"


def test_the_end_of_a_long_message_is_embedded_too(memory):
    long = {"id": "long", "role": "user", "content": "Lorem ipsum dolor. " * 200 + "Bees swarm."}
    memory.ingest("u", [long], judge=False)
    assert memory.search("u", "bees")[0].source_ids == ["long"]
    assert memory.reindex() > 1


def test_an_edit_waits_for_the_disk(tmp_path):
    with closing(Ledger(tmp_path / "ledger.sqlite")) as ledger, ledger.edit("u") as edit:
        assert edit.connection.exec_driver_sql("PRAGMA synchronous").scalar() == 2


@pytest.mark.conformance
def test_a_reader_finds_by_id_only_its_own_customers_records(memory):
    ids = [memory.add(who, f"I own a {it}.").id for who in "ab" for it in ("cat", "boat")]
    with memory.services.store.ledger.read("a") as reader:
        assert [fact.id for fact in reader.find_all(Fact, "id", ids)] == ids[:2]
        assert [fact.id for fact in reader.latest(Fact, 1)] == ids[1:2]
        assert reader.find_all(Fact, "id", ids[3:]) == []
