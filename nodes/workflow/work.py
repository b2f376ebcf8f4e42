"""One turn's work on a thread's tasks: running them, parking them, and what there is to say."""

import logging
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, assert_never

from najimi.errors import cause
from najimi.nodes import Services
from najimi.nodes.recall.preferences import reply_language, wants_short_replies
from najimi.nodes.state import State, extend_window, is_private, sent_at
from najimi.nodes.workflow import gated, tasks, words
from najimi.nodes.workflow.choosing import Chooser
from najimi.nodes.workflow.hand_over import hand_over, told_of
from najimi.nodes.workflow.memory import with_what_is_remembered
from najimi.nodes.workflow.tool_messages import as_messages
from najimi.packs import engine
from najimi.packs.collecting import Heard
from najimi.packs.engine import AsksFor, Ends, HandsOver, Offers, Progress, Proposes
from najimi.packs.tools import ToolCall
from najimi.packs.wording import Wording
from najimi.packs.workflow import GATED, HandOver, Workflow
from najimi.stores.handling import Handling, Instructed, Verbatim
from najimi.stores.layers.slots import find_slot
from najimi.stores.queues import actions
from najimi.stores.queues.actions import Action, Status
from najimi.stores.records import Episode
from najimi.stores.tasks import (
    NO_TASK,
    Asking,
    AtGate,
    Choosing,
    Collecting,
    Offering,
    Position,
    Ready,
    Task,
    UnderWay,
    misses,
    waiting_for,
)
from najimi.text.language import language_of
from najimi.text.length import clip

log = logging.getLogger(__name__)

MOST_PARKED = 3
MISSES_BEFORE_OFFER = 2


