"""Routing from a few examples of each intent, on Bitext's support requests."""

import csv
import json
from collections import Counter, defaultdict
from pathlib import Path

from najimi.errors import InputError
from najimi.evals.harness.results import Cell, Result, Run, Table
from najimi.evals.quality.judge import HELD_OUT, read_examples
from najimi.models.embedder import Embedder
from najimi.packs.pack import load_pack
from najimi.packs.router import Route, Router
from najimi.settings import scratch_folder

EXAMPLES = 5
_SMALL_TALK = ("small_talk", "general_remark", "third_party")


def evaluate(run: Run, embedder: Embedder, data: Path) -> Result:
    data = data / "bitext" if (data / "bitext").is_dir() else data
    examples = defaultdict[str, list[str]](list)
    for text, intent in _read(data, "*[tT]rain*.csv"):
        examples[intent].append(text)
    with scratch_folder() as folder:
        (Path(folder) / "workflows").mkdir()
        for number, (intent, texts) in enumerate(examples.items()):
            workflow = {"name": intent, "version": "1", "description": intent.replace("_", " ")}
            whole = json.dumps({**workflow, "examples": texts[:EXAMPLES], "steps": ["Help."]})
            (Path(folder) / "workflows" / f"{number}.yaml").write_text(whole)
        router = Router(load_pack(Path(folder)), embedder.documents)

    def route(text: str) -> Route:
        return router.route(text, embedder.query(text), None)

    def outcome(request: tuple[str, str]) -> str:
        found = route(request[0])
        if found.workflow is None:
            return "Routed nowhere"
        chosen = "right" if found.workflow.name == request[1] else "wrong"
        return f"Asked the customer; best guess {chosen}" if found.rival else f"Routed {chosen}"

    counts = Counter(run.map("Requests", outcome, _read(data, "*[dt]e[vs]*.csv")))
    chat = [it.text for it in read_examples(HELD_OUT) if it.kind in _SMALL_TALK]
    started = sum(route(text).workflow is not None for text in chat)
    right = sum(count for name, count in counts.items() if name.endswith("right"))
    rows: list[list[Cell]] = [
        [name, count, round(count / counts.total(), 3)]
        for name, count in [("Best guess right", right), *sorted(counts.items())]
    ]
    rows.append(
        [f"Of {len(chat)} small-talk messages, routed", started, round(started / len(chat), 3)]
    )
    return Result(
        name="routing",
        method=f"{counts.total()} requests in {len(examples)} intents, from the first {EXAMPLES}"
        f" examples of each, with {embedder.name}.",
        tables=[Table(headings=["Outcome", "Count", "Share"], rows=rows)],
    )


def _read(folder: Path, pattern: str) -> list[tuple[str, str]]:
    if (path := min(folder.glob(pattern), default=None)) is None:
        raise InputError(f"{folder} must hold a train CSV, and a dev or test CSV.")
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            return [(row["utterance"], row["intent"]) for row in csv.DictReader(file)]
    except (KeyError, UnicodeError, OSError, csv.Error):
        raise InputError(f"{path} must be a CSV with the columns utterance and intent.") from None
