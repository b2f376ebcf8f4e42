"""The support assistant."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Self, cast

from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessageChunk, HumanMessage
from langgraph.types import Command

from najimi import inputs, streaming
from najimi.delivery import Delivery
from najimi.errors import InputError, StoreError
from najimi.graph.build import turn_graph
from najimi.graph.judging import Judging
from najimi.graph.upkeep import Upkeep
from najimi.lessons import Lessons
from najimi.memory import Memory
from najimi.nodes.state import NO_TASK, Context, State, recalled
from najimi.nodes.understanding.describing import as_block
from najimi.stores.checkpoints.checkpointer import AT_THE_GATE, thread_config
from najimi.stores.layers.attachments import Attachment
from najimi.stores.queues import actions, verdicts
from najimi.stores.queues.actions import Action
from najimi.stores.records import Hit, Verdict, new_id, now


@dataclass(frozen=True)
class Turn:
    id: str
    """The id of the customer's message, as it appears in `source_ids`."""
    reply: str
    workflow: str | None
    recalled: list[Hit]
    action: Action | None
    """The action or hand-over that this turn asked about, ran or made."""
    _step: dict[str, Any] = field(repr=False)
    _first_verdict: Future[Verdict] = field(repr=False)
    _latest_verdict: Callable[[], Verdict] = field(repr=False)

    def verdict(self, timeout: float | None = None) -> Verdict:
        """Wait for the judge. After `failed`, ask again later to see how the retry went."""
        verdict = self._first_verdict.result(timeout)
        if verdict.outcome == "failed":
            with suppress(StoreError):
                return self._latest_verdict()
        return verdict


