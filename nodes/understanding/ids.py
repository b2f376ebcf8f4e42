"""The ids that a pack's patterns find, for a message that no capable model has read."""

from collections.abc import Sequence

from najimi.nodes.understanding.commands import Command, wanted_words
from najimi.nodes.understanding.situation import Situation


def ids_by_pattern(situation: Situation, commands: Sequence[Command]) -> list[Command]:
    """An id that a pattern finds is taken, unless the model has placed it or ruled it out."""
    words, found = wanted_words(situation.message, commands), []
    placed = [it.value for it in commands if it.do == "set"]
    quotes = {it.workflow: it.quote for it in commands if it.do == "start"}
    for workflow in {it.name: it for it in situation.workflows_for(commands)}.values():
        if workflow.name in quotes:  # Two requests may share an id, or each have its own.
            placed = [it.value for it in commands if it.do == "set"]
        own = quotes.get(workflow.name, "") if len(quotes) > 1 else ""
        spoken_for = {it.detail for it in commands if it.workflow == workflow.name}
        held = situation.task.details if workflow is situation.in_hand else {}
        # Of two details with one pattern, the one that was asked for comes first.
        order = sorted(workflow.collects, key=lambda it: (it != situation.waiting_for, it in held))
        for name in (it for it in order if it not in spoken_for):
            detail = situation.pack.details[name]
            seen = detail.values_in(wanted_words(own, commands)) or detail.values_in(words)
            values = [it for it in seen if it not in placed]
            if values:
                placed += values
                value = values[0] if len(values) == 1 else values
                found.append(
                    Command(
                        do="set",
                        quote=situation.message,
                        workflow=workflow.name,
                        detail=name,
                        value=value,
                    )
                )
    return found
