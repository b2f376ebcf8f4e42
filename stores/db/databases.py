"""The little that differs between SQLite and PostgreSQL."""

import os
import sqlite3
import subprocess
import sys
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from pydantic_core import from_json, to_json
from sqlalchemy.dialects import postgresql, sqlite

from najimi.concurrency import THREADS
from najimi.errors import InputError
from najimi.stores.db import page_gaps

BUSY_SECONDS = 60
TRIES_TO_WIPE = 5
_COMMON: dict[str, Any] = {
    "max_overflow": -1,
    "hide_parameters": True,
    "json_serializer": lambda value: to_json(value).decode(),
    # By default it would keep values, customers' words among them, in a cache of its own.
    "json_deserializer": lambda text: from_json(text, cache_strings="keys"),
}


def engine_for(place: Path | str) -> sa.Engine:
    if isinstance(place, Path):
        url = sa.URL.create("sqlite", database=str(place))
        engine = sa.create_engine(url, connect_args={"timeout": BUSY_SECONDS}, **_COMMON)
        sa.event.listen(engine, "connect", prepare_sqlite)
        return engine
    try:
        if not place.startswith("postgres"):
            raise ValueError
        url = sa.make_url(place).set(drivername="postgresql+psycopg")
        how = {"pool_size": THREADS, "isolation_level": "AUTOCOMMIT"}
        return sa.create_engine(url, connect_args={"connect_timeout": 5}, **how, **_COMMON)
    except (sa.exc.ArgumentError, ValueError):
        raise InputError("database_url must look like postgresql://user@host/name.") from None
    except ImportError:
        raise InputError(
            'database_url needs the `postgres` extra: pip install ".[postgres]".'
        ) from None


def insert(connection: sa.Connection, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    """An insert that can be told what to do on a conflict."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def prepare_sqlite(connection: sqlite3.Connection, _: object = None) -> None:
    connection.execute("PRAGMA synchronous=FULL")
    connection.execute("PRAGMA secure_delete=ON")


def scrub_sqlite(connection: sqlite3.Connection) -> None:
    """Leave no deleted bytes in a file that `prepare_sqlite`'s connections have written."""
    path = connection.execute("PRAGMA database_list").fetchone()[2]
    (pages,) = connection.execute("PRAGMA page_count").fetchone()
    for _ in range(TRIES_TO_WIPE if pages < page_gaps.MOST_PAGES else 0):
        _empty_the_log(connection)
        connection.execute("BEGIN IMMEDIATE")
        try:
            # With the write lock held and the log empty, nothing else can write to the file.
            if not Path(f"{path}-wal").stat().st_size:
                _wipe_gaps(connection, path)
                return
        finally:
            connection.rollback()
    rewrite_sqlite(connection)


def rewrite_sqlite(connection: sqlite3.Connection) -> None:
    """The same for any file, at the cost of writing all of it."""
    connection.execute("VACUUM")
    _empty_the_log(connection)


def _wipe_gaps(connection: sqlite3.Connection, path: str) -> None:
    wiping = [sys.executable, "-I", "-S", page_gaps.__file__, path, str(os.getpid())]
    if subprocess.run(wiping, capture_output=True).returncode:
        raise sqlite3.OperationalError("its unused space could not be cleared")
    # A cached page still has its old gap. Any commit makes other connections drop their caches.
    connection.execute("PRAGMA shrink_memory")
    (unchanged,) = connection.execute("PRAGMA user_version").fetchone()
    connection.execute(f"PRAGMA user_version = {unchanged}")
    connection.commit()


def _empty_the_log(connection: sqlite3.Connection) -> None:
    busy, *_ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if busy:
        raise sqlite3.OperationalError("another program is reading it")
