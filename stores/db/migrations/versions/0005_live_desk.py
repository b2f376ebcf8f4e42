"""Add holds, operators' keys, the audit log, deliveries, the overview's counts, saved corpora."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("threads", sa.Column("holder", sa.Text))
    op.add_column("threads", sa.Column("held_until", sa.BigInteger))
    op.add_column("threads", sa.Column("channel", sa.Text))
    op.add_column("threads", sa.Column("channel_status", sa.Text))
    op.add_column("threads", sa.Column("channel_at", sa.BigInteger))
    op.create_index("threads_by_use", "threads", ["used_at"])
    op.create_index("threads_by_holder", "threads", ["holder"])
    op.create_index("messages_by_thread", "messages", ["customer", "thread", "at"])
    op.create_index("verdicts_of_every_customer", "verdicts", ["outcome"])
    op.create_table(
        "conversations",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("customer", sa.Text),
        sa.Column("thread", sa.Text),
        sa.Column("began_at", sa.BigInteger, nullable=False),
        sa.Column("last_at", sa.BigInteger, nullable=False),
        sa.Column("is_repeat", sa.Boolean, nullable=False),
        sa.Column("handed_over", sa.Boolean, nullable=False),
        sa.Column("with_person", sa.Boolean, nullable=False),
        sa.Column("unserved", sa.Integer, nullable=False),
    )
    op.create_index("conversations_by_customer", "conversations", ["customer", "last_at"])
    op.create_index("conversations_by_start", "conversations", ["began_at"])
    op.create_table(
        "token_use",
        sa.Column("since", sa.BigInteger, primary_key=True),
        sa.Column("read", sa.BigInteger, nullable=False),
        sa.Column("written", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "operators",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("key_hash", sa.Text, nullable=False),
        sa.Column("created_at", sa.BigInteger, nullable=False),
        sa.Column("revoked_at", sa.BigInteger),
    )
    op.create_table(
        "audit",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("actor", sa.Text, nullable=False),
        sa.Column("deed", sa.Text, nullable=False),
        sa.Column("customer", sa.Text),
        sa.Column("about", sa.JSON, nullable=False),
    )
    op.create_index("audit_by_time", "audit", ["at"])
    op.create_index("audit_by_customer", "audit", ["customer"])
    op.create_table(
        "deliveries",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("lane", sa.Text, nullable=False),
        sa.Column("rank", sa.BigInteger, nullable=False),
        sa.Column("customer", sa.Text),
        sa.Column("data", sa.JSON, nullable=False),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("due_at", sa.BigInteger),
    )
    op.create_index("deliveries_by_due", "deliveries", ["due_at"])
    op.create_index("deliveries_by_lane", "deliveries", ["lane"])
    op.create_table(
        "saved_corpora",
        sa.Column("customer", sa.Text, primary_key=True),
        sa.Column("layout", sa.Text, nullable=False),
        sa.Column("version", sa.BigInteger, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("packed", sa.LargeBinary, nullable=False),
    )
