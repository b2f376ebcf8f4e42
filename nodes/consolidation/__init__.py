"""Consolidation: fuse related facts, note what keeps coming up, and choose the core afresh."""

from collections.abc import Sequence
from datetime import datetime

from najimi.nodes import Services
from najimi.nodes.consolidation import fusing, recurring
from najimi.nodes.consolidation.fusing import Fusion
from najimi.stores.db.ledger import Edit
from najimi.stores.layers import decay, profile, validity
from najimi.stores.records import Fact, Frozen, now

IN_CORE_FROM = 0.45
"""Importance times strength, for a fact outside any slot."""


class Consolidation(Frozen):
    customer: str
    dry_run: bool
    fusions: list[Fusion]
    recurring: list[Fact]
    core: list[Fact]


def consolidate(services: Services, customer: str, *, dry_run: bool = False) -> Consolidation:
    """One transaction, which a dry run rolls back. The model is asked before it begins."""
    at = now()
    with services.store.ledger.read(customer) as reader:
        facts = validity.current(reader.find(Fact), at, at)
    drafts = [fusing.draft(services.chat, group) for group in fusing.groups(services.store, facts)]
    with services.store.ledger.edit(customer, create=False) as edit:
        result = Consolidation(
            customer=customer,
            dry_run=dry_run,
            fusions=[fusing.commit(edit, fusion, at) for fusion in drafts],
            recurring=recurring.note(edit),
            core=_rewrite_core(edit, at, services.settings.fade_days),
        )
        edit.set_account(new_threads=0)
        if dry_run:
            edit.connection.rollback()
    services.store.index.catch_up()
    return result


def _rewrite_core(edit: Edit, at: datetime, scale: float) -> Sequence[Fact]:
    def deserves_a_place(fact: Fact) -> bool:
        is_free = not (fact.slot or fact.about)
        return is_free and fact.importance * decay.strength(fact, at, scale) >= IN_CORE_FROM

    facts = edit.find(Fact)
    candidates = [
        it.replace(in_core=deserves_a_place(it)) for it in validity.current(facts, at, at)
    ]
    core = profile.core(candidates)
    chosen = {fact.id for fact in core if fact.in_core}
    for fact in facts:
        if fact.in_core != (fact.id in chosen):
            edit.update(fact, fact.replace(in_core=fact.id in chosen))
    return core
