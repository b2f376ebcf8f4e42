"""The local runtime's speed, beside that of maintained ones on the same model."""

import json
import subprocess
import sys
from pathlib import Path

from najimi.errors import ModelError
from najimi.evals.harness.results import Cell, Result, Run, Table
from najimi.models.local import DEFAULT_CHAT, decoder_graph
from najimi.models.local.install import install
from najimi.settings import Settings

_TIMER = Path(__file__).with_name("runtime_timer.py")


def evaluate(run: Run, python: Path, peers: dict[str, Path], threads: int, quick: bool) -> Result:
    """`peers` has each runtime's own conversion of the default model, and `python` runs them."""
    from tokenizers import Tokenizer

    ours = install(
        DEFAULT_CHAT, Settings.load().cache_dir, decoder_graph.check, decoder_graph.convert
    )
    tokenizer = Tokenizer.from_file(str(ours / "tokenizer.json")).compile()
    # A broken conversion can be fast, so each runtime also finishes a sentence.
    opening = list(tokenizer.encode("The capital of Japan is").ids)
    prompt, prefix, piece, output = sizes = (8, 8, 4, 8) if quick else (256, 500, 32, 48)
    paths = {"najimi": ours, **peers}

    def row(name: str) -> list[Cell]:
        job = {"name": name, "path": str(paths[name]), "threads": threads, "sizes": sizes}
        done = subprocess.run(
            [python if name in peers else sys.executable, _TIMER],
            input=json.dumps(job | {"opening": opening}),
            capture_output=True,
            text=True,
            errors="replace",
        )
        if done.returncode or not done.stdout:
            reason = done.stderr.strip().rpartition("\n")[2] or f"exit code {done.returncode}"
            raise ModelError(f"Cannot time {name}: {reason}")
        *figures, written = json.loads(done.stdout.splitlines()[-1])
        return [name, *figures, " ".join(tokenizer.decode(written).split())]

    headings = ["Runtime", "Version", "Prompt", "After a prefix", "Output", "Japan's capital is"]
    return Result(
        name="runtimes",
        method=f"Tokens a second for {DEFAULT_CHAT}: a prompt of {prompt}, {piece} after a cached"
        f" prefix of {prefix}, and {output} of output after those. Medians of 3 after a warm-up."
        f" Najimi uses every core, and the peers {threads} threads.",
        tables=[Table(headings=headings, rows=run.map("Runtimes", row, [*paths]))],
    )
