"""najimi operators ..., and najimi audit"""

from typing import Annotated

from typer import Argument, Option, Typer

from najimi.cli.options import DataDir, Json, Users, open_memory
from najimi.cli.output import note, show, show_json, show_table

operators = Typer(help="Each operator's own key to the console.", no_args_is_help=True)

Name = Annotated[str, Argument(help="As customers and colleagues will see it.")]


@operators.command()
def add(name: Name, data_dir: DataDir = None) -> None:
    """Make a key, and print it."""
    from najimi.stores.desk import operators

    with open_memory(data_dir) as memory:
        show(operators.add(memory.services.store.ledger, name))
    note("Pass it on now: it cannot be shown again.")


@operators.command()
def revoke(name: Name, data_dir: DataDir = None) -> None:
    """End a key, at once and on every worker. Their threads go back to the queue."""
    from najimi.desk import waiting

    with open_memory(data_dir) as memory:
        waiting.revoke(memory.services, name)
    show("Revoked.")


@operators.command("list")
def list_operators(data_dir: DataDir = None, as_json: Json = False) -> None:
    """List who has a key, and who had one."""
    from najimi.stores.desk import operators

    with open_memory(data_dir) as memory:
        found = operators.every(memory.services.store.ledger)
    if as_json:
        show_json(found)
        return
    rows = [(it.name, it.created_at.date(), it.revoked_at and it.revoked_at.date()) for it in found]
    show_table(("Name", "Added", "Revoked"), rows, "Nobody has a key of their own.")


def audit(
    user: Users = None,
    limit: Annotated[int, Option(min=1, max=10**9)] = 100,
    data_dir: DataDir = None,
    as_json: Json = False,
) -> None:
    """Show who approved, corrected, exported or erased what, latest first."""
    from najimi.stores.desk.audit import latest

    with open_memory(data_dir) as memory:
        found, zone = (
            latest(memory.services.store.ledger, user, 0, limit),
            memory.services.settings.timezone,
        )
    if as_json:
        show_json(found)
        return
    rows = [
        (
            f"{it.at.astimezone(zone):%Y-%m-%d %H:%M}",
            *(it.actor, it.deed.replace("_", " "), it.customer),
            ", ".join(f"{name} {value}" for name, value in it.about.items()),
        )
        for it in found
    ]
    show_table(("When", "Who", "Did", "Customer", "What"), rows, "Nothing is in the log.")
