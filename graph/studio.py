"""The graph as `langgraph dev` loads it. The server brings its own checkpointer."""

import asyncio
import base64
import binascii
import logging
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from functools import cache
from typing import Any

from langchain_core.messages import AnyMessage
from langgraph.config import get_config
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime, get_runtime

from najimi.concurrency import in_thread, run_blocking
from najimi.errors import InputError
from najimi.graph.admission import Admission
from najimi.graph.build import Node, run_node, turn_graph
from najimi.graph.judging import Judging
from najimi.graph.upkeep import Upkeep
from najimi.models.chat import Chat
from najimi.models.choice import notice
from najimi.models.embedder import Embedder
from najimi.nodes import Services
from najimi.nodes.intake import intake
from najimi.nodes.state import Context, State, plain, typed
from najimi.settings import Settings
from najimi.stores.forgetting.purge import recovered
from najimi.stores.incoming import Admitted, Decided, Incoming
from najimi.stores.layers.attachments import Attachment
from najimi.stores.queues import actions
from najimi.stores.store import Store

log = logging.getLogger(__name__)

_opening = threading.RLock()


def _bind(node: Node) -> Callable[..., dict[str, Any]]:
    """A plain function, which the server runs on a thread: it forbids blocking its own loop.

    The node itself runs on Najimi's loop, which the models' async clients belong to.
    """

    def run(state: State, runtime: Runtime[Context]) -> dict[str, Any]:
        return plain(run_blocking(run_node(node, typed(state), _services_for(runtime.context))))

    return run


async def _intake(state: State, services: Services) -> State:
    arrival = await in_thread(_arrival, state, get_runtime(Context).context)
    return await intake(state, services, arrival, in_studio=True)


def _services_for(context: Context) -> Services:
    with _opening:
        return _services(context.model.strip() or None, context.pack.strip() or None)


@cache
def _services(model: str | None, pack: str | None) -> Services:
    services = Services(store := _store(), Chat(model, store.settings), pack)
    log.info("%s Pack: %s.", notice(services.chat.name), services.pack.name)
    services.chat.load()
    return services


@cache
def _store() -> Store:
    settings = Settings.load()
    store = recovered(Store(settings, Embedder(None, settings)))
    # Verdicts that fail in a run are retried here, with the model from the settings.
    services = Services(store, Chat(None, settings))
    Judging(services).start()
    Upkeep(services).start()
    return store


def _arrival(state: State, context: Context | None) -> Admitted | Decided:
    if context is None or not context.customer_id.strip():
        raise InputError(
            "Fill in `customer_id` in the run's context (in Studio, under Manage Assistants)."
            " The sample orders belong to u_001."
        )
    if state.get("customer", context.customer_id) != context.customer_id:
        raise InputError("This thread belongs to another customer. Start a new thread.")
    admission = Admission(_services_for(context), context.customer_id)
    # `intake` marks what it has taken. A message sent again is in its first place, not the last.
    waiting = (it for it in reversed(state["messages"]) if "private" not in it.additional_kwargs)
    new = next((it for it in waiting if it.type in ("human", "chat")), None)
    if new is None:
        raise InputError("Send the customer's message as the last of `messages`.")
    given = new.additional_kwargs
    with admission.services.store.ledger.read(admission.customer) as reader:
        for action in actions.find(reader, id=str(given.get("action"))):
            return admission.decided(action, action.thread, str(new.id))
    thread = str(given.get("thread") or get_config()["configurable"].get("thread_id", "default"))
    incoming = Incoming.to_answer(
        *(new.text, thread, given.get("at"), new.id),
        off_the_record=bool(given.get("off_the_record")),
        attachments=_attachments(new),
        workflow=given.get("workflow"),
        details=given.get("details") or {},
    )
    is_last = new is state["messages"][-1]
    return admission.admit_to_thread(
        incoming, state | {"messages": state["messages"][:-1]} if is_last else state
    )


def _attachments(message: AnyMessage) -> list[Attachment]:
    blocks: list[Any] = [block for block in message.content_blocks if block["type"] != "text"]
    try:
        return [Attachment(base64.b64decode(it["base64"]), it["mime_type"]) for it in blocks]
    except (KeyError, TypeError, binascii.Error):
        raise InputError("An attachment must come as base64, with its mime_type.") from None


class _OneTurnAtATime(CompiledStateGraph[State, Context, Any, State]):
    """Holds the customer's lock for a whole run, as `Assistant.send` does."""

    def stream(self, *args: Any, **options: Any) -> Iterator[Any]:
        with _opened_store().customer_lock(_customer_in(options)):
            yield from super().stream(*args, **options)

    async def astream(self, *args: Any, **options: Any) -> AsyncIterator[Any]:
        store = await asyncio.to_thread(_opened_store)
        async with store.customer_alock(_customer_in(options)):
            async for event in super().astream(*args, **options):
                yield event


def _opened_store() -> Store:
    with _opening:
        return _store()


def _customer_in(options: dict[str, Any]) -> str:
    return Context.model_validate(options.get("context") or {}).customer_id


graph = _OneTurnAtATime(
    **vars(turn_graph(_bind, _intake, in_studio=True).compile(name="najimi").copy())
)
