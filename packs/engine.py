"""Run a workflow's steps for one customer message. No model takes part."""

import json
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, assert_never

from najimi.errors import cause
from najimi.packs.expression import Expression
from najimi.packs.gates import SHALL_I, Proposed
from najimi.packs.pack import Pack
from najimi.packs.tools import Refusal, ToolCall, ToolContext
from najimi.packs.wording import Wording
from najimi.packs.workflow import Call, Collect, End, HandOver, Step, Tell, Workflow
from najimi.text.language import Language

logger = logging.getLogger(__name__)

HANDLED = "handled"
REFUSED = "refused"
HANDED_OVER = "handed_over"
TOOL_FAILED = "tool_failed"
MAX_CHOICES = 5

_WHICH_ONE = Wording(
    en="I can take one at a time. Which shall I start with: {values}?",
    ja="1件ずつ確認いたします。{values}のうち、どれから確認しましょうか。",
)
APOLOGY = Wording(
    en="Sorry, I can't check that right now. Please try again later.",
    ja="申し訳ございません。ただいま確認ができません。時間をおいて、もう一度お試しください。",
)

Perform = Callable[[Proposed], ToolCall | None]
"""Runs the action if exactly this one has passed its gate."""


@dataclass(frozen=True)
class Position:
    """How far a workflow has come, which is all that is kept between messages."""

    details: dict[str, str] = field(default_factory=dict)
    request: str = ""
    """The message that opened it."""
    waiting_for: str | None = None
    next_step: int = 0
    scope: dict[str, Any] = field(default_factory=dict)
    """As it was just after the last action. Steps before that are not run again."""


@dataclass(frozen=True)
class Progress:
    position: Position
    calls: tuple[ToolCall, ...] = ()
    instructions: tuple[str, ...] = ()
    """The plain steps that were reached."""
    statement: str | None = None
    """The answer or the question, fit to send as it is."""
    brief: str | None = None
    """The answer for a customer who wants short replies, where the pack has one."""
    outcome: str | None = None
    """None while waiting for a detail or at a gate."""
    grounds: tuple[str, ...] = ()
    done: tuple[str, ...] = ()
    """What to say of the actions that ran."""
    proposed: Proposed | None = None
    hand_over: HandOver | None = None


def find_details(pack: Pack, message: str) -> dict[str, str]:
    """The details for which the message gives exactly one value."""
    found = {name: detail.values_in(message) for name, detail in pack.details.items()}
    return {name: values[0] for name, values in found.items() if len(values) == 1}


def run(
    pack: Pack,
    workflow: Workflow,
    *,
    message: str,
    position: Position,
    language: Language,
    context: ToolContext,
    perform: Perform = lambda _: None,
) -> Progress:
    """Go on until a step ends the workflow or has to ask.

    Each message starts again from the top, so nothing is decided on a stale tool result.
    """
    attempt = _Attempt(pack, message, position, language, context, perform)
    for index in range(position.next_step, len(workflow.steps)):
        try:
            if progress := attempt.take(workflow.steps[index], index):
                return progress
        except Refusal as refusal:
            return attempt.stop(refusal.words[language], REFUSED)
        except Exception as error:
            logger.error(
                "Workflow %s failed at step %d: %s", workflow.name, index + 1, cause(error)
            )
            return attempt.stop(APOLOGY.render({}, language), TOOL_FAILED)
    return attempt.progress(outcome=HANDLED)


