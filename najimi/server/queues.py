"""Keeps one customer's requests from taking every thread while they wait for each other."""

import asyncio
from weakref import WeakValueDictionary


class Queues:
    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._by_customer = WeakValueDictionary[str | None, asyncio.Semaphore]()

    def of(self, customer: str | None) -> asyncio.Semaphore:
        return self._by_customer.setdefault(customer, asyncio.Semaphore(self._at_once))
