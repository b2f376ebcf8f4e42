"""One worker with a slow model: at a desk's usual load, and then at ten times that."""

import asyncio
import random
import re
import secrets
import ssl
import time
from dataclasses import dataclass, field
from pathlib import Path

import httpx

from najimi.evals.harness import worker
from najimi.evals.harness.baseline import ratio
from najimi.evals.harness.results import Cell, Result, Run, Table, percentile
from najimi.evals.harness.servers import Service
from najimi.evals.speed import workload
from najimi.settings import scratch_folder

MODEL_SECONDS = 2
SECONDS_BETWEEN_MESSAGES = 15
LONGEST_WAIT = 300
HEADINGS = [
    *("Customers", "Answered", "Refused", "Failed", "p50, s", "p95, s", "p95 over a lone turn"),
    *("Refusal p95, s", "Most awaiting the judge", "Last verdict after, s", "MB", "Threads"),
]


@dataclass
class _Stage:
    worker: Service
    key: str
    answered: list[float] = field(default_factory=list)
    refused: list[float] = field(default_factory=list)
    failed: int = 0
    _tls: ssl.SSLContext = field(default_factory=ssl.create_default_context)

    async def play(self, customers: int, rounds: int) -> list[Cell]:
        """Messages keep to the timetable, however slow the answers are."""
        chance, sizes, waiting = random.Random(customers), [], []
        sends = asyncio.gather(
            *(
                self._send(f"c{customers}-{n}", text, (first + turn) * SECONDS_BETWEEN_MESSAGES)
                for n in range(customers)
                for first in [chance.random() * (customers > 1)]
                for turn, text in enumerate(workload.texts(f"c{n}", rounds))
            )
        )
        while (await asyncio.wait([sends], timeout=1))[1]:
            sizes.append(worker.size_of(self.worker))
            waiting.append(await self._awaiting_the_judge())
        ended = time.monotonic()
        while await self._awaiting_the_judge() and time.monotonic() - ended < LONGEST_WAIT:
            await asyncio.sleep(0.2)
        return [
            *(customers, len(self.answered), len(self.refused), self.failed),
            *(percentile(self.answered, 0.5), percentile(self.answered, 0.95), None),
            *(percentile(self.refused, 0.95), max(waiting), round(time.monotonic() - ended, 1)),
            *map(max, zip(*sizes, strict=True)),
        ]

    async def _send(self, user: str, text: str, after: float) -> None:
        await asyncio.sleep(after)
        body = {"user": user, "text": text.replace("I", "My", len(text) % 5 == 0)}
        started = time.monotonic()
        try:
            answer = await self._ask("POST", "/v1/chat", body)
        except httpx.HTTPError:
            answer = httpx.Response(500)
        if answer.is_success or "retry-after" in answer.headers:
            times = self.answered if answer.is_success else self.refused
            times.append(time.monotonic() - started)
        else:
            self.failed += 1

    async def _awaiting_the_judge(self) -> int:
        metrics = (await self._ask("GET", "/metrics")).text
        return int(re.findall(r"^najimi_judge_queue (\d+)", metrics, re.MULTILINE)[0])

    async def _ask(self, method: str, path: str, body: object = None) -> httpx.Response:
        # A client each: httpx's pool takes time by the square of its connections.
        async with httpx.AsyncClient(timeout=LONGEST_WAIT, trust_env=False, verify=self._tls) as it:
            url, key = f"http://127.0.0.1:{self.worker.port}{path}", f"Bearer {self.key}"
            return await it.request(method, url, json=body, headers={"authorization": key})


def evaluate(run: Run, customers: int, rounds: int) -> Result:
    key, rows = secrets.token_hex(16), []
    with scratch_folder() as folder:
        (served := worker.at(Path(folder), MODEL_SECONDS, {"NAJIMI_OPERATOR_KEY": key})).start()
        try:
            stages = [(1, 3), (customers, rounds), (10 * customers, rounds)]
            for done, stage in enumerate(stages):
                run.on_progress("Loads", done, len(stages))
                rows.append(asyncio.run(_Stage(served, key).play(*stage)))
        finally:
            served.stop()
    for row in rows:
        row[6] = ratio(row[5], rows[0][4])
    return Result(
        name="capacity",
        method=f"One worker on the embedded stores, with a model that takes {MODEL_SECONDS} s a"
        f" call. Each customer writes every {SECONDS_BETWEEN_MESSAGES} s, and does not try again"
        " when refused. The clients share the machine.",
        tables=[Table(headings=HEADINGS, rows=rows)],
        failures=[f"{row[3]} requests failed with {row[0]} customers." for row in rows if row[3]],
    )
