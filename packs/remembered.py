"""What a tool may read of the customer's memory."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from najimi.stores.case_records import Case
from najimi.stores.records import Fact


@dataclass(frozen=True)
class CustomerMemory:
    """Each is read when it is asked for, and is a copy: changing it changes no memory."""

    _facts: Callable[[], Sequence[Fact]] = tuple
    _cases: Callable[[], Sequence[Case]] = tuple

    @property
    def facts(self) -> list[Fact]:
        """Those that are true now."""
        return list(self._facts())

    @property
    def cases(self) -> list[Case]:
        """Oldest first."""
        return list(self._cases())

    @property
    def profile(self) -> dict[str, list[str]]:
        """The customer's own values in each slot."""
        slots: dict[str, list[str]] = {}
        for fact in self.facts:
            if fact.slot and not fact.about:
                slots.setdefault(fact.slot, []).append(fact.value)
        return slots
