"""Whether a message can be about the memory that the judge would end."""

from collections.abc import Sequence

from najimi.nodes.judge.proposal import Operation
from najimi.nodes.judge.statements import naming_terms
from najimi.stores.layers.slots import find_slot
from najimi.stores.records import Hit
from najimi.text.language import language_of


def is_about_another(operation: Operation, target: Hit, nearby: Sequence[Hit]) -> bool:
    """Only on evidence: "I sold it", or another language, shares no word with what it ends."""
    slot = find_slot(target.slot or "")
    if operation.action == "update" and slot.description and not slot.many:
        return False
    quoted, value = naming_terms(operation.quote), target.value or target.text
    own = naming_terms(f"{value}\n{target.about or ''}")
    alike = (it for it in nearby if it.id != target.id and _are_of_one_list(it, target))
    others = [naming_terms(it.value or it.text) & quoted for it in alike]
    # "I sold the Pixel 7" has a word of the Pixel 9, and more of the Pixel 7.
    if any(named > (own & quoted) and not own <= quoted for named in others):
        return True
    if own & quoted or operation.action != "delete" or not naming_terms(operation.value):
        return False
    # The judge gives the value as well as the number, and the two must agree.
    meant = naming_terms(f"{operation.value}\n{operation.statement}")
    is_comparable = language_of(operation.value) == language_of(value)
    return is_comparable and meant.isdisjoint(own | naming_terms(target.text))


def _are_of_one_list(one: Hit, other: Hit) -> bool:
    return bool(one.slot) and one.slot == other.slot
