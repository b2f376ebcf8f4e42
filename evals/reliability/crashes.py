"""Kills a working process again and again, and checks that nothing is lost, doubled or stranded."""

import json
import multiprocessing
import os
import random
import signal
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from multiprocessing.connection import Connection
from pathlib import Path
from typing import cast

from najimi.assistant import Assistant
from najimi.evals.harness.results import Result, Run, Table
from najimi.evals.reliability import crash_worker
from najimi.evals.reliability.crash_worker import CUSTOMERS, ROWS, Step
from najimi.scripts.disk import found_on_disk
from najimi.settings import scratch_folder
from najimi.stores.queues import actions, verdicts

MOST_STEPS, LONGEST_WAIT = 5, 0.25
"""A worker begins up to so many steps, and is killed up to so many seconds later."""
_PRELOADED = [__name__, "najimi.nodes.consolidation"]
_WRITES = ("add", "judge", "verbatim", "import", "case")
_CREDITS = ("action", "approval")


def evaluate(run: Run, kills: int, seed: int = 0) -> Result:
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(_PRELOADED)
    chance, failures = random.Random(seed), list[str]()
    killed_in, acknowledged = Counter[str](), Counter[str]()
    kept: dict[str, set[str]] = {customer: set() for customer in CUSTOMERS}
    with scratch_folder() as folder:
        (root := Path(folder)).joinpath("runs").touch()
        for kill in range(kills):
            ours, theirs = processes.Pipe(duplex=False)
            worker = processes.Process(
                target=crash_worker.work, args=(root, f"{seed}x{kill}", theirs)
            )
            worker.start()
            theirs.close()
            steps = _steps(ours)
            begun = list(islice(steps, chance.randint(1, MOST_STEPS)))
            time.sleep(chance.uniform(0, LONGEST_WAIT))
            # The worker leads a process group, in which the other member is Chroma's process.
            with suppress(ProcessLookupError):
                chance.choice([os.kill, os.killpg])(cast(int, worker.pid), signal.SIGKILL)
            worker.join()
            *done, cut = begun + list(steps)
            acknowledged.update(step.operation for step in done)
            killed_in[cut.operation] += 1
            faults = [] if worker.exitcode == -9 else ["the worker failed by itself"]
            faults += _faults(root, kept, done, cut)
            failures += (f"Kill {kill + 1}, in {cut.operation}: {fault}." for fault in faults)
            run.on_progress("Kills", kill + 1, kills)
    return Result(
        name="crashes",
        method=f"{kills} SIGKILLs at random moments, all on one store. After each, every"
        " acknowledged write must be there once, every purge whole or not begun, no action run"
        " twice or left with nobody, every message judged, and the index in step with the ledger."
        f" Faults: {len(failures)}.",
        tables=[
            Table(
                headings=["Operation", "Acknowledged", "Killed in"],
                rows=[[it, acknowledged[it], killed_in[it]] for it in acknowledged | killed_in],
            )
        ],
        failures=failures,
    )


def _steps(pipe: Connection) -> Iterator[Step]:
    with pipe, suppress(EOFError, OSError):
        while True:
            yield pipe.recv()


def _faults(root: Path, kept: dict[str, set[str]], done: list[Step], cut: Step) -> Iterator[str]:
    with crash_worker.open_desk(root) as desk:
        if cut.operation == "import":  # As its user would, run it again.
            crash_worker.take(desk, root, cut)
        yield from _of_actions(desk, root, done, cut)
        store = desk.services.store
        for job in verdicts.waiting(store.ledger):
            if desk.judging.submit(*job).result().outcome not in ("stored", "discarded"):
                yield "a message cannot be judged"
        exports = {it: desk.memory.export(it) for it in desk.memory.customers()}
        if count := store.index.disagreements():
            yield f"{count} vectors disagree"
        for step in (*done, cut):
            yield from _of_doubles(desk, step)
    held = dict.fromkeys(kept, "") | {customer: json.dumps(it) for customer, it in exports.items()}
    purged = _follow(kept, held, done, cut)
    for customer, wanted in kept.items():
        if lost := {marker for marker in wanted if marker not in held[customer]}:
            yield f"{len(lost)} acknowledged writes are lost"
            wanted -= lost
    if left := found_on_disk(root / "data", [marker.encode() for marker in purged]):
        yield f"purged text is left in {', '.join(left)}"


def _follow(
    kept: dict[str, set[str]], held: dict[str, str], done: list[Step], cut: Step
) -> set[str]:
    """Bring `kept` up to date with the steps, and return the markers that should be gone."""
    purged: set[str] = set()
    for step in (*done, cut):
        if step.operation in ("purge", "erase"):
            aimed_at = {step.marker} if step.operation == "purge" else set(kept[step.customer])
            if step is not cut or not any(it in held[step.customer] for it in aimed_at):
                purged |= aimed_at
                kept[step.customer] -= aimed_at
        elif step.operation in _WRITES and step is not cut:
            kept[step.customer].add(step.marker)
    return purged


def _of_doubles(desk: Assistant, step: Step) -> Iterator[str]:
    """A later erase may have taken all of a step's messages, but never some."""
    if step.operation not in ("import", "case"):
        return
    said = desk.memory.transcript(step.customer, step.marker)
    if step.operation == "import" and len(said) not in (0, ROWS):
        yield f"an import of {ROWS} rows left {len(said)}"
    if step.operation == "case":
        cases = [it for it in desk.memory.cases(step.customer) if step.marker in it.text]
        if [len(it.entries) for it in cases] != ([1] if said else []):
            yield "a case or its promise is lost or doubled"


def _of_actions(desk: Assistant, root: Path, done: list[Step], cut: Step) -> Iterator[str]:
    def runs(step: Step) -> int:
        return (root / "runs").read_text().split().count(step.marker)

    if actions.with_status(desk.services.store.ledger, "approved"):
        yield "an approved action is in no queue"
    if any(runs(it) != 1 for it in done if it.operation in _CREDITS):
        yield "an acknowledged action did not run once"
    if cut.operation in _CREDITS:
        ledger, ran = desk.services.store.ledger, runs(cut)
        begun = actions.with_status(ledger, "running", "done")
        ours = [it for it in begun if cut.marker in it.description]
        if ran > len(ours) or (ours and ours[0].status == "done" and ran != 1):
            yield "an action ran twice, or its record is wrong"
        if ours and ours[0].status == "running":
            crash_worker.ask_for_credit(desk, cut)
            if runs(cut) > ran or len(desk.approvals()) != 1:
                yield "an action that was cut short could be started again"
    for waiting in desk.approvals():
        if waiting.status == "running":
            desk.resolve(waiting.id, went_through=False)
        else:
            desk.decide(waiting.id, False)
