"""A whole store as one zip file. The vectors are left out, since the ledger gives them again."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import sqlalchemy as sa

from najimi.errors import InputError, StoreError
from najimi.stores.checkpoints.savers import InSqlite
from najimi.stores.db import tables
from najimi.stores.db.databases import rewrite_sqlite
from najimi.stores.db.ledger import Ledger
from najimi.stores.desk import audit
from najimi.stores.forgetting import purge
from najimi.stores.records import new_id
from najimi.stores.store import CHECKPOINTS, LEDGER, SCRATCH, Store
from najimi.stores.vectors.index import OUT_OF_STEP

FILES = (LEDGER, CHECKPOINTS)


def backup(store: Store, target: Path) -> None:
    if target.resolve().is_relative_to(store.folder.resolve()):
        raise InputError("Keep a backup outside the data folder: a purge cannot reach into it.")
    if not store.ledger.customers():
        raise InputError(f"{store.folder} holds no customers. Is it the right data folder?")
    checkpoints = _checkpoints_file(store)
    with _scratch(target.parent, f"Cannot write {target}") as folder:
        # Writers wait, in every process, so that the two files show the same moment.
        with store.ledger.exclusive() as writer, checkpoints.exclusive():
            writer.execute("BEGIN IMMEDIATE")
            try:
                for name in FILES:
                    with closing(sqlite3.connect(store.folder / name)) as reader:
                        reader.execute("VACUUM INTO ?", (str(folder / name),))
            finally:
                writer.rollback()
        with closing(sqlite3.connect(folder / LEDGER, isolation_level=None)) as copy:
            copy.execute("PRAGMA secure_delete=ON")
            copy.execute("DELETE FROM saved_corpora")
        with ZipFile(folder / "zip", "w", ZIP_DEFLATED) as archive:
            for name in FILES:
                archive.write(folder / name, name)
        (folder / "zip").chmod(0o600)
        (folder / "zip").replace(target)
    with store.ledger.transaction() as connection:
        audit.record(connection, "backed_up")


def restore(store: Store, source: Path, *, replace: bool) -> None:
    checkpoints = _checkpoints_file(store)
    if not replace and (held := len(store.ledger.customers())):
        raise InputError(f"{store.folder} holds {held} customers. Pass --replace to lose them.")
    with store.ledger.lock("purges"), _scratch(store.folder, f"Cannot restore {source}") as folder:
        _unpack(source, folder)
        _prepare(folder, store.ledger)
        # Emptied first: a crash must not leave threads that the ledger, and so a purge, misses.
        with checkpoints.exclusive() as connection, connection:
            connection.execute("DELETE FROM checkpoints")
        targets: tuple[Ledger | InSqlite, ...] = (store.ledger, checkpoints)
        for name, live in zip(FILES, targets, strict=True):
            with live.exclusive() as connection, closing(sqlite3.connect(folder / name)) as saved:
                saved.backup(connection)
                rewrite_sqlite(connection)
    purge.finish(store)
    store.index.heal()


def _checkpoints_file(store: Store) -> InSqlite:
    if not isinstance(saver := store.checkpoints.saver, InSqlite):
        raise InputError("On PostgreSQL, use pg_dump and pg_restore, and then `najimi reindex`.")
    return saver


def _unpack(source: Path, folder: Path) -> None:
    try:
        with ZipFile(source) as archive:
            for name in FILES:
                archive.extract(name, folder)
                with closing(sqlite3.connect(folder / name)) as database:
                    if database.execute("PRAGMA quick_check").fetchone() != ("ok",):
                        raise BadZipFile
    except (FileNotFoundError, IsADirectoryError):
        raise InputError(f"There is no file {source}.") from None
    except (BadZipFile, KeyError, EOFError, zlib.error, sqlite3.DatabaseError):
        raise InputError(f"{source} is not a Najimi backup, or is damaged.") from None


def _prepare(folder: Path, live: Ledger) -> None:
    """Bring the copy to this version's format, and make every cache and the index start afresh."""
    InSqlite(folder / CHECKPOINTS).close()
    with closing(Ledger(folder / LEDGER)) as ledger:
        ledger.set_meta("embedder", live.get_meta("embedder"))
        ledger.set_meta(OUT_OF_STEP, True)
        with ledger.transaction() as connection:
            connection.execute(tables.customers.update().values(epoch=new_id()))
            connection.execute(tables.saved_corpora.delete())
            # These were sent long ago. A revoked key must not work again, nor the log be unwritten.
            connection.execute(tables.deliveries.delete())
            for table in (tables.operators, tables.audit):
                _carry_over(table, live, connection)
            audit.record(connection, "restored")


def _carry_over(table: sa.Table, live: Ledger, copy: sa.Connection) -> None:
    with live.connect() as connection:
        rows = [dict(row) for row in connection.execute(table.select()).mappings()]
    if rows:
        copy.execute(table.insert().prefix_with("OR REPLACE"), rows)


@contextmanager
def _scratch(parent: Path, failure: str) -> Iterator[Path]:
    try:
        with TemporaryDirectory(prefix=SCRATCH, dir=parent) as folder:
            yield Path(folder)
    except OSError as error:
        raise StoreError(f"{failure}: {error.strerror}.") from error