class Assistant:
    """Safe to share between threads. Get one with `Assistant.open`."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self._store = memory._store
        desk = self._desk = memory._desk
        self.lessons = Lessons(desk)
        self.model_name = desk.chat.name
        self.pack_name = desk.pack.name
        desk.chat.load()
        # The run stops at the reply, and the judge's nodes carry on in the background.
        self._graph = turn_graph(lambda _: desk, with_judge=False).compile(self._store.checkpoints)
        self._judging = Judging(desk)
        self._judging.start()
        self._upkeep = Upkeep(desk)
        self._upkeep.start()

    @classmethod
    def open(
        cls,
        data_dir: str | Path | None = None,
        model: BaseChatModel | str | None = None,
        embeddings: Embeddings | str | None = None,
        pack: str | Path | None = None,
        **settings: Any,
    ) -> Self:
        """Anything left as None comes from the settings; further keywords override them."""
        pack = None if pack is None else str(pack)
        with ExitStack() as on_failure:
            memory = Memory.open(data_dir, model, embeddings, pack=pack, **settings)
            on_failure.callback(memory.close)
            assistant = cls(memory)
            on_failure.pop_all()
        return assistant

    def send(
        self,
        user: str,
        text: str,
        thread: str = "default",
        at: datetime | str | None = None,
        *,
        message_id: str | None = None,
        on_text: Callable[[str], object] | None = None,
        off_the_record: bool = False,
        attachments: Sequence[Attachment | str | Path] = (),
    ) -> Turn:
        """Answer one message. `on_text` is given the reply as it is written.

        A message delivered again, with the same `message_id` or the same text, thread and `at`,
        gets its first reply and changes nothing. With `off_the_record`, nothing more that is said
        in the thread is stored.
        """
        user, thread = inputs.identifier(user), inputs.identifier(thread, "thread")
        text = inputs.text(text, "message", inputs.LONGEST_TURN)
        sent = inputs.optional_moment(at, "at")
        files = [it if isinstance(it, Attachment) else Attachment.read(it) for it in attachments]
        with self._store.customer_lock(user):
            kept = self._store.checkpoints.read(user, thread)
            # Masked here as well as in `intake`, because a graph's input may be checkpointed.
            delivery = Delivery(
                self._store.ledger, user, thread, text, sent, message_id, kept.get("messages", [])
            )
            if state := delivery.first_answer():
                if on_text:
                    on_text(state["reply"])
                return self._turn(user, delivery.id, state)
            blocks = [{"type": "text", "text": delivery.text}, *map(as_block, files)]
            message = HumanMessage(
                [*blocks] if files else delivery.text,
                id=delivery.id,
                additional_kwargs={
                    "at": (sent or now()).isoformat(),
                    "thread": thread,
                    "off_the_record": off_the_record,
                },
            )
            state = self._run(user, thread, message, AT_THE_GATE in kept, on_text)
            delivery.note(state)
            return self._turn(user, delivery.id, state)

    async def asend(self, *args: Any, **options: Any) -> Turn:
        """`send`, on a worker thread."""
        return await asyncio.to_thread(self.send, *args, **options)

    def stream(self, *args: Any, **options: Any) -> Iterator[str | Turn]:
        """`send`, yielding the reply's pieces and then the turn."""
        return streaming.stream(lambda on_text: self.send(*args, **options, on_text=on_text))

    def astream(self, *args: Any, **options: Any) -> AsyncIterator[str | Turn]:
        return streaming.astream(lambda on_text: self.send(*args, **options, on_text=on_text))

    def approvals(self) -> list[Action]:
        """What waits for an operator: actions to approve, hand-overs, and actions cut short."""
        return actions.for_an_operator(self._store.ledger)

    def decide(self, action_id: str, approve: bool) -> Turn | None:
        """Approve or reject an action, and return the turn that tells the customer.

        A hand-over, or an action that was cut short, is only closed.
        """
        action = next((it for it in self.approvals() if it.id == action_id), None)
        status: actions.Status = "closed"
        if action and action.status == "needs_approval":
            status = "approved" if approve else "rejected"
            if action.pack != self.pack_name:
                raise InputError(f"That action belongs to the pack {action.pack}. Open that one.")
        if action is None or actions.move(self._store.ledger, action, status) is None:
            raise InputError(f"Nothing with the id {action_id!r} waits for an operator.")
        if status == "closed":
            return None
        user, thread = action.customer, action.thread
        given = {"at": max(now(), action.at).isoformat(), "thread": thread, "action": action.id}
        message = HumanMessage("", id=new_id(), additional_kwargs=given)
        with self._store.customer_lock(user):
            paused = AT_THE_GATE in self._store.checkpoints.read(user, thread)
            return self._turn(user, str(message.id), self._run(user, thread, message, paused, None))

    def close(self) -> None:
        """Let the judge finish. Whatever it cannot is taken up on the next open."""
        self._judging.close()
        self._upkeep.close()
        self.memory.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(
        self,
        user: str,
        thread: str,
        message: HumanMessage,
        paused: bool,
        on_text: Callable[[str], object] | None,
    ) -> State:
        state = State()
        events: Any = self._graph.stream(
            Command(resume=message) if paused else {"messages": [message]},
            # The recall nodes need the processor, not each other, and more threads only contend.
            thread_config(user, thread) | {"max_concurrency": 2},
            context=Context(customer_id=user),
            stream_mode=["values", "messages"],
            durability="exit",
        )
        for mode, event in events:
            if mode == "values":
                state = cast(State, event)
            elif on_text and isinstance(event[0], AIMessageChunk):
                on_text(event[0].text)
        return state

    def _turn(self, user: str, message_id: str, state: State) -> Turn:
        def latest() -> Verdict:
            with self._store.ledger.read(user) as reader:
                job = verdicts.find(reader, message_id)
            return job.verdict if job else verdicts.purged(message_id)

        judged = self._judging.submit(user, message_id)
        action = Action(**done) if (done := state.get("action")) else None
        step = {
            **(state.get("handling") or {}),
            "waiting_for": (state.get("task") or NO_TASK)["waiting_for"],
        }
        reply, workflow = state["reply"], state["workflow"]
        return Turn(message_id, reply, workflow, recalled(state), action, step, judged, latest)
