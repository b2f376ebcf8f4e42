"""The shape that every measure's result has: a few figures, then all that was missed."""

from collections.abc import Sequence
from typing import NamedTuple

from najimi.evals.harness.results import Cell, Result, Table, share
from najimi.evals.quality.conversations.sampling import Sample


class Miss(NamedTuple):
    id: str
    message: str
    expected: str
    happened: str
    reply: str


def count(name: str, flags: Sequence[bool]) -> list[Cell]:
    return [name, sum(flags), len(flags), share(flags)]


def figures(*rows: list[Cell]) -> Table:
    return Table(headings=["Figure", "Count", "Of", "Share"], rows=list(rows))


def misses(found: Sequence[Miss]) -> Table:
    headings = ["Item", "Message", "Expected", "What happened", "Reply"]
    return Table(title="Every miss", headings=headings, rows=[list(it) for it in found])


def result(
    name: str, sample: Sample, model: str, method: str, table: Table, *listings: Table
) -> Result:
    """It is named for the measure and the part, so that separate runs add up in one folder."""
    return Result(
        name=f"conversations-{sample.part}-{name}",
        method=f"{method} From the {sample.part} part, with {model}.",
        tables=[table],
        listings=list(listings),
    )
