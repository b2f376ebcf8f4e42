"""Kills a process that is writing, consolidating and purging, and checks what it left."""

import itertools
import json
import multiprocessing
import random
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from najimi.evals.harness.instant import InstantEmbeddings, InstantModel
from najimi.evals.harness.results import Result, Run, Table
from najimi.memory import Memory
from najimi.scripts.disk import found_on_disk
from najimi.settings import scratch_folder

LONGEST_LIFE = 1.5  # seconds after its first step
CUSTOMERS = 4
_PRELOADED = [__name__, "chromadb", "najimi.graph.judging", "najimi.nodes.consolidation"]

Step = tuple[str, str, list[str]]
"""An operation, its customer, and the marker words that it writes or purges."""


def evaluate(run: Run, kills: int, seed: int = 0) -> Result:
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(_PRELOADED)
    chance, failures = random.Random(seed), list[str]()
    killed_in, acknowledged = Counter[str](), Counter[str]()
    kept: dict[str, set[str]] = {f"c{number}": set() for number in range(CUSTOMERS)}
    with scratch_folder() as folder:
        for life in range(kills):
            ours, theirs = processes.Pipe(duplex=False)
            worker = processes.Process(target=_work, args=(folder, f"{seed}x{life}", theirs))
            worker.start()
            theirs.close()
            ours.poll(None)
            time.sleep(chance.uniform(0, LONGEST_LIFE))
            worker.kill()
            worker.join()
            *done, cut = _steps(ours)
            acknowledged.update(step[0] for step in done)
            killed_in[cut[0]] += 1
            faults = [] if worker.exitcode == -9 else ["the worker failed by itself"]
            faults += _faults(Path(folder), kept, done, cut)
            failures += (f"Kill {life + 1}, in {cut[0]}: {fault}." for fault in faults)
            run.on_progress("Kills", life + 1, kills)
    return Result(
        name="crashes",
        method=f"{kills} SIGKILLs at random moments, all on one store. After each, every"
        " acknowledged write must be there, every purge whole or not begun, and the index must"
        f" agree with the ledger. Faults: {len(failures)}.",
        tables=[
            Table(
                headings=["Operation", "Acknowledged", "Killed in"],
                rows=[[it, acknowledged[it], killed_in[it]] for it in acknowledged | killed_in],
            )
        ],
        failures=failures,
    )


def _open(folder: str | Path) -> Memory:
    return Memory.open(folder, InstantModel(), InstantEmbeddings())


def _work(folder: str, life: str, pipe: Connection) -> None:
    """Each step is announced before it starts, which acknowledges the one before."""
    chance, memory = random.Random(life), _open(folder)
    for number in itertools.count():
        customer, marker = f"c{chance.randrange(CUSTOMERS)}", f"mk{life}x{number}z"
        operation = chance.choices(
            ("add", "judge", "verbatim", "consolidate", "purge", "erase"), (8, 4, 4, 4, 1, 0.3)
        )[0]
        text = f"My garden shed holds the tool {marker}"
        if operation == "purge":
            held = [it for it in memory.facts(customer) if not it.derived]
            marker = chance.choice(held).text.split()[-1] if held else marker
        pipe.send((operation, customer, [] if operation in ("consolidate", "erase") else [marker]))
        if operation == "add":
            memory.add(customer, text)
        elif operation == "consolidate":
            memory.consolidate(customer)
        elif operation == "purge":
            memory.purge(customer, topic=marker)
        elif operation == "erase":
            memory.erase(customer)
        else:
            memory.ingest(customer, [{"role": "user", "content": text}], operation == "judge")


def _steps(pipe: Connection) -> Iterator[Step]:
    with pipe, suppress(EOFError, OSError):
        while True:
            yield pipe.recv()


def _faults(folder: Path, kept: dict[str, set[str]], done: list[Step], cut: Step) -> Iterator[str]:
    with _open(folder) as memory:
        held = dict.fromkeys(kept, "") | {
            customer: json.dumps(memory.export(customer)) for customer in memory.customers()
        }
        if count := memory.services.store.index.disagreements():
            yield f"{count} vectors disagree"
    purged: set[str] = set()
    for step in [*done, cut]:
        operation, customer, markers = step
        if operation in ("purge", "erase"):
            aimed_at = set(markers or kept[customer])
            if step is not cut or not any(marker in held[customer] for marker in aimed_at):
                purged |= aimed_at
                kept[customer] -= aimed_at
        elif step is not cut:
            kept[customer].update(markers)
    for customer, wanted in kept.items():
        if lost := {marker for marker in wanted if marker not in held[customer]}:
            yield f"{len(lost)} acknowledged writes are lost"
            wanted -= lost
    if left := found_on_disk(folder, [marker.encode() for marker in purged]):
        yield f"purged text is left in {', '.join(left)}"
