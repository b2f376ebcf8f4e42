"""Add cases, operators' notes, whom a fact is about, and what a reply drew on."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "cases",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("customer", sa.Text, nullable=False),
        sa.Column("version", sa.BigInteger, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("learned_at", sa.BigInteger, nullable=False),
        sa.Column("event_day", sa.Date),
        sa.Column("expires_at", sa.BigInteger),
        sa.Column("importance", sa.Double, nullable=False),
        sa.Column("use", sa.JSON),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("subject", sa.Text),
        sa.Column("entries", sa.JSON, nullable=False),
        sa.Column("marks", sa.JSON, nullable=False),
        sa.Column("first_due", sa.Date),
    )
    op.create_index("cases_by_version", "cases", ["customer", "version"])
    op.create_index("cases_by_due", "cases", ["first_due"])
    op.add_column("facts", sa.Column("about", sa.Text))
    op.add_column(
        "verdicts", sa.Column("case_changes", sa.JSON, nullable=False, server_default="[]")
    )
    op.add_column("messages", sa.Column("drawn_from", sa.JSON, nullable=False, server_default="[]"))
    op.add_column("messages", sa.Column("was_shown", sa.JSON))
    op.add_column(
        "messages", sa.Column("answered_from", sa.JSON, nullable=False, server_default="[]")
    )
    op.add_column("customers", sa.Column("own_timezone", sa.Text))
    op.add_column("customers", sa.Column("born", sa.Text, nullable=False, server_default=""))
    op.add_column("customers", sa.Column("purges", sa.Integer, nullable=False, server_default="0"))
    op.create_table(
        "notes",
        sa.Column("customer", sa.Text, primary_key=True),
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("thread", sa.Text),
        sa.Column("author", sa.Text),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("learned_at", sa.BigInteger, nullable=False),
    )
