"""Add what makes forgetting last, and mark the messages that no model has read."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column(
        "verdicts", sa.Column("unread", sa.Boolean, nullable=False, server_default=sa.false())
    )
