"""Run a workflow's steps for one customer message. A model only picks among options."""

import json
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, assert_never

from najimi.errors import cause
from najimi.packs import collecting
from najimi.packs.collecting import Choice, Heard, Picked
from najimi.packs.expression import Expression
from najimi.packs.gates import SHALL_I, Proposed, noted
from najimi.packs.options import MOST_OPTIONS, Option, is_listed, label_of, named_in, options_of
from najimi.packs.pack import Pack
from najimi.packs.tools import Refusal, ToolCall, ToolContext
from najimi.packs.values import as_json, from_stored, to_stored
from najimi.packs.wording import NOT_GIVEN, Wording, label_key
from najimi.packs.workflow import AskAgain, Call, Collect, End, HandOver, Step, Tell, Workflow
from najimi.stores.tasks import Position
from najimi.text.language import Language

logger = logging.getLogger(__name__)

HANDLED = "handled"
REFUSED = "refused"
HANDED_OVER = "handed_over"
TOOL_FAILED = "tool_failed"

APOLOGY = Wording(
    en="Sorry, I can't check that right now. Please try again later.",
    ja="申し訳ございません。ただいま確認ができません。時間をおいて、もう一度お試しください。",
)

Perform = Callable[[Proposed], ToolCall | None]
"""Runs the action if exactly this one has passed its gate."""


class UnknownResultError(Refusal):
    """An action's tool was called and gave no result, so it may or may not have gone through."""


@dataclass(frozen=True)
class AsksFor:
    detail: str
    statement: str
    options: Sequence[Option] = ()


@dataclass(frozen=True)
class Offers:
    """Asks whether a remembered value will do."""

    detail: str
    statement: str
    value: Any


@dataclass(frozen=True)
class Proposes:
    """Has reached an action that has not passed its gate."""

    action: Proposed
    meanwhile: str | None
    """The outcome to record while it waits."""
    grounds: tuple[str, ...]


@dataclass(frozen=True)
class HandsOver:
    step: HandOver
    statement: str
    outcome = HANDED_OVER


@dataclass(frozen=True)
class Ends:
    outcome: str
    statement: str | None = None
    grounds: tuple[str, ...] = ()


Stop = AsksFor | Offers | Proposes | HandsOver | Ends
"""Why a run went no further. A `statement` is fit to send as it is."""


@dataclass(frozen=True)
class Progress:
    stop: Stop
    position: Position
    calls: tuple[ToolCall, ...]
    instructions: tuple[str, ...]
    """The plain steps that were reached."""
    values: Mapping[str, Any]
    """The details as the steps saw them, after any tool had read the customer's words."""
    done: tuple[str, ...]
    """What to say of the actions that ran."""


def run(
    pack: Pack,
    workflow: Workflow,
    *,
    heard: Heard,
    position: Position,
    language: Language,
    context: ToolContext,
    perform: Perform = lambda _: None,
) -> Progress:
    """Go on until a step ends the workflow or has to ask.

    Each message starts again from the top, so nothing is decided on a stale tool result.
    """
    attempt = _Attempt(pack, heard, position, language, context, perform)
    for index in range(position.next_step, len(workflow.steps)):
        try:
            if stop := attempt.take(workflow.steps[index], index):
                return attempt.progress(stop)
        except UnknownResultError as unknown:
            return attempt.broken_off(unknown.words[language], TOOL_FAILED)
        except Refusal as refusal:
            return attempt.broken_off(refusal.words[language], REFUSED)
        except Exception as error:
            logger.error(
                "Workflow %s failed at step %d: %s", workflow.name, index + 1, cause(error)
            )
            return attempt.broken_off(APOLOGY.render({}, language), TOOL_FAILED)
    return attempt.progress(Ends(HANDLED))


