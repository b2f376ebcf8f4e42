"""Create the ledger."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _key(name: str, kind: Any = sa.Text) -> sa.Column[Any]:
    return sa.Column(name, kind, primary_key=True)


def _required(**kinds: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in kinds.items()]


def _optional(**kinds: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind) for name, kind in kinds.items()]


def _create_records(name: str, *columns: sa.Column[Any]) -> None:
    op.create_table(
        name,
        _key("id"),
        *_required(customer=sa.Text, version=sa.BigInteger, text=sa.Text),
        *_required(at=sa.BigInteger, learned_at=sa.BigInteger),
        *_optional(event_day=sa.Date, expires_at=sa.BigInteger),
        *columns,
    )
    op.create_index(f"{name}_by_version", name, ["customer", "version"])


def upgrade() -> None:
    op.create_table("meta", _key("key"), *_required(value=sa.JSON))
    op.create_table(
        "customers",
        _key("id"),
        *_required(version=sa.BigInteger, epoch=sa.Text),
        *_optional(timezone=sa.Text),
        sa.Column("new_threads", sa.Integer, nullable=False, server_default="0"),
    )
    op.create_table(
        "threads",
        _key("customer"),
        _key("name"),
        *_required(used_at=sa.BigInteger, in_studio=sa.Boolean),
    )
    _create_records(
        "facts",
        *_required(many=sa.Boolean, value=sa.Text, value_key=sa.Text, pinned=sa.Boolean),
        *_required(confidence=sa.Double, importance=sa.Double, in_core=sa.Boolean),
        *_required(valid_from=sa.BigInteger, sources=sa.JSON),
        *_optional(slot=sa.Text, valid_to=sa.BigInteger, use=sa.JSON, doubt=sa.JSON),
    )
    op.create_index("facts_by_slot", "facts", ["customer", "slot", "value_key"])
    _create_records(
        "episodes",
        *_required(topic=sa.Text, outcome=sa.Text, importance=sa.Double),
        *_required(details=sa.JSON, grounds=sa.JSON, message_ids=sa.JSON),
        *_optional(workflow_version=sa.Text, thread=sa.Text, use=sa.JSON),
    )
    op.create_index("episodes_by_topic", "episodes", ["customer", "topic", "at"])
    _create_records(
        "messages",
        *_required(source_id=sa.Text, role=sa.Text, utc_offset=sa.Integer, verbatim=sa.Boolean),
        *_optional(speaker=sa.Text, thread=sa.Text, reply_to=sa.Text, workflow=sa.Text),
    )
    op.create_index("messages_by_source", "messages", ["customer", "source_id"], unique=True)
    op.create_table(
        "verdicts",
        _key("customer"),
        _key("message_id"),
        *_required(outcome=sa.Text, reason=sa.Text, changes=sa.JSON, attempts=sa.Integer),
        *_optional(asked=sa.Text, episode=sa.JSON, due_at=sa.BigInteger),
    )
    op.create_index("verdicts_by_due", "verdicts", ["due_at"])
    op.create_index("verdicts_by_outcome", "verdicts", ["customer", "outcome"])
    op.create_table(
        "index_queue",
        _key("position", sa.Integer),
        *_required(vector_id=sa.Text, layer=sa.Text, record_id=sa.Text),
        sqlite_autoincrement=True,
    )
    op.create_table("purges", _key("id"), *_optional(customer=sa.Text), *_required(scope=sa.JSON))
