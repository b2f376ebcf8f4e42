"""The little that differs between SQLite and PostgreSQL."""

import sqlite3
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from pydantic_core import from_json, to_json
from sqlalchemy.dialects import postgresql, sqlite

from najimi.errors import InputError

BUSY_SECONDS = 60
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
        return sa.create_engine(url, pool_size=40, connect_args={"connect_timeout": 5}, **_COMMON)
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
    """Leave no deleted bytes. `secure_delete` alone misses old copies of rows that were moved."""
    connection.execute("VACUUM")
    busy, *_ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if busy:
        raise sqlite3.OperationalError("another program is reading it")