@dataclass
class _Attempt:
    _pack: Pack
    _heard: Heard
    _position: Position
    _language: Language
    _context: ToolContext
    _perform: Perform

    def __post_init__(self) -> None:
        self._details = dict(self._position.details)
        self._values: dict[str, Any] = {}
        self._scope: dict[str, Any] = {**self._pack.constants, **from_stored(self._position.scope)}
        self._after_action = self._position
        self._calls: list[ToolCall] = []
        self._instructions: list[str] = []
        self._done: list[str] = []
        self._doubtful = list(self._position.doubtful)
        self._unlisted = list(self._position.unlisted)
        self._rests_on = {name: {name} for name in self._position.borrowed}
        """For each name in the scope, the borrowed details that its value comes from."""
        self._collected: dict[str, tuple[Collect, list[Option]]] = {}

    def take(self, step: Step, index: int) -> Stop | None:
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
        elif isinstance(step, AskAgain):
            return self._ask_again(step)
        elif isinstance(step, Call):
            return self._call(step, index)
        elif isinstance(step, HandOver):
            return HandsOver(step, self._render(step.say))
        elif isinstance(step, End):
            wording = self._brief(step) or step.say
            return Ends(step.end, self._render(wording) if wording else None, self._grounds(step))
        else:
            assert_never(step)
        return None

    def progress(self, stop: Stop) -> Progress:
        return Progress(
            stop,
            self._after_action.replace(
                details=self._details, doubtful=self._doubtful, unlisted=self._unlisted
            ),
            tuple(self._calls),
            tuple(self._instructions),
            as_json(self._values),
            tuple(self._done),
        )

    def broken_off(self, statement: str, outcome: str) -> Progress:
        self._instructions.clear()  # They were written for a run that works.
        return self.progress(Ends(outcome, statement))

    def _collect(self, step: Collect) -> Stop | None:
        name, detail = step.collect, self._pack.details[step.collect]
        among = step.among.evaluate(self._scope) if step.among else []
        # The choice is held as JSON between messages, and gets its type back from the list.
        options = options_of(as_json(among), self._language)
        self._collected[name] = step, options
        if name in self._doubtful and name in self._details:
            self._doubtful.remove(name)
            old = self._details.pop(name)
            return Offers(name, collecting.offer(name, old, self._language), old)
        value, picked = self._value(step, options)
        if value is not None or step.optional:
            if step.among:
                self._scope[label_key(name)] = label_of(value, options)
            value = _as_listed(value, options_of(among, self._language))
            self._scope[name] = self._values[name] = value
            return None
        self._details.pop(name, None)
        if several := self._heard.several.get(name):
            return AsksFor(name, collecting.which_one(several, self._language))
        slot = None if name in self._position.turned_down or options else detail.profile_slot(name)
        if slot and (known := detail.as_value(self._heard.profile.get(slot))) is not None:
            return Offers(name, collecting.offer(slot, known, self._language), known)
        reason = self._render(collecting.NONE_FITS) if picked == "none_fits" else ""
        return self._ask(step, options, "" if detail.through else reason)

    def _ask(self, step: Collect, options: Sequence[Option], reason: str = "") -> AsksFor:
        name, detail = step.collect, self._pack.details[step.collect]
        question = self._render(self._brief(step) or step.ask or detail.ask)
        again = self._heard.asked_for == name
        listed = collecting.with_options(f"{reason} {question}".strip(), detail, options, again)
        return AsksFor(name, listed, options[:MOST_OPTIONS])

    def _ask_again(self, step: AskAgain) -> AsksFor:
        name = step.ask_again
        collect, options = self._collected[name]
        refused = as_json(self._values.pop(name))
        self._details.pop(name, None)
        others = [option for option in options if option.value != refused]
        return self._ask(collect, others, self._render(step.say))

    def _value(self, step: Collect, options: Sequence[Option]) -> tuple[Any, Picked]:
        """A detail's value or None, and what the model made of its options."""
        name, detail, heard = step.collect, self._pack.details[step.collect], self._heard
        held = self._details.get(name)
        is_chosen = is_listed(held, options)
        known = held if is_chosen or not (detail.pattern and step.among) else detail.as_value(held)
        if step.many and known is not None and not isinstance(known, list):
            known = [known]
        is_settled = is_chosen or (detail.pattern and known)
        if (is_settled and not heard.correcting) or not (detail.through or step.among):
            return known, "unread"
        said = self._words_for(name, None if is_settled else held, bool(options))
        picked: Picked = "unread"
        is_passed_over = step.optional and name in self._unlisted
        if options and said and (name not in self._unlisted or heard.correcting):
            settled = {key: self._scope.get(label_key(key), it) for key, it in self._values.items()}
            picked = heard.choose(Choice(name, detail, options, step.many, said, as_json(settled)))
        if isinstance(picked, list):
            values = [option.value for option in picked]
            self._details[name] = values if step.many else values[0]
            return self._details[name], picked
        if (value := self._read_by_its_tool(step, options, said, picked)) is not None:
            return value, picked
        if is_settled and picked != "none_fits":
            return known, picked
        if step.optional and name not in self._unlisted:
            self._unlisted.append(name)
        has_named_nothing = picked == "unread" or (picked == "not_said" and held is None)
        needs_asking = heard.asked_for == name or (detail.through and not step.many)
        if len(options) == 1 and has_named_nothing and not (needs_asking or is_passed_over):
            self._details[name] = [options[0].value] if step.many else options[0].value
            return self._details[name], picked
        return None, picked

    def _words_for(self, name: str, held: Any, has_options: bool) -> list[str]:
        heard = self._heard
        said = [heard.words, held] if heard.correcting else [held]
        if heard.asked_for == name or not has_options:
            said.append(heard.words)
        said.append(self._position.request)
        return list(dict.fromkeys(words for words in said if words and isinstance(words, str)))

    def _read_by_its_tool(
        self, step: Collect, options: Sequence[Option], said: Sequence[str], picked: Picked
    ) -> Any:
        """A tool may read a value that is not on the list. It never overrules the model."""
        name, detail = step.collect, self._pack.details[step.collect]
        if not detail.through or detail.pattern:
            return None
        if is_listed(self._details.get(name), options):
            said = [self._heard.words]  # Only the correction can replace what was chosen.
        for words in said or [""]:
            arguments = {"words": words, **self._arguments(step)}
            value = self._pack.tools[detail.through](arguments, self._context)
            if value and (picked == "unread" or not is_listed(as_json(value), options)):
                if is_listed(as_json(value), options):
                    self._details[name] = as_json(value)
                    return self._details[name]
                self._details[name] = words
                if options and name not in self._unlisted:
                    self._unlisted.append(name)
                return value
        return None

    def _call(self, step: Call, index: int) -> Stop | None:
        arguments = self._arguments(step)
        if step.call in self._pack.actions:
            proposed = propose(
                self._pack,
                step.call,
                arguments,
                self._context,
                self._language,
                self._heard.wants_it_short,
                self._labels(step, arguments),
                self._borrowed(step),
            )
            if (call := self._perform(proposed)) is None:
                return Proposes(proposed, step.meanwhile, self._grounds(step))
            self._done.append(proposed.done)
            scope = to_stored(self._scope | {step.result_name: call.result})
            self._after_action = self._position.replace(next_step=index + 1, scope=scope)
        else:
            call = ToolCall(
                step.call, arguments, self._pack.tools[step.call](arguments, self._context)
            )
        self._calls.append(call)
        self._rests_on[step.result_name] = self._behind(step)
        self._scope[step.result_name] = call.result
        return None

    def _labels(self, step: Call, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """The label of each argument that is a chosen option."""
        return {
            argument: self._scope[label_key(name)]
            for argument, expression in step.arguments.items()
            for name in expression.names
            if self._scope.get(label_key(name)) and self._scope[name] == arguments[argument]
        }

    def _behind(self, step: Call) -> set[str]:
        names = (name for given in step.arguments.values() for name in given.names)
        return {detail for name in names for detail in self._rests_on.get(name, ())}

    def _borrowed(self, step: Call) -> dict[str, Any]:
        """The borrowed values behind its arguments, also those that went through another tool."""
        borrowed = set(self._position.borrowed)
        direct = {name: it for name, it in step.arguments.items() if it.names & borrowed}
        passed_on = self._behind(step).difference(*(it.names for it in direct.values()))
        return {
            name: self._scope.get(label_key(name)) or self._scope.get(name)
            for name in sorted(passed_on)
        } | {name: it.evaluate(self._scope) for name, it in direct.items()}

    def _grounds(self, step: Call | End) -> tuple[str, ...]:
        return tuple(self._render(it) for it in step.grounds if self._holds(it.condition))

    def _brief(self, step: Collect | End) -> Wording | None:
        return step.brief if self._heard.wants_it_short else None

    def _arguments(self, step: Call | Collect) -> dict[str, Any]:
        return {name: value.evaluate(self._scope) for name, value in step.arguments.items()}

    def _holds(self, condition: Expression | None) -> bool:
        return condition is None or condition.holds(self._scope)

    def _render(self, wording: Wording) -> str:
        return wording.render(self._scope, self._language)


def _as_listed(value: Any, options: Sequence[Option]) -> Any:
    for option in options:
        if as_json(option.value) == value:
            return option.value
    return [_as_listed(item, options) for item in value] if isinstance(value, list) else value


def propose(
    pack: Pack,
    tool: str,
    arguments: Mapping[str, Any],
    context: ToolContext,
    language: Language,
    short: bool = False,
    labels: Mapping[str, Any] | None = None,
    borrowed: Mapping[str, Any] | None = None,
) -> Proposed:
    """Everything that the customer is to agree to. Nothing changes yet."""
    gate, labels, borrowed = pack.actions[tool], labels or {}, borrowed or {}
    plan = pack.tools[gate.plan](arguments, context) if gate.plan else None
    scope = {**pack.constants, **pack.tools[tool].defaults, **arguments, "plan": plan}
    worded = {name: NOT_GIVEN if it is None else it for name, it in scope.items()}
    for name in arguments:
        if not isinstance(arguments[name], Mapping):
            worded[label_key(name)] = labels.get(name, worded[name])
    if wording := (short and gate.brief) or gate.confirm:
        question = wording.render(worded, language)
    else:
        shown = as_json(arguments).items()
        listed = [f"{name} {json.dumps(value, ensure_ascii=False)}" for name, value in shown]
        question = SHALL_I.render({"tool": tool.replace("_", " "), "arguments": listed}, language)
    lines = []
    for name, value in arguments.items():
        is_shown = wording is None or wording.shows(name, language) or _is_in(question, value)
        if name in labels and not _is_in(question, labels[name]):
            # A plan that stands in for an id has named the thing in the pack's own words.
            is_planned = wording and wording.shows("plan", language) and not is_shown
            if not is_planned and not (is_shown and labels[name] == as_json(value)):
                lines.append(noted(name.removesuffix("_id"), labels[name], language))
        elif name in borrowed and name not in labels and not (is_shown or value in (None, "")):
            lines.append(noted(name, str(as_json(value)), language))
    for name, value in borrowed.items():
        if name not in arguments and value not in (None, "") and not _is_in(question, value):
            lines.append(noted(name, str(as_json(value)), language))
    return Proposed(
        tool=tool,
        arguments=dict(arguments),
        plan=plan,
        question="\n".join([*lines, question]),
        done=gate.done.render(worded, language),
        needs_operator=bool(gate.approval_if and gate.approval_if.holds(scope)),
    )


def _is_in(question: str, value: Any) -> bool:
    """As whole words. A bare number never is: the question's 2 may be a day, or a price."""
    parts = [str(part) for part in (value if isinstance(value, list) else [value])]
    return all(not it.isdecimal() and named_in(question, [Option(it, it)]) for it in parts)