@dataclass
class Work:
    state: State
    services: Services
    said: list[Handling] = field(default_factory=list)
    """A part of the reply for each task that was touched."""
    has_ended_a_task: bool = False
    not_done: list[UnderWay] = field(default_factory=list)
    """The tasks that ended because the desk refused or failed."""

    def __post_init__(self) -> None:
        self.task: Task = self.state.get("task") or NO_TASK
        self.parked = list(self.state.get("parked", []))
        self._context = gated.tool_context(self.state, self.services)
        self._chooser = Chooser(self.state, self.services)
        self._calls: list[ToolCall] = []
        self._result = State(workflow=None, episodes=[])

    @property
    def under_way(self) -> list[UnderWay]:
        return [task for task in (self.task, *self.parked) if isinstance(task, UnderWay)]

    def word(self, wording: Wording, **values: object) -> str:
        return wording.render(values, reply_language(self.state))

    def take_up(self, task: Task) -> None:
        """Put a task in hand, and park an unfinished one of another workflow."""
        self.parked = [
            it for it in self.under_way if it.workflow not in (None, task.workflow) or it.queued
        ]
        self.task = task

    def run(self, task: UnderWay, heard: Heard | None = None, passed: Action | None = None) -> None:
        """Take a task as far as it goes. `passed` is its action, once that has passed the gate."""
        pack, state = self.services.pack, self.state
        workflow = pack.as_it_was(task.definition, task.scope)
        action = passed or self.withdraw(task, "dropped", only_if="asked")
        if workflow is None or (action and action.tool not in pack.actions):
            self._lapse(task, passed)
            return
        self.parked = [it for it in self.parked if it is not task]
        if not passed:
            task = with_what_is_remembered(task, workflow, state, self.services)
        held = {it.slot: it.value for it in state["recalled"] if it.slot and not it.valid_to}
        usual = {find_slot(slot).name: value for slot, value in held.items()}
        profile = {slot: value for slot, value in (usual | held).items() if value}
        progress = engine.run(
            pack,
            workflow,
            heard=replace(
                heard or Heard(),
                asked_for=waiting_for(task),
                profile=profile,
                choose=self._chooser,
                wants_it_short=wants_short_replies(state),
            ),
            position=task,
            language=reply_language(state),
            context=self._context,
            perform=partial(gated.perform, self.services, self._context, passed),
        )
        self._calls += progress.calls
        # An action that is still `approved` was not reached, or is no longer the very same.
        ledger = self.services.store.ledger
        broke = isinstance(progress.stop, Ends) and progress.stop.outcome == engine.TOOL_FAILED
        if (
            passed
            and broke
            and (failed := actions.move(ledger, passed, "failed", gated.CHECK_FAILED))
        ):
            self.end(task, failed)
            return
        unrun = passed and actions.move(ledger, passed, "dropped", gated.NO_LONGER_APPLIES)
        self._go_on(task, workflow, progress, passed, unrun)

    def _lapse(self, task: Task, passed: Action | None) -> None:
        """End a task for which the pack has lost a tool or a gate."""
        if passed is None:
            self.end(task, None, self.word(words.LAPSED))
            return
        log.error("Action %s (%s): %s", passed.id, passed.tool, gated.NOT_IN_THE_PACK)
        self.end(task, self.move(passed, "failed", gated.NOT_IN_THE_PACK))

    def _go_on(
        self,
        before: UnderWay,
        workflow: Workflow,
        progress: Progress,
        passed: Action | None,
        unrun: Action | None,
    ) -> None:
        """Move a task to the state at which its run stopped, and say so."""
        state, stop = self.state, progress.stop
        reached = {name: getattr(progress.position, name) for name in Position.model_fields}
        ready = before.becomes(
            Ready, **reached, definition=workflow.definition, at=sent_at(state), queued=False
        )
        if isinstance(stop, Proposes | HandsOver) and is_private(state):
            self.end(ready, None, gated.OFF_THE_RECORD[reply_language(state)])
            return
        action = passed and gated.find_action(state, self.services, passed.id)
        task: Task = tasks.finished(ready, self.services.pack)
        statement: str | None
        outcome, grounds, is_exact = None, tuple[str, ...](), False
        match stop:
            case AsksFor() | Offers():
                task, statement = self._asking(before, ready, stop), stop.statement
                is_stuck = task.misses >= MISSES_BEFORE_OFFER
                is_exact = is_stuck or isinstance(stop, Offers) or bool(stop.options)
                if is_stuck:
                    statement = f"{statement}\n\n{self._way_to_a_person()}"
            case Proposes():
                action = gated.ask(state, self.services, stop.action, ready, unrun)
                task = ready.becomes(AtGate, action=action.id)
                statement = self._words_for(action)
                if unrun:
                    statement = f"{self.word(words.HAS_CHANGED)} {statement}"
                is_a_repeat = isinstance(self.task, AtGate) and self.task.details == task.details
                outcome, grounds = None if is_a_repeat else stop.meanwhile, stop.grounds
            case HandsOver():
                action = self._hand_over(stop.step)
                statement = told_of(state, self.services, action, stop.statement)
                outcome = stop.outcome
            case Ends():
                statement, outcome, grounds = stop.statement, stop.outcome, stop.grounds
                statement = statement and told_of(state, self.services, action, statement)
                has_not_acted = workflow.definition[GATED] and not ready.next_step
                if has_not_acted or outcome == engine.TOOL_FAILED:
                    self.not_done.append(ready)
            case _:
                assert_never(stop)
        instructed = Instructed(
            outcome=outcome,
            grounds=list(grounds),
            version=workflow.version,
            instructions=list(progress.instructions),
        )
        statement = " ".join(filter(None, [*progress.done, statement]))
        # What was done, or is about to be, is said by code alone.
        handling = instructed.stating(statement, verbatim=bool(action) or is_exact)
        held = {name: value for name, value in ready.details.items() if name in workflow.collects}
        self._report(ready, handling, action, held | dict(progress.values))
        self.take_up(task)
        if isinstance(stop, HandsOver):  # A task that they were stuck in is now the colleague's.
            self.parked = [parked for parked in self.parked if not misses(parked)]
        self.has_ended_a_task = isinstance(stop, Ends)

    def _words_for(self, action: Action) -> str:
        return told_of(self.state, self.services, action, gated.words_for(action, self.state))

    def _asking(self, before: UnderWay, ready: Ready, stop: AsksFor | Offers) -> Asking:
        asked = {"waiting_for": stop.detail, "question": stop.statement}
        task = (
            ready.becomes(Offering, **asked, offered=stop.value)
            if isinstance(stop, Offers)
            else ready.becomes(Collecting, **asked, options=stop.options)
        )
        # A miss leaves the question, and every detail, as the message found them.
        found = self.task if self.task.workflow == before.workflow else before
        is_a_miss = _standing(found) == _standing(task)
        return task.replace(misses=misses(before) + 1) if is_a_miss else task

    def ask_which(self, task: Choosing) -> None:
        self._report(task, Verbatim(statement=task.question or ""), None, task.details)
        self.take_up(task)

    def carry_on(self, action: Action) -> None:
        """Act on where an action now stands, and say so."""
        match action.task, action.status:
            case Ready() as task, "approved":
                self.run(task, passed=action)
            case None, "approved":
                self._lapse(NO_TASK, action)
            case Ready() as task, "asked" | "needs_approval":
                handling = Verbatim(statement=self._words_for(action))
                self._report(task, handling, action, task.details)
                self.take_up(task.becomes(AtGate, action=action.id, at=sent_at(self.state)))
            case _:
                self.end(action.task or NO_TASK, action)

    def end(self, task: Task, action: Action | None, statement: str | None = None) -> None:
        """End a task that did not reach its last step."""
        has_acted = isinstance(task, UnderWay) and task.next_step > 0
        if not statement and has_acted and (action is None or action.status == "declined"):
            statement = self.word(words.NO_MORE)
        usual = gated.WORDS["declined"][reply_language(self.state)]
        is_elsewhere = action is not None and action.thread != self.state["incoming"]["thread"]
        handling = Verbatim(
            statement=statement or (self._words_for(action) if action else usual),
            outcome=action.status if action and not is_elsewhere else None,
            version=task.definition.get("version") if isinstance(task, UnderWay) else None,
        )
        self._report(task, handling, action, task.details)
        if isinstance(task, UnderWay) and action and action.status == "failed":
            self.not_done.append(task)
        self.parked = [it for it in self.parked if it is not task]
        self.take_up(tasks.finished(task, self.services.pack))
        self.has_ended_a_task = True

    def move(self, action: Action, status: Status, note: str | None = None) -> Action | None:
        moved = actions.move(self.services.store.ledger, action, status, note)
        return moved or gated.find_action(self.state, self.services, action.id)

    def withdraw(self, task: Task, status: Status, only_if: Status | None = None) -> Action | None:
        """Take a task's action away from its gate, unless it has passed."""
        action = self.action_of(task)
        waits = action and action.status in ((only_if,) if only_if else gated.WAITING)
        return self.move(action, status) if action and waits else action

    def keep_quiet(self) -> None:
        """Leave the reply to the model, as if no task had been touched."""
        self.said, self._calls, self._result = [], [], State(workflow=None, episodes=[])

    def action_of(self, task: Task) -> Action | None:
        if not isinstance(task, AtGate):
            return None
        return gated.find_action(self.state, self.services, task.action)

    def update(self) -> State:
        window = extend_window(self.state, as_messages(self._calls), self.services.settings.window)
        task, parked = self.task, [self._on_record(it) for it in self.parked[:MOST_PARKED]]
        task = self._on_record(task) if isinstance(task, UnderWay) else task
        kept = State(task=None if task is NO_TASK else task, parked=parked)
        if (reading := self.state["reading"]) and self._chooser.refused:
            refused = reading.refused + self._chooser.refused
            kept["reading"] = reading.model_copy(update={"refused": refused})
        return window | self._result | kept | {"session": self._context.session}

    def _on_record(self, task: UnderWay) -> UnderWay:
        """A private turn's own words serve that turn only, or a later one would record them."""
        state, declared = self.state, self.services.pack.details
        if state["request"] != "private" or state["off_the_record"] or not state["reading"]:
            return task
        given = state["reading"].details_for(task.workflow)
        words = {name for name in given if declared[name].is_free}
        return task.replace(details={k: it for k, it in task.details.items() if k not in words})

    def _report(
        self, task: Task, handling: Handling, action: Action | None, details: dict[str, Any]
    ) -> None:
        """The turn is reported by the first task that it touched."""
        result, state = self._result, self.state
        if len(self.said) == 0:
            result["workflow"] = task.workflow
            result["details"] = {name: it for name, it in details.items() if it is not None}
        result["action"] = (result.get("action") if self.said else None) or action
        lenders = task.lenders if isinstance(task, UnderWay) else []
        self.said.append(handling.replace(lenders=lenders))
        if handling.outcome:
            result["episodes"].append(
                Episode(
                    customer=state["customer"],
                    text=handling.statement or clip(state["incoming"]["text"], 300),
                    at=sent_at(state),
                    topic=task.workflow or (action and action.tool) or "other",
                    outcome=handling.outcome,
                    workflow_version=handling.version if task.workflow else None,
                    details={name: str(it) for name, it in task.details.items()},
                    grounds=tuple(handling.grounds),
                    thread=state["incoming"]["thread"],
                    message_ids=(state["message_id"],),
                )
            )

    def _hand_over(self, step: HandOver) -> Action:
        state = self.state | {"task": self.task}
        action = hand_over(state, self.services, step.hand_over, step.priority, by_the_pack=True)
        if (
            step.via
            and action.message_id == self.state["message_id"]
            and not self.services.sandboxed
        ):
            try:
                self.services.pack.tools[step.via]({"brief": action.description}, self._context)
            except Exception as error:
                log.error("The hand-over is queued, but %s failed: %s", step.via, cause(error))
        return action

    def _way_to_a_person(self) -> str:
        """It quotes an example of the workflow that hands over, since that is sure to reach it."""
        language = reply_language(self.state)
        request = min(
            self.services.pack.person.examples, key=lambda it: language_of(it) != language
        )
        return self.word(words.A_PERSON, request=request)


def _standing(task: Task) -> tuple[object, ...]:
    return waiting_for(task), task.details, task.offered if isinstance(task, Offering) else None
