"""Each trial gives a row or two of figures. It runs in a process of its own."""

import resource
import statistics
import sys
import time
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from langchain_core.embeddings import Embeddings

from najimi.assistant import Assistant
from najimi.evals.harness.instant import InstantEmbeddings, InstantModel
from najimi.evals.harness.results import Cell
from najimi.evals.speed import workload
from najimi.evals.speed.bare_graph import bare_turn
from najimi.evals.speed.systems import SYSTEMS, Najimi, System
from najimi.evals.speed.workload import EACH, in_turn
from najimi.models.choice import embedder_name
from najimi.models.providers import build_embeddings
from najimi.settings import Settings

QUERIES = 45
_FILLED_AT_ONCE = 5000

Rows = list[list[Cell]]


class _Known(InstantEmbeddings):
    """Has the queries' vectors at hand, so that their embedding is left out of the time."""

    def __init__(self, queries: list[str]) -> None:
        self._known = dict(zip(queries, InstantEmbeddings().embed_documents(queries), strict=True))

    def embed_query(self, text: str) -> list[float]:
        return self._known.get(text) or super().embed_query(text)


def search(folder: Path, name: str, memories: int, each: int, *beside: str) -> Rows:
    """The systems take turns, so that all meet the machine in one state."""
    names, customers = [name, *beside], max(memories // each, 1)
    asked = workload.queries(customers, QUERIES)
    again = [(customer, query.replace("What", "How")) for customer, query in asked]
    embeddings = _Known([query for _, query in asked + again])
    with ExitStack() as stack:
        systems = [stack.enter_context(closing(SYSTEMS[it](folder, embeddings))) for it in names]
        for system in systems:
            _fill(system, customers, each)
            if isinstance(system, Najimi):
                # Or it would take `_Known` for a hosted model, and hand each query to a thread.
                system.memory.services.store.embedder.timeout = None
            system.search("nobody", "Loads whatever is loaded once.")
        searches = [it.search for it in systems]
        cold, warm = in_turn(searches, dict(asked).items()), in_turn(searches, again)
        hits = [statistics.fmean(len(it(*pair)) for pair in asked[:10]) for it in searches]
    rows = zip(names, cold, warm, hits, strict=True)
    return [[it, customers * each, customers, *ms, round(found, 1)] for it, *ms, found in rows]


def importing(folder: Path, name: str, embeddings: str | None, count: int) -> Rows:
    with closing(SYSTEMS[name](folder, _real(embeddings))) as system:
        system.add("first", workload.texts("first", 5))
        started = time.perf_counter()
        for number in range(customers := max(count // EACH, 1)):
            system.add(f"c{number}", workload.texts(f"c{number}", EACH))
        return [[name, customers * EACH, round(customers * EACH / (time.perf_counter() - started))]]


def whole_search(folder: Path, embeddings: str | None) -> Rows:
    real, queries = _real(embeddings), [query for _, query in workload.queries(1, 300)]
    with closing(Najimi(folder, real)) as system:
        system.add("c0", workload.texts("c0", EACH))
        asked = [(it,) for it in queries]
        alone, whole = in_turn((real.embed_query, partial(system.search, "c0")), asked)
    return [[alone, whole, round(whole / alone, 2)]]


def turns(folder: Path, count: int) -> Rows:
    """The bare graphs take their turns in between, so that all meet the machine in one state."""
    bare = [bare_turn(folder, InstantModel(), it) for it in (None, "exit")]
    spent: list[list[float]] = []
    with Assistant.open(folder, InstantModel(), InstantEmbeddings(), preset="default") as assistant:
        for number, text in enumerate(workload.texts("turns", count + 10)):
            started = time.perf_counter()
            turn = assistant.send("c0", text.replace("I", "My", 1) if number % 5 == 0 else text)
            replied = 1000 * (time.perf_counter() - started)
            turn.verdict()
            judged = 1000 * (time.perf_counter() - started)
            spent.append([replied, judged, *in_turn(bare, [(text,)])])
    rows: Rows = []
    for nth in (10, count):
        near = [statistics.median(it) for it in zip(*spent[nth - 5 : nth + 10], strict=True)]
        rows.append([nth, *(round(it, 1) for it in near), round(near[0] / near[-1], 2)])
    return rows


def many_customers(folder: Path, customers: int) -> Rows:
    with closing(Najimi(folder, InstantEmbeddings())) as system:
        for number in range(customers):
            system.add(f"c{number}", workload.texts(f"c{number}", 5))
            system.search(f"c{number}", "What about it?")
        files = len(list(Path("/dev/fd").iterdir()))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return [[customers, peak >> (20 if sys.platform == "darwin" else 10), files]]


def _fill(system: System, customers: int, each: int) -> None:
    step = max(_FILLED_AT_ONCE // each, 1)
    for first in range(0, customers, step):
        names = [f"c{number}" for number in range(first, min(first + step, customers))]
        system.fill({name: workload.texts(name, each) for name in names})


def _real(name: str | None) -> Embeddings:
    settings = Settings.load()
    return build_embeddings(embedder_name(settings, name), settings)
