"""Recall cases, past tasks, and things the customer once said that never became facts."""

from najimi.nodes import Services
from najimi.nodes.recall.cases import with_those_in_hand
from najimi.nodes.recall.search import about_the_past, corpus_of, relevant
from najimi.nodes.state import State, in_window, recall, sent_at
from najimi.stores.case_records import Case
from najimi.stores.layers import episodes
from najimi.stores.records import Episode, Hit, Message, Record
from najimi.stores.search.ranking import RELEVANT
from najimi.text.sentences import question_in

MOST_CASES = 3
MOST_EPISODES = 2
MOST_MESSAGES = 2


def recall_episodes(state: State, services: Services) -> State:
    shown = in_window(state)

    task_of: dict[str, object] = {}

    def is_past_task(record: Record) -> bool:
        if not isinstance(record, Episode):
            return False
        task_of[record.id] = (record.topic, frozenset(record.details.items()) or record.text)
        return shown.isdisjoint(record.message_ids)

    def is_past_statement(record: Record) -> bool:
        return (
            isinstance(record, Message)
            and (record.role == "user" or record.thread == state["incoming"]["thread"])
            and record.source_id not in shown
            and question_in(record.text) != record.text
            and record.text not in state["attached"]
        )

    at, found = sent_at(state), relevant(state, services, "episodic", MOST_CASES, _is_case)
    tasks = relevant(state, services, "episodic", 2 * MOST_EPISODES, is_past_task)
    with corpus_of(state, services) as corpus:
        every_case = list(corpus.cases.values())
    if not (tasks or found) and about_the_past(state):
        # "What did we talk about last time?" shares no meaning with its answer.
        with services.store.ledger.read(state["customer"]) as reader:
            latest = episodes.latest(reader)
        tasks = [Hit.of(latest, 0)] if latest and is_past_task(latest) else []
        found = [Hit.of(it, RELEVANT) for it in sorted(every_case, key=lambda it: it.at)[-1:]]
    shown.update(key for hit in (*found, *tasks) for key in hit.source_ids)
    said = relevant(state, services, "transcript", MOST_MESSAGES, is_past_statement)
    cases = with_those_in_hand(found, every_case, at)
    # A task that was asked about twice has two episodes, and the later one says how it stands.
    latest_of = {task_of[it.id]: it for it in sorted(tasks, key=lambda it: it.at or at)}
    tasks = list({task_of[it.id]: latest_of[task_of[it.id]] for it in tasks}.values())
    return recall([*tasks[:MOST_EPISODES], *said]) | {"cases": cases}


def _is_case(record: Record) -> bool:
    return isinstance(record, Case)
