"""One turn's work on a thread's tasks: running them, parking them, and what there is to say."""

import logging
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any, cast

from najimi.errors import cause
from najimi.nodes import Services
from najimi.nodes.recall.preferences import reply_language, wants_short_replies
from najimi.nodes.state import NO_TASK, Handling, State, extend_window, is_private, saying, sent_at
from najimi.nodes.workflow import gated, tasks, words
from najimi.nodes.workflow.hand_over import hand_over
from najimi.nodes.workflow.tool_messages import as_messages
from najimi.packs import engine
from najimi.packs.collecting import Heard
from najimi.packs.engine import Progress
from najimi.packs.tools import ToolCall
from najimi.packs.wording import Wording
from najimi.packs.workflow import HandOver, Workflow
from najimi.stores.layers.short_term import Task, is_unfinished
from najimi.stores.layers.slots import find_slot
from najimi.stores.queues import actions
from najimi.stores.queues.actions import Action, Status
from najimi.stores.records import Episode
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

    def __post_init__(self) -> None:
        self.task: Task = self.state.get("task") or NO_TASK
        self.parked = list(self.state.get("parked", []))
        self._context = gated.tool_context(self.state, self.services)
        self._calls: list[ToolCall] = []
        self._result = State(workflow=None, episodes=[])

    def word(self, wording: Wording, **values: object) -> str:
        return wording.render(values, reply_language(self.state))

    def take_up(self, task: Task) -> None:
        """Put a task in hand, and park an unfinished one of another workflow."""
        others = (it for it in (self.task, *self.parked) if is_unfinished(it))
        self.parked = [it for it in others if it["workflow"] not in (None, task["workflow"])]
        self.task = task

    def run(self, task: Task, heard: Heard | None = None, passed: Action | None = None) -> None:
        """Take a task as far as it goes. `passed` is its action, once that has passed the gate."""
        pack, state = self.services.pack, self.state
        workflow = pack.as_it_was(task.get("definition"), task.get("scope", ()))
        action = passed or self.withdraw(task, "dropped", only_if="asked")
        if workflow is None or (action and action.tool not in pack.actions):
            self._lapse(task, passed)
            return
        held = {it.slot: it.value for it in state["recalled"] if it.slot and not it.valid_to}
        usual = {find_slot(slot).name: value for slot, value in held.items()}
        profile = {slot: value for slot, value in (usual | held).items() if value}
        progress = engine.run(
            pack,
            workflow,
            heard=replace(
                heard or Heard(), profile=profile, wants_it_short=wants_short_replies(state)
            ),
            position=tasks.position_of(task),
            language=reply_language(state),
            context=self._context,
            perform=partial(gated.perform, self.services, self._context, passed),
        )
        self._calls += progress.calls
        # An action that is still `approved` was not reached, or is no longer the very same.
        ledger, broke = self.services.store.ledger, progress.outcome == engine.TOOL_FAILED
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
        before: Task,
        workflow: Workflow,
        progress: Progress,
        passed: Action | None,
        unrun: Action | None,
    ) -> None:
        position, statement = progress.position, progress.statement
        task = cast(
            Task, {name: it for name, it in asdict(position).items() if it not in (None, ())}
        )
        task |= {"workflow": before["workflow"], "waiting_for": position.waiting_for}
        task |= {"definition": workflow.definition, "at": sent_at(self.state).isoformat()}
        task["sources"] = before.get("sources", [])
        action = passed and gated.waiting_action(self.state, self.services, passed.id)
        if position.waiting_for:
            # A miss leaves the question, and every detail, as the message found them.
            was = self.task if self.task["workflow"] == before["workflow"] else before
            is_a_miss = all(
                was.get(it) == task.get(it) for it in ("waiting_for", "details", "offered")
            )
            task["misses"] = before.get("misses", 0) + 1 if is_a_miss else 0
            task["question"] = statement = str(statement)
            if task["misses"] >= MISSES_BEFORE_OFFER:
                statement = f"{statement}\n\n{self._way_to_a_person()}"
        elif (progress.proposed or progress.hand_over) and is_private(self.state):
            self.end(task, None, gated.OFF_THE_RECORD[reply_language(self.state)])
            return
        elif progress.proposed:
            action = gated.ask(self.state, self.services, progress.proposed, task, unrun)
            task["action"], statement = action.id, gated.words_for(action, self.state)
            statement = f"{self.word(words.HAS_CHANGED)} {statement}" if unrun else statement
        elif progress.hand_over:
            action = self._hand_over(progress.hand_over)
        is_a_list = (
            bool(position.options) or position.offered is not None or task.get("misses", 0) > 1
        )
        is_asked_again = "action" in self.task and self.task["details"] == task["details"]
        handling = Handling(
            instructions=list(progress.instructions),
            statement=" ".join(filter(None, [*progress.done, statement])) or None,
            outcome=progress.outcome or (None if is_asked_again else progress.meanwhile),
            grounds=list(progress.grounds),
            version=workflow.version,
            # What was done, or is about to be, is said by code alone.
            verbatim=bool(action or is_a_list),
        )
        held = {name: it for name, it in position.details.items() if name in workflow.collects}
        self._report(task, handling, action, held | dict(progress.values))
        self.take_up(tasks.finished(task, self.services.pack) if progress.outcome else task)
        if progress.hand_over:  # A task that the customer was stuck in is now the colleague's.
            self.parked = [it for it in self.parked if not it.get("misses")]
        self.has_ended_a_task = bool(progress.outcome) and not progress.hand_over

    def carry_on(self, action: Action) -> None:
        """Act on where an action now stands, and say so."""
        task = cast(Task, action.case or NO_TASK)
        if action.status == "approved":
            self.run(task, passed=action)
        elif action.status in ("asked", "needs_approval"):
            self._report(task, saying(gated.words_for(action, self.state)), action, task["details"])
            self.take_up(task | {"action": action.id, "at": sent_at(self.state).isoformat()})
        else:
            self.end(task, action)

    def end(self, task: Task, action: Action | None, statement: str | None = None) -> None:
        """End a task that did not reach its last step."""
        has_acted = task.get("next_step") and (action is None or action.status == "declined")
        statement = statement or (self.word(words.NO_MORE) if has_acted else None)
        usual = gated.WORDS["declined"][reply_language(self.state)]
        statement = statement or (gated.words_for(action, self.state) if action else usual)
        is_elsewhere = action is not None and action.thread != self.state["incoming"]["thread"]
        handling = saying(statement, action.status if action and not is_elsewhere else None)
        handling["version"] = task.get("definition", {}).get("version")
        self._report(task, handling, action, task["details"])
        self.take_up(tasks.finished(task, self.services.pack))
        self.has_ended_a_task = True

    def move(self, action: Action, status: Status, note: str | None = None) -> Action | None:
        moved = actions.move(self.services.store.ledger, action, status, note)
        return moved or gated.waiting_action(self.state, self.services, action.id)

    def withdraw(self, task: Task, status: Status, only_if: Status | None = None) -> Action | None:
        """Take a task's action away from its gate, unless it has passed."""
        action = self.action_of(task)
        waits = action and action.status in ((only_if,) if only_if else ("asked", "needs_approval"))
        return self.move(action, status) if action and waits else action

    def keep_quiet(self) -> None:
        """Leave the reply to the model, as if no task had been touched."""
        self.said, self._calls, self._result = [], [], State(workflow=None, episodes=[])

    def action_of(self, task: Task) -> Action | None:
        return (
            gated.waiting_action(self.state, self.services, task["action"])
            if "action" in task
            else None
        )

    def update(self) -> State:
        window = extend_window(self.state, as_messages(self._calls), self.services.settings.window)
        kept = State(
            task=None if self.task is NO_TASK else self.task, parked=self.parked[:MOST_PARKED]
        )
        return window | self._result | kept | {"session": self._context.session}

    def _report(
        self, task: Task, handling: Handling, action: Action | None, details: dict[str, Any]
    ) -> None:
        """The turn is reported by the first task that it touched."""
        result, state = self._result, self.state
        if len(self.said) == 0:
            result["workflow"] = task["workflow"]
            result["details"] = {name: it for name, it in details.items() if it is not None}
        result["action"] = (result.get("action") if self.said else None) or action
        self.said.append(handling)
        if handling["outcome"]:
            result["episodes"].append(
                Episode(
                    customer=state["customer"],
                    text=handling["statement"] or clip(state["incoming"]["text"], 300),
                    at=sent_at(state),
                    topic=task["workflow"] or (action and action.tool) or "other",
                    outcome=handling["outcome"],
                    workflow_version=handling.get("version") if task["workflow"] else None,
                    details={name: str(it) for name, it in task["details"].items()},
                    grounds=tuple(handling["grounds"]),
                    thread=state["incoming"]["thread"],
                    message_ids=(state["message_id"],),
                )
            )

    def _hand_over(self, step: HandOver) -> Action:
        action = hand_over(self.state | {"task": self.task}, self.services, step.hand_over)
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
