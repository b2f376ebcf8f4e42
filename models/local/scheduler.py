"""Decide whose forward pass runs next: replies first, then in order of arrival."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(eq=False)
class Job:
    """One call to the model, made of many forward passes."""

    urgent: bool
    idle_since: float | None = None


class Scheduler:
    def __init__(self, patience: float = 1.0) -> None:
        # A job that asks for nothing for this many seconds is passed over until it asks again,
        # so that a stream nobody reads cannot hold up the rest.
        self._patience = patience
        self._changed = threading.Condition()
        self._jobs: list[Job] = []
        self._busy = False

    @contextmanager
    def job(self, urgent: bool) -> Iterator[Job]:
        job = Job(urgent, idle_since=time.monotonic())
        with self._changed:
            self._jobs.append(job)
        try:
            yield job
        finally:
            with self._changed:
                self._jobs.remove(job)
                self._changed.notify_all()

    @contextmanager
    def step(self, job: Job) -> Iterator[None]:
        """Sole use of the model, once no job is ahead of this one."""
        with self._changed:
            job.idle_since = None
            while self._busy or self._first() is not job:
                self._changed.wait(self._patience / 4)
            self._busy = True
        try:
            yield
        finally:
            with self._changed:
                self._busy = False
                job.idle_since = time.monotonic()
                self._changed.notify_all()

    def _first(self) -> Job:
        cutoff = time.monotonic() - self._patience
        active = [job for job in self._jobs if job.idle_since is None or job.idle_since > cutoff]
        return next((job for job in active if job.urgent), active[0])
