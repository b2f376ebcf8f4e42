"""Puts what is said between turns into a thread's window, so that the next turn knows of it."""

from langchain_core.messages import AIMessage, AnyMessage, ChatMessage

from najimi.nodes import Services
from najimi.stores.layers import short_term
from najimi.stores.records import Message


def add(services: Services, said: Message) -> None:
    """Hold the customer's lock. A message with a speaker is an operator's."""
    checkpoints, thread = services.store.checkpoints, str(said.thread)
    values = checkpoints.read(said.customer, thread)
    marks = {"operator": said.speaker} if said.speaker else {}
    opening = ChatMessage(
        content="", role="operator", id=f"{said.source_id}:mark", additional_kwargs=marks
    )
    window: list[AnyMessage] = [
        *values.get("messages", []),
        opening,
        AIMessage(said.text, id=said.source_id),
    ]
    fallen = short_term.overflow(window, services.settings.window)
    values |= {
        "customer": said.customer,
        "messages": window[len(fallen) :],
        "summary": short_term.compact(values.get("summary", []), fallen),
        # A yes now answers this message, and not "shall I erase everything?".
        "forgetting": None,
    }
    checkpoints.write(said.customer, thread, values)
