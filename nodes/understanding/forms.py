"""What a button or a form gives in place of words."""

from collections.abc import Mapping
from typing import Any

from najimi.errors import InputError
from najimi.nodes.understanding.commands import Command
from najimi.packs.pack import Pack
from najimi.packs.yaml_file import did_you_mean
from najimi.stores.tasks import Task, UnderWay


def commands_of(
    pack: Pack, name: str | None, details: Mapping[str, Any], task: Task
) -> list[Command]:
    """Details with no workflow are for the task in hand."""
    if name is None and not details:
        return []
    if name is None:
        if not (isinstance(task, UnderWay) and task.workflow):
            raise InputError("No task is under way in this thread. Name the workflow too.")
        workflow = pack.as_it_was(task.definition, task.scope)
        if workflow is None:  # Running the task again tells the customer that it has lapsed.
            return [Command(do="unsure")]
    elif (workflow := pack.workflow(name)) is None:
        hint = did_you_mean(name, pack.workflows)
        raise InputError(f"The pack {pack.name} has no workflow named {name!r}.{hint}")
    commands = [Command(do="start", workflow=name)] if name else []
    for key, given in details.items():
        if (step := workflow.collects.get(key)) is None:
            hint = did_you_mean(key, workflow.collects)
            raise InputError(f"The workflow {workflow.name} collects no {key!r}.{hint}")
        if given is None or given == "":
            continue
        detail = pack.details[key]
        each = given if step.many and isinstance(given, list) else [given]
        values = [it if step.among else detail.as_value(it) for it in each]
        if not values or not all(isinstance(it, str | int | float) for it in values):
            kind = f"one of {', '.join(detail.choices)}" if detail.choices else _KINDS[detail.type]
            raise InputError(
                f"The detail {key!r} must be {'in its pattern' if detail.pattern else kind}."
            )
        value = values if step.many else values[0]
        commands.append(Command(do="set", workflow=workflow.name, detail=key, value=value))
    return commands


_KINDS = {
    "text": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "date": "a date, such as 2026-05-01",
    "time": "a time, such as 14:30",
    "email": "an email address",
    "phone": "a phone number",
}
