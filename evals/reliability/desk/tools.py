import time
from pathlib import Path

from najimi.packs.tools import ToolContext


def credit(reference: str, amount: int, context: ToolContext) -> None:
    time.sleep(0.02)  # So that some kills come just before the change, and some just after.
    with Path(context.options["runs"]).open("a", encoding="utf-8") as runs:
        runs.write(f"{reference}\n")
    time.sleep(0.02)
