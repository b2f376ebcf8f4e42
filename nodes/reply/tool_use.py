"""The tools that a model calls by itself, outside any workflow. Actions still meet their gates."""

import logging
from dataclasses import dataclass, field
from typing import Any

from langchain_core.messages import AIMessage, AnyMessage
from pydantic import BaseModel, Field, ValidationError

from najimi.errors import cause
from najimi.nodes import Services
from najimi.nodes.recall.preferences import reply_language
from najimi.nodes.state import State, is_private
from najimi.nodes.workflow import gated, tasks
from najimi.nodes.workflow.hand_over import hand_over
from najimi.nodes.workflow.tool_messages import as_result
from najimi.nodes.workflow.work import Work
from najimi.packs import engine
from najimi.packs.pack import HAND_OVER
from najimi.packs.tools import Refusal
from najimi.packs.values import from_a_tool
from najimi.packs.workflow import HandOver
from najimi.stores.records import new_id

log = logging.getLogger(__name__)

MOST_ROUNDS = 10
MOST_CALLS_A_ROUND = 10


class _HandOver(BaseModel, title=HAND_OVER):
    """Pass the conversation to a person, if no other tool can handle the request."""

    reason: str = Field(description="One sentence for the person who takes over.")


@dataclass
class ToolUse:
    state: State
    services: Services
    messages: list[AnyMessage] = field(default_factory=list)
    update: State = field(default_factory=lambda: State())
    statement: str | None = None
    """Words from code that end the turn: a gate's question, or a hand-over."""

    def __post_init__(self) -> None:
        self._context = gated.tool_context(self.state, self.services)

    @property
    def schemas(self) -> list[type[BaseModel]]:
        pack = self.services.pack
        offered = () if self.state["handling"] else pack.offer
        return [_HandOver if name == HAND_OVER else pack.tools[name].schema for name in offered]

    def answer(self, asking: AIMessage) -> None:
        fields = asking.model_dump(include={"content", "additional_kwargs", "response_metadata"})
        calls = [{**call, "id": call["id"] or new_id()} for call in asking.tool_calls]
        self.messages.append(AIMessage(**fields, tool_calls=calls, id=new_id()))
        for number, call in enumerate(asking.tool_calls):
            too_many = self.statement or number >= MOST_CALLS_A_ROUND
            result = "Not run." if too_many else self._try(call["name"], call["args"])
            self.messages.append(as_result(str(calls[number]["id"]), call["name"], result))
        self.update["session"] = self._context.session

    def _try(self, name: str, arguments: dict[str, Any]) -> object:
        if name not in self.services.pack.offer:
            return {"error": "There is no such tool."}
        try:
            return self._hand_over(arguments) if name == HAND_OVER else self._call(name, arguments)
        except ValidationError as error:
            return {"error": [f"{it['loc']}: {it['msg']}" for it in error.errors()]}
        except Refusal as refusal:
            return {"refused": refusal.words[reply_language(self.state)]}
        except Exception as error:
            log.error("The tool %s failed: %s", name, cause(error))
            return {"error": "The tool failed."}

    def _call(self, name: str, given: dict[str, Any]) -> object:
        pack = self.services.pack
        arguments = from_a_tool(pack.tools[name].schema.model_validate(given))
        if name not in pack.actions:
            return pack.tools[name](arguments, self._context)
        proposed = engine.propose(pack, name, arguments, self._context, reply_language(self.state))
        task = tasks.one_call(name, arguments)
        self.statement = gated.OFF_THE_RECORD[reply_language(self.state)]
        if not is_private(self.state):
            work = Work(self.state, self.services)
            work.carry_on(gated.ask(self.state, self.services, proposed, task))
            self.statement = work.said[0].statement
            self.update |= {
                "task": work.task,
                "parked": work.parked,
                "action": work.action_of(work.task),
            }
        return "Not run yet: the customer is being asked to confirm."

    def _hand_over(self, given: dict[str, Any]) -> object:
        if is_private(self.state):
            raise Refusal(**gated.OFF_THE_RECORD)
        action = hand_over(self.state, self.services, _HandOver(**given).reason)
        self.statement = HandOver(hand_over="-").say.render({}, reply_language(self.state))
        self.update["action"] = action
        return "Handed over."
