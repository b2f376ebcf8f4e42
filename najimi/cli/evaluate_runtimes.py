"""najimi eval runtimes"""

import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from najimi.cli.evaluate import OUT, Out, measure
from najimi.cli.options import Json
from najimi.errors import InputError

app = Typer()

Converted = Annotated[
    Path | None, Option(metavar="PATH", exists=True, help="The default model, converted for it.")
]


@app.command()
def runtimes(
    python: Annotated[
        Path | None,
        Option(metavar="FILE", help="An interpreter that has the peers; else this one."),
    ] = None,
    onnxruntime_genai: Converted = None,
    openvino_genai: Converted = None,
    llama_cpp: Converted = None,
    threads: Annotated[
        int | None, Option(min=1, help="For the peers; else one for each processor.")
    ] = None,
    quick: Annotated[bool, Option("--quick", help="A few tokens, to check the set-up.")] = False,
    out: Out = OUT,
    as_json: Json = False,
) -> None:
    """Time the local model's runtime beside others."""
    from shutil import which

    from najimi.evals.speed.runtimes import evaluate

    if not (found := which(python or sys.executable)):
        raise InputError(f"Cannot run {python}.")
    given = {
        "onnxruntime-genai": onnxruntime_genai,
        "openvino-genai": openvino_genai,
        "llama-cpp-python": llama_cpp,
    }
    peers = {name: path for name, path in given.items() if path}
    threads = threads or os.cpu_count() or 1
    measure(lambda run: evaluate(run, Path(found), peers, threads, quick), locals())
