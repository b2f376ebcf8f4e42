"""Learning from a script, by trying it in a sandbox."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from najimi.assistant import Assistant
from najimi.nodes.learning import drawing
from najimi.nodes.learning.drawing import Attempt
from najimi.nodes.learning.particulars import Particulars
from najimi.scripts.runner import play
from najimi.scripts.script import Script
from najimi.settings import scratch_folder
from najimi.stores.layers import lessons
from najimi.stores.layers.lessons import Lesson

Opener = Callable[[str], Assistant]
"""Opens an assistant on a data folder."""


def learn(opener: Opener, attempts: int, scripted: tuple[Path, Script]) -> list[Lesson]:
    """Each try has the lessons drawn from all those before it, until one passes."""
    _, script = scripted
    particulars = Particulars(None, [turn.say for turn in script.turns])
    tried: list[Attempt] = []
    drawn: list[Lesson] = []
    while len(tried) < attempts and not any(it.solved for it in tried):
        tried.append(attempt(opener, drawn, scripted))
        with scratch_folder() as folder, opener(folder) as assistant:
            drawn = drawing.draw(assistant.services, tried, particulars) or drawn
    return drawn


def attempt(opener: Opener, given: Sequence[Lesson], scripted: tuple[Path, Script]) -> Attempt:
    """In a data folder of its own, where actions pass their gates and then are not run."""

    def sandbox(folder: str) -> Assistant:
        assistant = opener(folder)
        assistant.services.sandboxed = True
        with assistant.services.store.ledger.transaction() as connection:
            for lesson in given:
                lessons.put(connection, lesson.replace(status="approved"))
        return assistant

    path, script = scripted
    with scratch_folder() as folder:
        results = list(play(script, path, partial(sandbox, folder)))
    unmet = [failure.split(": ", 1)[1] for result in results for failure in result.failures]
    lines = [line for it in results for line in (f"user: {it.say}", f"assistant: {it.reply}")]
    return Attempt(lines, not unmet, (script.feedback or "; ".join(unmet)) if unmet else None)
