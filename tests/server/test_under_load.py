"""Many turns that wait for a slow model."""

import asyncio
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import timedelta

import psycopg
import pytest
from fakes import ScriptedModel, WordEmbeddings

from najimi import concurrency
from najimi.stores.queues import verdicts


class Stalled(ScriptedModel):
    """Its async calls wait until they are let through."""

    opened: object
    waiting: list

    async def _agenerate(self, messages, stop=None, run_manager=None, **kwargs):
        self.waiting.append(messages)
        await asyncio.wrap_future(self.opened)
        return self._generate(messages)


@pytest.fixture
def stalled():
    yield (model := Stalled(opened=Future(), waiting=[]))
    if not model.opened.done():
        model.opened.set_result(None)


@pytest.mark.conformance
def test_a_waiting_turn_holds_no_thread_and_no_connection(
    open_assistant, stalled, set_up, eventually
):
    assistant, before, many = open_assistant(model=stalled), threading.active_count(), 50
    turns = [concurrency.start(assistant.asend(f"u{n}", "My name is Bo.")) for n in range(many)]
    eventually(lambda: len(stalled.waiting) == many)
    assert threading.active_count() - before <= concurrency.THREADS + concurrency.MOST_IDLE < many
    if set_up:
        with psycopg.connect(set_up.environment()["NAJIMI_DATABASE_URL"]) as database:
            counted = "SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend'"
            assert database.execute(counted).fetchone()[0] <= concurrency.THREADS + 5
    stalled.opened.set_result(None)
    assert {it.result().verdict().outcome for it in turns} == {"stored"}


@pytest.mark.parametrize("slow", ["embed_query", "embed_documents"])
def test_a_slow_embedder_holds_up_no_turn_that_can_do_without_it(
    open_assistant, monkeypatch, eventually, slow
):
    def stall(given):
        waiting.append(given)
        go_on.wait(60)
        return getattr(WordEmbeddings(), slow)(given)

    def all_wait():  # Those who write a fact wait for one round of the index.
        return len(waiting) == many or all(assistant.memory.facts(f"u{n}") for n in range(many))

    assistant = open_assistant(embeddings=(embeddings := WordEmbeddings()))
    assistant.send("first", "My name is Al.").verdict()
    many, waiting, go_on = concurrency.THREADS + 2, [], threading.Event()
    monkeypatch.setattr(embeddings, slow, stall)
    turns = [concurrency.start(assistant.asend(f"u{n}", f"My pet is Bo{n}.")) for n in range(many)]
    try:
        eventually(all_wait, seconds=20)
        assert concurrency.start(assistant.asend("blank", "")).result(20).reply
    finally:
        go_on.set()
    assert {it.result().verdict().outcome for it in turns} == {"stored"}


def test_past_its_capacity_the_server_says_when_to_come_back(serving, stalled, eventually):
    assistant, api = serving(model=stalled, turns_at_once=2)

    def send(user):
        return api.post("/v1/chat", json={"user": user, "text": "Hello"})

    with ThreadPoolExecutor() as pool:
        taken = [pool.submit(send, user) for user in "ab"]
        eventually(lambda: len(stalled.waiting) == 2)
        refused = send("c")
        stalled.opened.set_result(None)
    assert (refused.status_code, int(refused.headers["retry-after"]) > 0) == (503, True)
    assert assistant.memory.customers() == ["a", "b"]
    assert [it.result().status_code for it in taken] == [200, 200] == [send("c").status_code] * 2


def test_a_turn_is_finished_though_its_caller_is_cancelled(open_assistant, stalled, eventually):
    assistant = open_assistant(model=stalled)

    async def give_up():
        sending = asyncio.create_task(assistant.asend("u", "Hello"))
        await asyncio.to_thread(eventually, lambda: stalled.waiting)
        sending.cancel()

    asyncio.run(give_up())
    stalled.opened.set_result(None)
    assistant.send("u", "Again")
    assert [it.text for it in assistant.memory.transcript("u")][::2] == ["Hello", "Again"]


@pytest.mark.conformance
def test_a_dead_workers_messages_are_judged_in_order(set_up, open_assistant, model, monkeypatch):
    if not set_up:
        pytest.skip("this is for several workers")
    dead, alive = open_assistant(), open_assistant()
    monkeypatch.setattr(dead.judging, "submit", lambda *_: Future())
    dead.send("u", "My name is Bo.")
    dead.send("other", "My name is Al.")
    alive.send("u", "My city is Kobe.").verdict()
    ours = [it["new_message"] for it in model.cases if "Al" not in it["new_message"]]
    assert ours == ["My name is Bo.", "My city is Kobe."]
    with alive.services.store.ledger.read("other") as reader:
        job = verdicts.find(reader, alive.memory.transcript("other")[0].source_id)
    assert not job.due_at or job.due_at - job.message.learned_at < timedelta(minutes=1)
