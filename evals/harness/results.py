"""What every evaluation gives back, and the journal that lets one resume."""

import hashlib
import json
import os
import platform
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, Field
from pydantic_core import from_json, to_json

from najimi.errors import InputError
from najimi.evals.harness.cost import Cost

T = TypeVar("T")
R = TypeVar("R")
Cell = str | int | float | None


class Table(BaseModel):
    title: str = ""
    headings: list[str]
    rows: list[list[Cell]]


class Plot(BaseModel):
    title: str
    kind: Literal["bars", "lines"] = "bars"
    x: list[str] | list[float]
    series: dict[str, list[float]]
    x_label: str = ""


class Result(BaseModel):
    name: str
    method: str
    machine: str = Field(
        default_factory=lambda: f"{os.cpu_count()} cores, {platform.machine()}, {platform.system()}"
    )
    tables: list[Table]
    listings: list[Table] = Field(default_factory=list)
    """Tables too long for a terminal, such as every miss. Only the page and the JSON have them."""
    plots: list[Plot] = Field(default_factory=list)
    failures: list[str] = Field(default_factory=list)
    """Thresholds that were missed. Any makes the command exit 1."""


class Run:
    """Shows progress, and notes each finished item so that a stopped run picks up there."""

    def __init__(
        self,
        folder: Path,
        *settings: object,
        at_once: int = 1,
        on_progress: Callable[[str, int, int], object] = lambda *_: None,
    ) -> None:
        self.on_progress = on_progress
        self.cost = Cost()
        self._at_once = at_once
        self._slot = threading.Semaphore(at_once) if at_once > 1 else nullcontext()
        self._journal_lock = threading.Lock()
        self._path = folder / f".{_digest(settings)}.unfinished"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._path.touch()
        except OSError as error:
            raise InputError(f"Cannot write to {folder}: {error.strerror}.") from None
        # Only whole lines: the last may have been cut short.
        lines = self._path.read_bytes().split(b"\n")[:-1]
        self._path.write_bytes(b"".join(line + b"\n" for line in lines))
        self._done = dict(map(from_json, lines))

    def map(self, stage: str, work: Callable[[T], object], items: Sequence[T]) -> list[Any]:
        """Each item's result, as plain JSON."""
        keys = [_digest((stage, number, item)) for number, item in enumerate(items)]
        left = [(key, item) for key, item in zip(keys, items, strict=True) if key not in self._done]
        finished = len(items) - len(left)

        def play(job: tuple[str, T]) -> None:
            nonlocal finished
            key, item = job
            with self._slot:
                line = to_json([key, work(item)])
            with self._journal_lock, self._path.open("ab") as journal:
                journal.write(line + b"\n")
                self._done[key] = json.loads(line)[1]
                finished += 1
                self.on_progress(stage, finished, len(items))

        with self._journal_lock:
            self.on_progress(stage, finished, len(items))
        self.side_by_side(play, left)
        return [self._done[key] for key in keys]

    def side_by_side(self, work: Callable[[T], R], groups: Sequence[T]) -> list[R]:
        """`work` may call `map`. The groups then share one limit on the items in flight."""
        if self._at_once == 1:
            return [work(group) for group in groups]
        with ThreadPoolExecutor(self._at_once) as pool:
            return list(pool.map(work, groups))

    def cost_tables(self) -> list[Table]:
        """Items that an earlier, stopped run finished are not counted."""
        totals = self.cost.totals
        if not (turns := totals["turns"]):
            return []
        amounts = (totals[name] for name in ("calls", "tokens_in", "tokens_out"))
        row: list[Cell] = [turns, *(round(it / turns, 2) if it else None for it in amounts)]
        headings = ["Turns played", "Calls", "Tokens in", "Tokens out"]
        overruled = Table(
            title="Turns in which code refused or changed a part of the reading, rightly or not",
            headings=["Count", "Share"],
            rows=[[totals["overruled"], round(totals["overruled"] / turns, 3)]],
        )
        return [
            overruled,
            Table(title="The model's work for a turn", headings=headings, rows=[row]),
        ]

    def finish(self) -> None:
        self._path.unlink()


def share(flags: Sequence[float]) -> float | None:
    return round(sum(flags) / len(flags), 3) if flags else None


def percentile(values: Sequence[float], rank: float) -> float | None:
    if not values:
        return None
    return round(sorted(values)[min(int(rank * len(values)), len(values) - 1)], 2)


def _digest(value: object) -> str:
    return hashlib.blake2b(repr(value).encode(), digest_size=8).hexdigest()
