"""The customer's memory, as tools and workflows read it."""

from najimi.nodes import Services
from najimi.nodes.state import State, sent_at
from najimi.nodes.understanding.evidence import STALE_AFTER
from najimi.packs.remembered import CustomerMemory
from najimi.packs.workflow import Workflow
from najimi.stores.case_records import Case
from najimi.stores.layers import validity
from najimi.stores.records import Fact
from najimi.stores.tasks import UnderWay


def memory_of(state: State, services: Services) -> CustomerMemory:
    def facts() -> list[Fact]:
        with services.store.ledger.read(state["customer"]) as reader:
            return validity.current(reader.find(Fact), sent_at(state), sent_at(state))

    def cases() -> list[Case]:
        with services.store.ledger.read(state["customer"]) as reader:
            return reader.find(Case)

    return CustomerMemory(facts, cases)


def with_what_is_remembered(
    task: UnderWay, workflow: Workflow, state: State, services: Services
) -> UnderWay:
    """Fill each optional detail that names a slot, since nobody will be asked for it."""
    for name, step in workflow.collects.items():
        detail = services.pack.details[name]
        is_open = name not in task.details and name not in task.turned_down
        if not (step.optional and detail.slot and is_open) or step.among or task.next_step:
            continue
        slot = detail.profile_slot(name)
        facts = memory_of(state, services).facts
        facts = [fact for fact in facts if slot and fact.slot == slot and not fact.about]
        if (value := detail.as_value("; ".join(fact.value for fact in facts))) is None:
            continue
        is_stale = any(sent_at(state) - fact.at > STALE_AFTER for fact in facts)
        links = [key for fact in facts for key in fact.source_ids]
        task = task.replace(
            details=task.details | {name: value},
            borrowed=[*task.borrowed, name],
            doubtful=[*task.doubtful, name] if is_stale else task.doubtful,
            sources=[*task.sources, *links],
            lenders=[*task.lenders, *links],
        )
    return task
