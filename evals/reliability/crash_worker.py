"""The process that is killed: it does one thing after another, and announces each first."""

import itertools
import json
import os
import random
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from najimi.assistant import Assistant, Turn
from najimi.evals.harness.instant import InstantEmbeddings, InstantModel

CUSTOMERS = [f"c{number}" for number in range(6)]
ODDS = {
    **{"add": 4, "judge": 3, "verbatim": 2, "consolidate": 2, "purge": 1, "erase": 0.7},
    **{"action": 2, "approval": 2, "import": 2, "case": 3},
}
ROWS = 4


class Step(NamedTuple):
    operation: str
    customer: str
    marker: str
    """The word that it writes, purges or credits."""


def open_desk(root: Path) -> Assistant:
    return Assistant.open(
        *(root / "data", InstantModel(), InstantEmbeddings(), Path(__file__).with_name("desk")),
        pack_options={"runs": str(root / "runs")},
        consolidate_after=0,
        review_after_minutes=0,
    )


def work(root: Path, seed: str, pipe: Connection) -> None:
    """Announcing a step acknowledges the one before."""
    os.setpgrp()
    chance, desk = random.Random(seed), open_desk(root)
    desk.memory.search(CUSTOMERS[0], "shed")  # Or most kills would come while Chroma loads.
    for number in itertools.count():
        customer, marker = chance.choice(CUSTOMERS), f"mk{seed}x{number}z"
        (operation,) = chance.choices([*ODDS], [*ODDS.values()])
        if operation == "purge":
            held = [it for it in desk.memory.facts(customer) if not it.derived]
            marker = chance.choice(held).text.split()[-1] if held else marker
        pipe.send(step := Step(operation, customer, marker))
        take(desk, root, step)


def take(desk: Assistant, root: Path, step: Step) -> None:
    (operation, customer, marker), memory = step, desk.memory
    text = f"My garden shed holds the tool {marker}"
    if operation == "add":
        memory.add(customer, text)
    elif operation == "consolidate":
        memory.consolidate(customer)
    elif operation == "purge":
        memory.purge(customer, topic=marker)
    elif operation == "erase":
        memory.erase(customer)
    elif operation in ("action", "approval"):
        action = ask_for_credit(desk, step).action
        if action and operation == "approval":
            desk.decide(action.id, True)
    elif operation == "import":
        rows = ({"role": "user", "content": f"Row {n} of {marker}"} for n in range(ROWS))
        (root / "rows.json").write_text(json.dumps({"thread": marker, "messages": [*rows]}))
        memory.import_file(root / "rows.json", customer)
    elif operation == "case":
        said = {"user": f"Broken: {marker}", "assistant": f"We will mend {marker}"}
        messages = [{"role": role, "content": it, "thread": marker} for role, it in said.items()]
        memory.ingest(customer, messages)
    else:
        memory.ingest(customer, [{"role": "user", "content": text}], operation == "judge")


def ask_for_credit(desk: Assistant, step: Step) -> Turn:
    details = {"reference": step.marker, "amount": 50 if step.operation == "approval" else 5}
    desk.send(step.customer, "", "credits", workflow="credit", details=details)
    return desk.send(step.customer, "Yes", "credits")
