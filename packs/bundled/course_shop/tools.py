"""The course shop's tools. They only read the order table, and note refunds in a file beside it."""

import json
import re
import sqlite3
import unicodedata
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import date, datetime, timedelta, tzinfo
from pathlib import Path
from typing import Any
from urllib.parse import quote

from najimi.errors import InputError
from najimi.packs.tools import ToolContext

REQUIRED_COLUMNS = ("order_id", "customer_id", "course", "amount", "purchased_at", "progress")

SAMPLE_TABLE = """
CREATE TABLE IF NOT EXISTS orders (
    order_id TEXT PRIMARY KEY,
    customer_id TEXT NOT NULL,
    course TEXT NOT NULL,
    course_ja TEXT,
    amount NUMERIC NOT NULL,
    currency TEXT,
    purchased_at TEXT NOT NULL,
    progress NUMERIC NOT NULL,
    invoice_number TEXT,
    refund_requested_at TEXT,
    refunded_at TEXT
)
"""
# Number, customer, course, its Japanese title, amount, progress, days since purchase and request.
SAMPLE_ORDERS = (
    (1001, "u_001", "Python Basics", "Python入門", 299, 12, 2, None),
    (1002, "u_001", "Data Analysis in Practice", "実践データ分析", 499, 35, 4, None),
    (1003, "u_001", "Web Design Basics", "Webデザイン入門", 199, 5, 30, None),
    (1004, "u_001", "Business Writing", "ビジネス文章術", 149, 3, 5, 1),
    (2001, "u_002", "Photography Basics", "写真の基礎", 249, 8, 1, None),
)
CURRENCIES = {"USD": ("$", "ドル"), "JPY": ("¥", "円"), "EUR": ("€", "ユーロ")}


def look_up_order(order_id: str, context: ToolContext) -> dict[str, Any] | None:
    """The customer's order. An unknown order and somebody else's are both None."""
    own_table = context.options.get("orders")
    path = Path(own_table).expanduser() if own_table else context.folder / "orders.sqlite"
    try:
        if not own_table:
            _seed(path, context.now.date())
        row = _find_row(path, order_id, context.customer)
    except (sqlite3.Error, OSError) as error:
        raise InputError(f"{path}: cannot read the orders: {error}.") from None
    if not row:
        return None
    if (request := _refund_request(order_id, context)).exists():
        row.setdefault("refund_requested_at", json.loads(request.read_bytes())["requested_at"])
    return _describe(row, path, context.now.tzinfo)


def start_refund(order_id: str, context: ToolContext) -> dict[str, Any] | None:
    """Ask for the order to be paid back. Until it has passed its gate, this only looks."""
    order = look_up_order(order_id, context)
    if order and context.action_id:
        request = {"order_id": order_id, "requested_at": context.now.isoformat()}
        path = _refund_request(order_id, context)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".part").write_text(json.dumps(request), encoding="utf-8")
        path.with_suffix(".part").replace(path)
    return order


def open_ticket(problem: str, context: ToolContext) -> dict[str, Any]:
    """Open a ticket with the technical team. This sample has no tracker to send it to."""
    return {"ticket": context.action_id, "problem": problem}


def _refund_request(order_id: str, context: ToolContext) -> Path:
    return context.folder / "refunds" / f"{quote(order_id, safe='')}.json"


def check_refund_policy(
    purchased_on: str,
    progress: float,
    refund_days: int,
    progress_limit: float,
    context: ToolContext,
) -> dict[str, bool]:
    """Days are calendar days in the customer's zone, and the last one counts in full."""
    in_time = (context.now.date() - date.fromisoformat(purchased_on)).days <= refund_days
    under_progress_limit = progress < progress_limit
    return {
        "eligible": in_time and under_progress_limit,
        "in_time": in_time,
        "under_progress_limit": under_progress_limit,
    }


