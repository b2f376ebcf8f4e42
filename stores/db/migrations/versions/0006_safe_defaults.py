"""Add what makes forgetting last, and mark the messages that no model has read."""

from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    _add_channel_senders()
    _add_tombstones()
    _note_the_time()
    _index_merges()
    op.add_column("verdicts", sa.Column("solved_at", sa.BigInteger))
    op.add_column(
        "verdicts", sa.Column("unread", sa.Boolean, nullable=False, server_default=sa.false())
    )


def _add_tombstones() -> None:
    op.create_table(
        "tombstones",
        sa.Column("owner", sa.Text, primary_key=True),
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("erased", sa.Boolean, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("digests", sa.JSON, nullable=False),
    )
    # Of earlier erasures the log knows whose and when, which is enough for all that is dated.
    op.execute(
        "INSERT INTO tombstones (owner, id, at, erased, key, digests)"
        " SELECT customer, id, at, TRUE, '', '[]' FROM audit"
        " WHERE deed = 'erased' AND customer IS NOT NULL"
    )


def _note_the_time() -> None:
    """The first reading of the clock, against which a jump shows."""
    meta = sa.table("meta", sa.column("key", sa.Text), sa.column("value", sa.JSON))
    op.bulk_insert(meta, [{"key": "clock", "value": {"believed": datetime.now(UTC).isoformat()}}])


def _add_channel_senders() -> None:
    op.create_table(
        "channel_senders",
        sa.Column("sender", sa.Text, primary_key=True),
        sa.Column("customer", sa.Text, nullable=False),
    )
    op.create_index("channel_senders_by_customer", "channel_senders", ["customer"])
    op.create_index("threads_by_name", "threads", ["name"])


def _index_merges() -> None:
    op.add_column("audit", sa.Column("visitor", sa.Text))
    audit = sa.table("audit", sa.column("deed"), sa.column("about", sa.JSON), sa.column("visitor"))
    merges = audit.update().where(audit.c.deed == "merged")
    op.execute(merges.values(visitor=audit.c.about["visitor"].as_string()))
    op.create_index("audit_by_visitor", "audit", ["visitor"])
