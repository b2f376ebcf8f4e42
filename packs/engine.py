"""Run a workflow's steps for one customer message. No model takes part."""

import logging
import traceback
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, assert_never

from najimi.errors import NajimiError
from najimi.packs.expression import Expression
from najimi.packs.pack import Pack
from najimi.packs.tools import ToolCall, ToolContext
from najimi.packs.wording import Wording
from najimi.packs.workflow import Call, Collect, End, Step, Workflow
from najimi.stores.text import Language

logger = logging.getLogger(__name__)

HANDLED = "handled"
TOOL_FAILED = "tool_failed"
MAX_CHOICES = 5

_WHICH_ONE = Wording(
    en="I can take one at a time. Which shall I start with: {values}?",
    ja="1件ずつ確認いたします。{values}のうち、どれから確認しましょうか。",
)
_APOLOGY = Wording(
    en="Sorry, I can't check that right now. Please try again later.",
    ja="申し訳ございません。ただいま確認ができません。時間をおいて、もう一度お試しください。",
)


@dataclass(frozen=True)
class Progress:
    details: dict[str, str]
    """Those of the task in hand, after this message."""
    calls: tuple[ToolCall, ...] = ()
    instructions: tuple[str, ...] = ()
    """The plain steps that were reached."""
    statement: str | None = None
    """The answer or the question, fit to send as it is."""
    brief: str | None = None
    """The answer for a customer who wants short replies, where the pack has one."""
    outcome: str | None = None
    """None while waiting for a detail."""
    grounds: tuple[str, ...] = ()
    waiting_for: str | None = None


def find_details(pack: Pack, message: str) -> dict[str, str]:
    """The details for which the message gives exactly one value."""
    found = {name: detail.values_in(message) for name, detail in pack.details.items()}
    return {name: values[0] for name, values in found.items() if len(values) == 1}


def run(
    pack: Pack,
    workflow: Workflow,
    *,
    message: str,
    details: Mapping[str, str],
    language: Language,
    context: ToolContext,
) -> Progress:
    """Go from the first step until one ends the workflow or has to ask.

    Each message starts again from the top, so an answer never rests on a stale tool result.
    """
    attempt = _Attempt(pack, message, details, language, context)
    for number, step in enumerate(workflow.steps, start=1):
        try:
            if progress := attempt.take(step):
                return progress
        except Exception as error:
            logger.error("Workflow %s failed at step %d: %s", workflow.name, number, _cause(error))
            return attempt.failure()
    return attempt.progress(outcome=HANDLED)


class _Attempt:
    def __init__(
        self,
        pack: Pack,
        message: str,
        details: Mapping[str, str],
        language: Language,
        context: ToolContext,
    ) -> None:
        self._pack, self._message, self._language, self._context = pack, message, language, context
        superseded = {
            name
            for name, detail in pack.details.items()
            if detail.values_in(message) or detail.is_set_aside_by(message)
        }
        self._details = {name: value for name, value in details.items() if name not in superseded}
        self._details |= find_details(pack, message)
        self._scope: dict[str, object] = dict(pack.constants)
        self._calls: list[ToolCall] = []
        self._instructions: list[str] = []

    def take(self, step: Step) -> Progress | None:
        """None means go on to the next step."""
        match step:
            case str():
                self._instructions.append(step)
            case Collect(collect=name):
                if name not in self._details:
                    return self.progress(statement=self._question(step), waiting_for=name)
                self._scope[name] = self._details[name]
            case Call():
                args = {name: value.evaluate(self._scope) for name, value in step.arguments.items()}
                result = self._pack.tools[step.call](args, self._context)
                self._calls.append(ToolCall(step.call, args, result))
                self._scope[step.result_name] = result
            case End():
                if self._holds(step.condition):
                    return self._end(step)
            case _:
                assert_never(step)
        return None

    def progress(self, **ending: Any) -> Progress:
        return Progress(self._details, tuple(self._calls), tuple(self._instructions), **ending)

    def failure(self) -> Progress:
        """Without the instructions, which were written for a run that works."""
        apology = self._render(_APOLOGY)
        return Progress(self._details, tuple(self._calls), statement=apology, outcome=TOOL_FAILED)

    def _question(self, step: Collect) -> str:
        detail = self._pack.details[step.collect]
        if values := detail.values_in(self._message):
            return _WHICH_ONE.render({"values": values[:MAX_CHOICES]}, self._language)
        return self._render(step.ask or detail.ask)

    def _end(self, step: End) -> Progress:
        grounds = [ground for ground in step.grounds if self._holds(ground.condition)]
        return self.progress(
            statement=step.say and self._render(step.say),
            brief=step.brief and self._render(step.brief),
            outcome=step.end,
            grounds=tuple(map(self._render, grounds)),
        )

    def _holds(self, condition: Expression | None) -> bool:
        return condition is None or bool(condition.evaluate(self._scope))

    def _render(self, wording: Wording) -> str:
        return wording.render(self._scope, self._language)


def _cause(error: Exception) -> str:
    """Only our own errors are written for the log. Others may quote the customer."""
    if isinstance(error, NajimiError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {frame.filename}:{frame.lineno}"
