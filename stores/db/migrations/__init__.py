"""Numbered changes to the ledger's tables."""

import threading
from pathlib import Path

import sqlalchemy as sa

from najimi.errors import StoreError

_FOLDER = Path(__file__).parent
REVISIONS = sorted(path.name[:4] for path in _FOLDER.glob("versions/[0-9]*.py"))
# Alembic keeps the connection that it is working on in module globals.
_alembic = threading.Lock()


def upgrade(engine: sa.Engine) -> None:
    """Bring the ledger to the newest format, in one transaction."""
    with engine.connect() as connection:
        found = None
        if sa.inspect(connection).has_table("alembic_version"):
            found = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
        if found == REVISIONS[-1]:
            return
        if found is not None and found not in REVISIONS:
            raise StoreError(f"The ledger has format {found}, which needs a newer Najimi.")
        # The sqlite3 module opens no transaction of its own for CREATE or ALTER.
        if engine.dialect.name == "sqlite":
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        with _alembic:
            _run_alembic(connection)
        connection.commit()


def _run_alembic(connection: sa.Connection) -> None:
    # Imported late: Alembic is slow to load and seldom needed.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    command.upgrade(config, "head")
