"""Najimi's own cost, beside mem0's and LangGraph's SqliteStore's."""

import json
import multiprocessing
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.metadata import version
from itertools import chain
from pathlib import Path

from najimi.evals.harness.baseline import output_of, ratio
from najimi.evals.harness.results import Plot, Result, Run, Table
from najimi.evals.speed import trials
from najimi.evals.speed.systems import SYSTEMS
from najimi.evals.speed.trials import Rows
from najimi.evals.speed.workload import EACH
from najimi.settings import scratch_folder

# Qdrant's local mode is not meant for more, and takes seconds a search beyond it.
_MOST_IN_QDRANT = 20_000
_SEARCH = "System|Memories|Customers|Cold, ms|Warm, ms|Hits"
_TURNS = "Turn|Reply, ms|With verdict, ms|Bare graph, ms|Bare and saved once, ms|Ratio"
_THEIRS = """import json, pathlib
from najimi.evals.speed.trials import search
print(json.dumps(search(pathlib.Path.cwd(), %s)))"""


def evaluate(
    run: Run,
    memories: int,
    largest: int,
    peers: bool,
    embeddings: str | None,
    baseline: Path | None = None,
) -> Result:
    """The other sizes follow from `memories`, so that a small run is small throughout."""
    table = partial(_table, run)
    names = [*SYSTEMS] if peers else ["Najimi"]
    sizes = [
        (name, size, EACH)
        for size in (memories // 10, memories)
        for name in names
        if "Qdrant" not in name or size <= _MOST_IN_QDRANT
    ]
    sizes.append(("Najimi", memories // 2, memories // 2))
    if largest:
        sizes.append(("Najimi", largest, EACH))
    imports = [(name, embeddings, memories // 100) for name in names]
    tables = [
        table("Search", _SEARCH, trials.search, sizes),
        table("Import", "System|Messages|A second", trials.importing, imports),
        table(
            "Whole search", "Embedding, ms|Search, ms|Ratio", trials.whole_search, [(embeddings,)]
        ),
        table("Turns", _TURNS, trials.turns, [(max(memories // 100, 20),)]),
        table(
            "Footprint", "Customers|Peak MB|Open files", trials.many_customers, [(memories // 10,)]
        ),
    ]
    if baseline:
        # Its own search trial alone: the rest of its evaluation would take as long again.
        case = f"'Najimi', {memories // 2}, {memories // 2}"
        theirs = run.map("Baseline", lambda it: output_of(baseline, "-c", _THEIRS % it), [case])
        tables[0].rows += [["The baseline", *row[1:]] for row in json.loads(theirs[0])]
    versions = f" mem0 {version('mem0ai')}, infer=False, threshold=0." if peers else ""
    return Result(
        name="speed",
        method="Medians. Search leaves out the query's embedding, and with it the thread that"
        " times a hosted embedder's call. Cold is a customer's first."
        f" Import and whole search use the real embedder, and turns an instant model.{versions}",
        tables=tables,
        plots=[
            Plot(
                title="Warm search, ms",
                x=[f"{row[0]}: {row[1]} in {row[2]}" for row in tables[0].rows],
                series={"ms": [float(row[4] or 0) for row in tables[0].rows]},
            ),
            Plot(
                title="Messages imported a second",
                x=names,
                series={"rate": [float(row[2] or 0) for row in tables[1].rows]},
            ),
        ],
    )


def ratios(run: Run, memories: int) -> Result:
    """Only the comparisons with LangGraph's own parts, which are quick."""
    pair = [("Najimi", memories // 10, EACH, "LangGraph SqliteStore")]
    search = _table(run, "Search", _SEARCH, trials.search, pair)
    ours, theirs = (row[3:5] for row in search.rows)
    search.rows.append(["Ratio", None, None, *map(ratio, ours, theirs), None])
    return Result(
        name="speed-ratios",
        method="Medians. Search leaves out the query's embedding, and cold is a customer's first."
        " A turn has an instant model, and its ratio is to the bare graph that saves once.",
        tables=[search, _table(run, "Turns", _TURNS, trials.turns, [(max(memories // 100, 20),)])],
    )


def _table(
    run: Run,
    title: str,
    headings: str,
    trial: Callable[..., Rows],
    cases: Sequence[tuple[object, ...]],
) -> Table:
    parts = run.map(title, lambda case: _apart(trial, *case), cases)
    return Table(title=title, headings=headings.split("|"), rows=[*chain(*parts)])


def _apart(trial: Callable[..., Rows], *arguments: object) -> Rows:
    fresh = multiprocessing.get_context("spawn")
    with scratch_folder() as folder, ProcessPoolExecutor(1, fresh) as pool:
        return pool.submit(trial, Path(folder), *arguments).result()
