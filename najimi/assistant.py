"""The support assistant."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, Literal, Self

from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel

from najimi import inputs, streaming
from najimi.concurrency import finish, start
from najimi.desk import drafting, waiting, webhooks
from najimi.desk.takeover import Takeover
from najimi.errors import GoneError, InputError, NajimiError
from najimi.graph.admission import Admission
from najimi.graph.judging import Judging
from najimi.graph.upkeep import Upkeep
from najimi.lessons import Lessons
from najimi.memory import Memory
from najimi.nodes.workflow.gated import ANSWER_WITHIN
from najimi.stores.desk import audit, hand_overs
from najimi.stores.desk.operators import checked_name
from najimi.stores.incoming import Incoming
from najimi.stores.layers.attachments import Attachment
from najimi.stores.queues import actions
from najimi.stores.queues.actions import Action
from najimi.stores.records import new_id, now
from najimi.turns import Turn, Turns

__all__ = ["Assistant", "Turn"]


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
        self.judging = Judging(services)
        self.turns = Turns(services, self.judging)
        self.graph = self.turns.graph.blocking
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
        return finish(
            self.turns.answer(
                *(user, text, thread, at),
                message_id=message_id,
                on_text=on_text,
                off_the_record=off_the_record,
                attachments=attachments,
                workflow=workflow,
                details=details,
            )
        )

    async def asend(self, *args: Any, **options: Any) -> Turn:
        """`send`, holding no thread while it waits for the model."""
        if (on_text := options.pop("on_text", None)) is None:
            return await asyncio.wrap_future(start(self.turns.answer(*args, **options)))
        events = self.astream(*args, **options)
        while isinstance(it := await anext(events), str):
            await asyncio.to_thread(on_text, it)
        return it

    def stream(self, *args: Any, **options: Any) -> Iterator[str | Turn]:
        """`send`, yielding the reply's pieces and then the turn."""
        return streaming.stream(lambda on_text: self.send(*args, **options, on_text=on_text))

    def astream(self, *args: Any, **options: Any) -> AsyncIterator[str | Turn]:
        return streaming.astream(lambda it: self.turns.answer(*args, **options, on_text=it))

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
        self.turns.close()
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

        def tell(thread: str) -> Turn:
            decided = admission.decided(action, thread, new_id())
            return finish(self.turns.run(action.customer, thread, lambda _: decided))

        told = [tell(thread) for thread in (action.thread, *action.also_in)]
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


def _ids(user: object, thread: object) -> tuple[str, str]:
    return inputs.identifier(user), inputs.identifier(thread, "thread")
