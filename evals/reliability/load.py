"""Many customers at once on two workers, while a worker, PostgreSQL and Chroma are each killed."""

import asyncio
import random
import re
import secrets
import ssl
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx

from najimi.evals.harness import worker
from najimi.evals.harness.baseline import compared, result_of
from najimi.evals.harness.instant import InstantEmbeddings, InstantModel
from najimi.evals.harness.results import Plot, Result, Run, percentile
from najimi.evals.harness.servers import Service, running
from najimi.memory import Memory
from najimi.stores.queues import verdicts

MODEL_SECONDS = 0.1
DOWN_SECONDS = 5
PATIENCE = 600


@dataclass
class _Tally:
    seconds: list[float] = field(default_factory=list)
    megabytes: list[tuple[int, float]] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    chroma_is_down: bool = False


def evaluate(run: Run, customers: int, turns: int, baseline: Path | None = None) -> Result:
    each, key, tally = max(turns // customers, 2), secrets.token_hex(16), _Tally()
    with running() as servers, TemporaryDirectory() as folder, ExitStack() as stack:
        shared = {
            **servers.environment(),
            "NAJIMI_OPERATOR_KEY": key,
            "NAJIMI_REQUESTS_A_MINUTE": "9999",
            # The cache fills halfway, so that any growth after that is a leak.
            "NAJIMI_CACHED_RECORDS": str(turns * 6 // 10),
        }
        workers = [worker.at(Path(folder) / name, MODEL_SECONDS, shared) for name in "ab"]
        for each_worker in workers:
            each_worker.start()
            stack.callback(each_worker.stop)
        started = time.perf_counter()
        victims = [workers[0], servers.postgres, servers.chroma]
        asyncio.run(_drive(run, tally, workers, victims, key, customers, each))
        elapsed = time.perf_counter() - started
        urls: dict[str, Any] = {
            name[7:].lower(): url for name, url in servers.environment().items()
        }
        with Memory.open(folder, InstantModel(), InstantEmbeddings(), **urls) as memory:
            deadline = time.monotonic() + PATIENCE
            while _waits(memory) and time.monotonic() < deadline:
                time.sleep(1)
            until_judged = time.perf_counter() - started
            tally.counts.update(
                fault for n in range(customers) for fault in _audit(memory, n, each)
            )
    faults = (
        "turns lost",
        "turns doubled",
        "turns out of order",
        "facts lost or doubled",
        "crossings",
    )
    figures = {
        "turns acknowledged": len(tally.seconds),
        "turns a second": round(len(tally.seconds) / elapsed, 1),
        "turns a second, verdicts included": round(len(tally.seconds) / until_judged, 1),
        "last verdict after the last reply, s": round(until_judged - elapsed),
        "p50, s": percentile(tally.seconds, 0.5),
        "p95, s": percentile(tally.seconds, 0.95),
        **{name: tally.counts[name] for name in ("retries", "replies with Chroma down", *faults)},
        **{f"MB after {done} turns": size for done, size in tally.megabytes[1::2]},
    }
    theirs = None
    if baseline:
        asked = ("load", "--customers", customers, "--turns", turns)
        theirs = {str(row[0]): row[1] for row in result_of(baseline, *asked).tables[0].rows}
    done, sizes = zip(*tally.megabytes, strict=True)
    return Result(
        name="load",
        method=f"{customers} customers at once, on two workers chosen at random, with a model that"
        f" takes {MODEL_SECONDS} s a call. A turn's time includes its retries. Memory is that of"
        " the worker that was not killed, whose cache is sized to fill halfway.",
        tables=[compared(figures, theirs)],
        plots=[
            Plot(title="Resident MB", kind="lines", x=[*map(float, done)], series={"MB": [*sizes]})
        ],
        failures=[f"{tally.counts[name]} {name}." for name in faults if tally.counts[name]],
    )


def _text(customer: int, turn: int) -> str:
    return f"{'About' if turn % 5 else 'My'} locker c{customer}z, note {turn}."


async def _drive(
    run: Run,
    tally: _Tally,
    workers: list[Service],
    victims: list[Service],
    key: str,
    customers: int,
    each: int,
) -> None:
    context = ssl.create_default_context()  # One for all: each takes a tenth of a second to make.

    async def talk(customer: int) -> None:
        async with httpx.AsyncClient(timeout=PATIENCE, trust_env=False, verify=context) as client:
            for turn in range(each):
                headers = {"authorization": f"Bearer {key}", "idempotency-key": f"m{turn}"}
                body = {"user": f"c{customer}", "text": _text(customer, turn)}
                started, answer = time.perf_counter(), None
                while answer is None and time.perf_counter() - started < PATIENCE:
                    with suppress(httpx.HTTPError):
                        url = f"http://127.0.0.1:{random.choice(workers).port}/v1/chat"
                        answer = (
                            await client.post(url, json=body, headers=headers)
                        ).raise_for_status()
                    if answer is None:
                        tally.counts["retries"] += 1
                        await asyncio.sleep(0.5)
                tally.seconds.append(time.perf_counter() - started)
                seen = set(re.findall(r"c(\d+)z", answer.text if answer else ""))
                tally.counts["crossings"] += bool(seen - {str(customer)})
                tally.counts["replies with Chroma down"] += tally.chroma_is_down and bool(seen)
                run.on_progress("Turns", len(tally.seconds), customers * each)

    async def disturb() -> None:
        for tenth in range(1, 11):
            while len(tally.seconds) < customers * each * tenth // 10:
                await asyncio.sleep(0.1)
            tally.megabytes.append((len(tally.seconds), worker.size_of(workers[1]).megabytes))
            if tenth in (2, 4, 6):
                await asyncio.to_thread((victim := victims[tenth // 2 - 1]).stop)
                tally.chroma_is_down = victim is victims[-1]
                await asyncio.sleep(DOWN_SECONDS)
                tally.chroma_is_down = False
                await asyncio.to_thread(victim.start)

    await asyncio.gather(disturb(), *map(talk, range(customers)))


def _waits(memory: Memory) -> bool:
    return bool(verdicts.waiting(memory.services.store.ledger))


def _audit(memory: Memory, customer: int, each: int) -> Iterator[str]:
    whole = memory.export(f"c{customer}")
    wanted = [_text(customer, turn) for turn in range(each)]
    said = [it["text"] for it in whole["messages"] if it["role"] == "user"]
    replies = len(whole["messages"]) - len(said)
    yield from ["turns lost"] * max(len(set(wanted) - set(said)), each - replies)
    yield from ["turns doubled"] * max(len(said) - len(set(said)), replies - each)
    if said != wanted:
        yield "turns out of order"
    if sorted((it["text"], len(it["sources"])) for it in whole["facts"]) != sorted(
        (it, 1) for it in wanted[::5]
    ):
        yield "facts lost or doubled"
