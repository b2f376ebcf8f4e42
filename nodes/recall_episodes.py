"""Recall past tasks, and things the customer once said that never became facts."""

from najimi.nodes import Services
from najimi.nodes.recall.search import about_the_past, relevant
from najimi.nodes.state import State, in_window, recall
from najimi.stores.layers import episodes
from najimi.stores.records import Episode, Hit, Message, Record
from najimi.text.sentences import question_in

MOST_EPISODES = 2
MOST_MESSAGES = 2


def recall_episodes(state: State, services: Services) -> State:
    shown = in_window(state)

    def is_past_task(record: Record) -> bool:
        return isinstance(record, Episode) and shown.isdisjoint(record.message_ids)

    def is_past_statement(record: Record) -> bool:
        return (
            isinstance(record, Message)
            and record.role == "user"
            and record.source_id not in shown
            and question_in(record.text) != record.text
            and record.text not in state["attached"]
        )

    tasks = relevant(state, services, "episodic", MOST_EPISODES, is_past_task)
    if not tasks and about_the_past(state):
        # "What did we talk about last time?" shares no meaning with its answer.
        with services.store.ledger.read(state["customer"]) as reader:
            latest = episodes.latest(reader)
        tasks = [Hit.of(latest, 0)] if latest and is_past_task(latest) else []
    return recall(
        [*tasks, *relevant(state, services, "transcript", MOST_MESSAGES, is_past_statement)]
    )