def _seed(path: Path, today: date) -> None:
    def before(days: int | None) -> str | None:
        return None if days is None else (today - timedelta(days=days)).isoformat()

    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path, timeout=30)) as database, database:
        if _columns(database):
            return
        # One transaction, so that nobody sees the table empty. Whoever comes second adds nothing.
        database.execute("BEGIN IMMEDIATE")
        database.execute(SAMPLE_TABLE)
        for number, customer, course, course_ja, amount, progress, bought, asked in SAMPLE_ORDERS:
            order = (f"ORD-{number}", customer, course, course_ja, amount)
            database.execute(
                "INSERT OR IGNORE INTO orders VALUES (?, ?, ?, ?, ?, 'USD', ?, ?, ?, ?, NULL)",
                (*order, before(bought), progress, f"INV-{number}", before(asked)),
            )


def _columns(database: sqlite3.Connection) -> list[str]:
    cursor = database.execute("SELECT lower(name) FROM pragma_table_xinfo('orders')")
    return [name for (name,) in cursor]


def _find_row(path: Path, order_id: str, customer: str) -> dict[str, str]:
    """The cells that are not blank, as text."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such file of orders.")
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
        columns = _columns(database)
        if not columns:
            raise InputError(f"{path}: there is no table named 'orders'.")
        if missing := [column for column in REQUIRED_COLUMNS if column not in columns]:
            raise InputError(f"{path}: the table 'orders' has no column {', '.join(missing)}.")
        # The customer id must match exactly, whatever type and collation the column was given.
        row = database.execute(
            "SELECT * FROM orders"
            " WHERE order_id = ? AND CAST(customer_id AS TEXT) = ? COLLATE BINARY",
            (order_id, customer),
        ).fetchone()
    cells = zip(columns, row, strict=True) if row else ()
    return {name: str(cell).strip() for name, cell in cells if cell is not None and cell != ""}


def _describe(row: dict[str, str], path: Path, zone: tzinfo | None) -> dict[str, Any]:
    def read(column: str, convert: Callable[[str], Any]) -> Any:
        if not row.get(column):
            if column in REQUIRED_COLUMNS:
                raise InputError(f"{path}: an order has nothing in the column {column}.")
            return None
        try:
            return convert(row[column])
        except (ValueError, OverflowError, OSError):
            raise InputError(f"{path}: cannot read {row[column]!r} as {column}.") from None

    def day(text: str) -> str:
        return _to_date(text, zone).isoformat()

    course = read("course", str)
    return {
        "order_id": row["order_id"],
        "course": {"en": course, "ja": row.get("course_ja") or course},
        "price": _price(read("amount", _to_number), row.get("currency", "").upper()),
        "progress": read("progress", _to_number),
        "purchased_on": read("purchased_at", day),
        "invoice_number": read("invoice_number", str),
        "refund_requested_on": read("refund_requested_at", day),
        "refunded_on": read("refunded_at", day),
    }


def _to_number(text: str) -> float:
    number = float(re.sub(r",(?=\d{3})|%$", "", unicodedata.normalize("NFKC", text)))
    return int(number) if number == int(number) else number


def _to_date(text: str, zone: tzinfo | None) -> date:
    """The day in the customer's zone. A time with no offset is taken to be in that zone."""
    text = unicodedata.normalize("NFKC", text).replace(" UTC", "Z")
    if re.fullmatch(r"\d{10}(\.\d+)?|\d{13}", text):
        return datetime.fromtimestamp(int(text[:10]), zone).date()
    with suppress(ValueError):
        moment = datetime.fromisoformat(text)
        return (moment.astimezone(zone) if moment.tzinfo else moment).date()
    # Only the year first: 03/04/2026 is March to some shops and April to others.
    parts = re.fullmatch(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?(?:\s*\d\d?:[\d:]+)?", text)
    if not parts:
        raise ValueError(text)
    return date(*map(int, parts.groups()))


def _price(amount: float, currency: str) -> dict[str, str]:
    number = f"{amount:,}" if isinstance(amount, int) else f"{amount:,.2f}"
    if currency in CURRENCIES:
        symbol, word = CURRENCIES[currency]
        return {"en": symbol + number, "ja": number + word}
    return dict.fromkeys(("en", "ja"), f"{number} {currency}".strip())
