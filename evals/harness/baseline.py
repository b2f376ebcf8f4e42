"""Another release of Najimi, installed beside this one, to measure against in the same run."""

import subprocess
from collections.abc import Mapping
from pathlib import Path

from najimi.errors import InputError
from najimi.evals.harness.results import Cell, Result, Table
from najimi.settings import scratch_folder


def output_of(python: Path, *arguments: object, given: str = "") -> str:
    """From an empty folder, so that Python cannot pick up this release from the current one."""
    command = [str(python.absolute()), *map(str, arguments)]
    try:
        with scratch_folder() as folder:
            ran = subprocess.run(command, input=given, capture_output=True, text=True, cwd=folder)
    except OSError as error:
        raise InputError(f"Cannot run {python}: {error.strerror}.") from None
    if not ran.stdout:
        raise InputError(f"{python} failed: {ran.stderr.strip().rpartition(chr(10))[2]}")
    return ran.stdout


def result_of(python: Path, *evaluation: object) -> Result:
    return Result.model_validate_json(
        output_of(python, "-m", "najimi", "eval", *evaluation, "--json")
    )


def compared(ours: Mapping[str, Cell], theirs: Mapping[str, Cell] | None = None) -> Table:
    if theirs is None:
        return Table(headings=["Measure", "Value"], rows=[[*it] for it in ours.items()])
    return Table(
        headings=["Measure", "Value", "Baseline", "Ratio"],
        rows=[
            [name, it, theirs.get(name), ratio(it, theirs.get(name))] for name, it in ours.items()
        ],
    )


def ratio(ours: Cell, theirs: Cell) -> float | None:
    return round(float(ours) / float(theirs), 2) if ours and theirs else None
