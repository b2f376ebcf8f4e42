"""The shop's database. The given file is only read; changes are kept beside Najimi's data."""

import copy
import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from filelock import FileLock

from najimi.errors import InputError
from najimi.packs.tools import Refusal, ToolContext

SAMPLE = Path(__file__).with_name("sample.json")
TABLES = ("users", "orders", "products")

Row = dict[str, Any]


class Shop:
    """One customer's view. What it hands out are copies, which `save` writes back."""

    def __init__(self, context: ToolContext) -> None:
        path = Path(context.options.get("database") or SAMPLE).expanduser().resolve()
        try:
            self._given = _load(path, path.stat().st_mtime_ns)
        except OSError as error:
            raise InputError(f"{path}: cannot read the database: {error.strerror}.") from None
        name = hashlib.sha256(f"{path.name}\0{context.customer}".encode()).hexdigest()[:24]
        self._path, self._customer = context.folder / f"{name}.json", context.customer
        saved = self._path.exists() and json.loads(self._path.read_bytes())
        self._own: dict[str, Row] = saved or {"users": {}, "orders": {}}

    @property
    def products(self) -> dict[str, Row]:
        return self._given["products"]

    @property
    def user(self) -> Row:
        if user := self._row("users", self._customer):
            return user
        raise Refusal("I can't find your account.", "お客様のアカウントが見つかりません。")

    def order(self, order_id: str) -> Row:
        """An unknown order and somebody else's get the same answer."""
        key = f"#{order_id.strip().lstrip('#').upper()}"
        if key in self.user["orders"] and (order := self._row("orders", key)):
            return order
        raise Refusal(
            f"I can't find {key} on your account.", f"{key}はお客様のご注文にありません。"
        )

    def save(self) -> None:
        with self._path.with_suffix(".part").open("w", encoding="utf-8") as file:
            json.dump(self._own, file)
            file.flush()
            os.fsync(file.fileno())
        self._path.with_suffix(".part").replace(self._path)

    def _row(self, table: str, key: str) -> Row | None:
        if key not in self._own[table] and key in self._given[table]:
            self._own[table][key] = copy.deepcopy(self._given[table][key])
        return self._own[table].get(key)


@contextmanager
def changing(context: ToolContext) -> Iterator[Shop]:
    context.folder.mkdir(parents=True, exist_ok=True)
    with FileLock(context.folder / "lock"):
        yield (shop := Shop(context))
        shop.save()


@lru_cache(maxsize=2)
def _load(path: Path, _changed_at: int) -> dict[str, dict[str, Row]]:
    try:
        database = json.loads(path.read_bytes())
        return {table: dict(database[table]) for table in TABLES}
    except (KeyError, TypeError, ValueError):
        raise InputError(f"{path}: expected JSON with {', '.join(TABLES)}.") from None