@dataclass
class _Attempt:
    _pack: Pack
    _message: str
    _position: Position
    _language: Language
    _context: ToolContext
    _perform: Perform

    def __post_init__(self) -> None:
        superseded = {
            name
            for name, detail in self._pack.details.items()
            if detail.values_in(self._message) or detail.is_set_aside_by(self._message)
        }
        self._details = {
            k: value for k, value in self._position.details.items() if k not in superseded
        }
        self._details |= find_details(self._pack, self._message)
        self._scope: dict[str, Any] = {**self._pack.constants, **self._position.scope}
        self._after_action = (self._position.next_step, self._position.scope)
        self._calls: list[ToolCall] = []
        self._instructions: list[str] = []
        self._done: list[str] = []

    def take(self, step: Step, index: int) -> Progress | None:
        """None means go on to the next step."""
        if isinstance(step, str):
            self._instructions.append(step)
        elif not self._holds(step.condition):
            if isinstance(step, Collect | Call):
                self._scope.setdefault(step.result_name, None)
        elif isinstance(step, Tell):
            self._instructions.append(step.tell)
        elif isinstance(step, Collect):
            return self._collect(step)
        elif isinstance(step, Call):
            return self._call(step, index)
        elif isinstance(step, HandOver):
            return self.progress(
                statement=self._render(step.say), outcome=HANDED_OVER, hand_over=step
            )
        elif isinstance(step, End):
            return self._end(step)
        else:
            assert_never(step)
        return None

    def progress(self, waiting_for: str | None = None, **ending: Any) -> Progress:
        position = Position(self._details, self._position.request, waiting_for, *self._after_action)
        return Progress(
            position, (*self._calls,), (*self._instructions,), done=(*self._done,), **ending
        )

    def stop(self, statement: str, outcome: str) -> Progress:
        self._instructions.clear()  # They were written for a run that works.
        return self.progress(statement=statement, outcome=outcome)

    def _collect(self, step: Collect) -> Progress | None:
        name, detail = step.collect, self._pack.details[step.collect]
        is_answer = self._position.waiting_for == name and not detail.pattern
        offered = [self._message] if is_answer else []
        offered += [self._details[name]] if name in self._details else []
        if detail.through and not detail.pattern:
            offered += [self._message, self._position.request]
        for words in dict.fromkeys(offered):
            value: object = words
            if detail.through:
                arguments = {"words": words, **self._arguments(step)}
                value = self._pack.tools[detail.through](arguments, self._context)
            if value:
                self._details[name], self._scope[name] = words, value
                return None
        self._details.pop(name, None)
        if len(values := detail.values_in(self._message)) > 1:
            which = _WHICH_ONE.render({"values": values[:MAX_CHOICES]}, self._language)
            return self.progress(name, statement=which)
        return self.progress(name, statement=self._render(step.ask or detail.ask))

    def _call(self, step: Call, index: int) -> Progress | None:
        arguments = self._arguments(step)
        if step.call in self._pack.actions:
            proposed = propose(self._pack, step.call, arguments, self._context, self._language)
            if (call := self._perform(proposed)) is None:
                return self.progress(proposed=proposed)
            self._done.append(proposed.done)
            self._after_action = (index + 1, self._scope | {step.result_name: call.result})
        else:
            call = ToolCall(
                step.call, arguments, self._pack.tools[step.call](arguments, self._context)
            )
        self._calls.append(call)
        self._scope[step.result_name] = call.result
        return None

    def _end(self, step: End) -> Progress:
        grounds = [ground for ground in step.grounds if self._holds(ground.condition)]
        return self.progress(
            statement=step.say and self._render(step.say),
            brief=step.brief and self._render(step.brief),
            outcome=step.end,
            grounds=tuple(map(self._render, grounds)),
        )

    def _arguments(self, step: Call | Collect) -> dict[str, Any]:
        return {name: value.evaluate(self._scope) for name, value in step.arguments.items()}

    def _holds(self, condition: Expression | None) -> bool:
        return condition is None or bool(condition.evaluate(self._scope))

    def _render(self, wording: Wording) -> str:
        return wording.render(self._scope, self._language)


def propose(
    pack: Pack, tool: str, arguments: Mapping[str, Any], context: ToolContext, language: Language
) -> Proposed:
    """Everything that the customer is to agree to. Nothing changes yet."""
    gate = pack.actions[tool]
    plan = pack.tools[gate.plan](arguments, context) if gate.plan else None
    scope = {**pack.constants, **pack.tools[tool].defaults, **arguments, "plan": plan}
    if gate.confirm:
        question = gate.confirm.render(scope, language)
    else:
        listed = [f"{k} {json.dumps(value, ensure_ascii=False)}" for k, value in arguments.items()]
        question = SHALL_I.render({"tool": tool.replace("_", " "), "arguments": listed}, language)
    return Proposed(
        tool=tool,
        arguments=dict(arguments),
        plan=plan,
        question=question,
        done=gate.done.render(scope, language),
        needs_operator=bool(gate.approval_if and gate.approval_if.evaluate(scope)),
    )
