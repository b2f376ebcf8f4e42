"""The support assistant."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, Literal, Self

from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessageChunk

from najimi import inputs, streaming
from najimi.desk import drafting, waiting, webhooks
from najimi.desk.takeover import Takeover
from najimi.errors import GoneError, InputError, NajimiError, StoreError
from najimi.graph.admission import Admission
from najimi.graph.build import turn_graph
from najimi.graph.judging import Judging
from najimi.graph.upkeep import Upkeep
from najimi.lessons import Lessons
from najimi.memory import Memory
from najimi.models import usage
from najimi.nodes.state import NO_TASK, State, typed
from najimi.nodes.understanding.commands import Reading
from najimi.nodes.workflow.gated import ANSWER_WITHIN
from najimi.stores.checkpoints.threads import thread_config
from najimi.stores.desk import audit, hand_overs
from najimi.stores.desk.operators import checked_name
from najimi.stores.forgetting import purge
from najimi.stores.incoming import Admitted, Decided, Incoming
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
    """What the reply's prompt held."""
    action: Action | None
    """The action or hand-over that this turn asked about, ran or made."""
    step: dict[str, Any] = field(repr=False)
    """How far the workflow got, for debugging."""
    _first_verdict: Future[Verdict] = field(repr=False)
    _latest_verdict: Callable[[], Verdict] = field(repr=False)
    details: dict[str, Any] = field(default_factory=dict)
    """Of the task that this turn moved or finished, as JSON values. A date is ISO text."""
    reading: Reading | None = field(default=None, repr=False)
    """What `understand` made of the message."""
    tokens: tuple[int, int] = field(default=(0, 0), repr=False, compare=False)
    """In and out, for this turn's reading and reply. The judge's come later, and are not here."""
    said: str = field(default="", repr=False)
    """The customer's message as the assistant saw it, with its secrets masked."""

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
        services = self.services = memory.services
        self._store = services.store
        self.lessons = Lessons(services)
        self.model_name = services.chat.name
        self.pack_name = services.pack.name
        self._webhooks = webhooks.courier_for(services.settings, self._store.ledger)
        services.chat.load()
        # The run stops at the reply, and the judge's nodes carry on in the background.
        builder = turn_graph(lambda _: services, lambda _, arrival: arrival, in_studio=False)
        self.graph = builder.compile(self._store.checkpoints)
        self.judging = Judging(services)
        self.judging.start()
        self.takeover = Takeover(services, self.judging.submit)
        with suppress(NajimiError):  # Upkeep tries again, and logs the cause.
            self._finish_what_was_agreed()
        self._upkeep = Upkeep(
            services, self._finish_what_was_agreed, partial(waiting.look_after, services)
        )
        self._upkeep.start()
        if self._webhooks:
            self._webhooks.start()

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
        workflow: str | None = None,
        details: Mapping[str, Any] | None = None,
    ) -> Turn:
        """Answer one message. `on_text` is given the reply as it is written.

        A message delivered again, with the same `message_id` or the same text, thread and `at`,
        gets its first reply and changes nothing. With `off_the_record`, nothing more that is said
        in the thread is stored. `workflow` and `details` are what a button or a form gave.
        In a thread that an operator has taken over, the message is recorded and the reply is "".
        """
        admission = Admission(self.services, user)
        files = [it if isinstance(it, Attachment) else Attachment.read(it) for it in attachments]
        incoming = Incoming.to_answer(
            text,
            thread,
            at,
            message_id,
            off_the_record=off_the_record,
            attachments=files,
            workflow=workflow,
            details={} if details is None else details,
        )
        with admission.lock():
            so_far = self._store.checkpoints.read(user, thread)
            admit = partial(admission.admit_to_thread, incoming, so_far)
            turn = self._run(user, thread, admit, on_text)
            if not so_far:
                purge.drop_if_erased(self._store, user, thread)
            return turn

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
        return hand_overs.for_an_operator(self._store.ledger)

    def decide(self, action_id: str, approve: bool) -> Turn | None:
        """Approve or reject an action, and return the turn that tells the customer.

        A hand-over, or an action that was cut short, is only closed.
        """
        queue = actions.with_status(self._store.ledger, *actions.FOR_AN_OPERATOR)
        action = next((it for it in queue if it.id == action_id), None)
        status: Literal["approved", "rejected", "closed"] = "closed"
        if action and action.status == "needs_approval":
            status = "approved" if approve else "rejected"
            if action.pack != self.pack_name:
                raise InputError(f"That action belongs to the pack {action.pack}. Open that one.")
        nothing = GoneError(f"Nothing with the id {action_id!r} waits for an operator.")
        if action is None:
            raise nothing
        with self._store.customer_lock(action.customer):
            with self._store.ledger.edit(action.customer, create=False) as edit:
                if actions.move_in(edit, action, status) is None:
                    raise nothing
                tool = {"tool": action.tool} if action.tool else {}
                audit.record(edit.connection, status, action.customer, id=action.id, **tool)
            return None if status == "closed" else self._carry_out(action)

    def take_over(self, user: str, thread: str, operator: str, *, force: bool = False) -> None:
        """The assistant falls silent in the thread, and memory goes on.

        If another operator has it, this raises `HeldError`, unless it is taken by `force`.
        """
        self.takeover.take(*_ids(user, thread), checked_name(operator), force=force)

    def reply(
        self,
        user: str,
        thread: str,
        text: str,
        operator: str,
        private: bool = False,
        *,
        at: datetime | str | None = None,
        message_id: str | None = None,
    ) -> str:
        """Write to the customer, which takes the thread over, or leave a `private` note.

        Returns the message's id. The same `message_id` again changes nothing.
        """
        name = checked_name(operator)
        said = Incoming.from_an_operator(text, thread, at, message_id, name, private=private)
        return self.takeover.write(inputs.identifier(user), said)

    def hand_back(self, user: str, thread: str, operator: str | None = None) -> None:
        """The assistant answers again, and the thread's hand-over is closed.

        With `operator`, this raises `HeldError` if somebody else has the thread.
        """
        self.takeover.hand_back(*_ids(user, thread), operator and checked_name(operator))

    def draft(self, user: str, thread: str) -> str:
        """A reply from memory, for an operator to edit. It is never sent or stored."""
        return drafting.draft(self.services, *_ids(user, thread))

    def close(self) -> None:
        """Let the judge finish. Whatever it cannot is taken up on the next open."""
        if self._webhooks:
            self._webhooks.close()
        self.judging.close()
        self._upkeep.close()
        self.memory.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _carry_out(self, action: Action) -> Turn:
        """The first turn runs the action, if it may run, and any others only tell of it."""
        admission = Admission(self.services, action.customer)
        told = [
            self._run(action.customer, thread, partial(admission.decided, action, thread, new_id()))
            for thread in (action.thread, *action.also_in)
        ]
        return told[0]

    def _finish_what_was_agreed(self) -> None:
        """An action stays `approved` only if its process died before it began to run."""
        ledger = self._store.ledger
        for seen in actions.with_status(ledger, "approved"):
            with self._store.customer_lock(seen.customer):
                with ledger.read(seen.customer) as reader:
                    still = actions.find(reader, id=seen.id, status="approved")
                for action in still:
                    if action.pack == self.pack_name and now() - action.at <= ANSWER_WITHIN:
                        self._carry_out(action)
                    else:
                        actions.send_back(ledger, action)

    def _run(
        self,
        user: str,
        thread: str,
        admit: Callable[[], Admitted | Decided],
        on_text: Callable[[str], object] | None = None,
    ) -> Turn:
        with usage.metered() as meter, self.services.tracing.span("turn") as annotate:
            arrival = admit()
            state = self._through_the_graph(user, thread, arrival, on_text)
            annotate("gen_ai.usage.input_tokens", meter.tokens[0])
            annotate("gen_ai.usage.output_tokens", meter.tokens[1])
        said = arrival.message.text if isinstance(arrival, Admitted) else ""
        return replace(self._turn(user, state), tokens=meter.tokens, said=said)

    def _through_the_graph(
        self,
        user: str,
        thread: str,
        arrival: Admitted | Decided,
        on_text: Callable[[str], object] | None,
    ) -> State:
        events: Any = self.graph.stream(
            {"messages": []},
            # The recall nodes need the processor, not each other, and more threads only contend.
            thread_config(user, thread) | {"max_concurrency": 2},
            context=arrival,
            stream_mode=["values", "messages"],
            durability="exit",
        )
        for mode, event in events:
            if mode == "values":
                values = event
            elif on_text and isinstance(event[0], AIMessageChunk):
                on_text(event[0].text)
        state = typed(values)
        if on_text and state["repeated"] and state["reply"]:
            on_text(state["reply"])
        return state

    def _turn(self, user: str, state: State) -> Turn:
        def latest() -> Verdict:
            with self._store.ledger.read(user) as reader:
                job = verdicts.find(reader, key)
            return job.verdict if job else verdicts.purged(key)

        key, task = state["message_id"], state.get("task") or NO_TASK
        step = {**(state["handling"] or {}), "waiting_for": task["waiting_for"]}
        seen = (state["reply"], state["workflow"], state["shown"], state["action"])
        return Turn(
            key,
            *seen,
            step,
            self.judging.submit(user, key),
            latest,
            state["details"],
            state["reading"],
        )


def _ids(user: object, thread: object) -> tuple[str, str]:
    return inputs.identifier(user), inputs.identifier(thread, "thread")
