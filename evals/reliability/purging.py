"""How long it takes to erase one customer of many, and whether any of their bytes are left."""

import resource
import time
from pathlib import Path

from najimi.evals.harness.instant import InstantEmbeddings
from najimi.evals.harness.results import Cell, Result, Run, Table
from najimi.graph.admission import Admission
from najimi.ingest import write
from najimi.memory import Memory
from najimi.scripts.disk import found_on_disk
from najimi.settings import scratch_folder
from najimi.stores.incoming import Incoming
from najimi.stores.records import Record

EACH = 200
LONGEST_SECONDS = 5


def evaluate(run: Run, memories: int) -> Result:
    customers = max(memories // EACH, 3)
    rows: list[list[Cell]] = []
    failures = []
    with scratch_folder() as name, Memory.open(name, embeddings=InstantEmbeddings()) as memory:
        for number in range(customers):
            _fill(memory, number)
            run.on_progress("Customers", number + 1, customers)
        for place, number in {"first": 0, "middle": customers // 2, "last": customers - 1}.items():
            needles = _needles(memory, number)
            before = sum(found_on_disk(Path(name), needles).values())
            started, written = time.perf_counter(), _megabytes_written()
            receipt = memory.erase(f"c{number}")
            seconds = time.perf_counter() - started
            written = round(_megabytes_written() - written, 1)
            after = sum(found_on_disk(Path(name), needles).values())
            rows.append([place, receipt.total, round(seconds, 2), before, after, written])
            if after or not before or seconds > LONGEST_SECONDS:
                failures.append(f"The {place} customer: {seconds:.1f} s, {after} traces left.")
    return Result(
        name="purge",
        method=f"Erasing one of {customers} customers, with {EACH} memories each. Every file is"
        " scanned for their marker text and for the bytes of each of their vectors.",
        tables=[
            Table(
                headings=[
                    *("Customer", "Records", "Seconds"),
                    *("Traces before", "Traces after", "MB written"),
                ],
                rows=rows,
            )
        ],
        failures=failures,
    )


def _megabytes_written() -> float:
    ours = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    return sum(resource.getrusage(it).ru_oublock for it in ours) * 512 / 1e6


def _fill(memory: Memory, number: int) -> None:
    admission = Admission(memory.services, f"c{number}", verbatim=True)
    texts = [
        f"Note {item} of marker-{number}-end is about parcel {item * 7919 % 1000} and its box."
        for item in range(EACH)
    ]
    said = [Incoming(text, None, None, None) for item, text in enumerate(texts) if item % 10]
    write(admission, admission.admit(said), [*map(admission.fact, texts[::10])])


def _needles(memory: Memory, number: int) -> list[bytes]:
    with memory.services.store.ledger.read(f"c{number}") as reader:
        records: list[Record] = reader.everything()
    vectors = memory.services.store.index.vectors(records).values()
    return [f"marker-{number}-end".encode(), *(vector.tobytes()[:32] for vector in vectors)]
