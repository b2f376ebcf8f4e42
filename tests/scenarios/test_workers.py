"""Two workers on one store."""

import json
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from datetime import timedelta

import pytest
from fakes import WordEmbeddings, judge_my_x_is_y
from psycopg.pq import PGconn, Ping

from najimi import Assistant, StoreError
from najimi.stores.db import tables
from najimi.stores.queues import verdicts

pytestmark = pytest.mark.conformance


def only_on_servers(set_up):
    if set_up is None:
        pytest.skip("this is for PostgreSQL and a Chroma server")


def test_no_cache_serves_a_replaced_or_erased_fact(open_memory):
    one, other = open_memory(), open_memory()
    for city in ("Sendai", "Kobe"):
        one.add("u", city, slot="address")
        assert [hit.text for hit in other.search("u", "address")] == [city]
    one.erase("u")
    assert other.search("u", "address") == []


def test_a_verdict_that_two_workers_take_has_one_effect(open_assistant, model):
    model.verdicts.append(RuntimeError("down"))
    model.judge = lambda case: time.sleep(0.3) or judge_my_x_is_y(case)
    workers = [open_assistant(judge_retry_delay=999) for _ in range(2)]
    (turn := workers[0].send("u", "My name is Bo.")).verdict()
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda worker: worker.judging.judge("u", turn.id), workers * 2))
    assert [len(fact.sources) for fact in workers[1].memory.facts("u")] == [1]
    assert len(model.cases) == 2  # The failure, and one call after it.


def test_a_due_verdict_is_claimed_by_one_worker(open_assistant, open_memory, model):
    model.judge = RuntimeError("down")
    with open_assistant(judge_retry_delay=999) as assistant:
        turns = [assistant.send(user, "My name is Bo.") for user in "ab"]
        assert {turn.verdict().outcome for turn in turns} == {"failed"}
    jobs = [(user, turn.id) for user, turn in zip("ab", turns, strict=True)]
    one, other = (open_memory()._store.ledger for _ in range(2))
    assert verdicts.claim(one, jobs) == []
    verdicts.release(one, jobs[1:])
    assert (verdicts.claim(other, jobs), verdicts.claim(one, jobs)) == (jobs[1:], [])
    verdicts.release(one, jobs)
    verdicts.renew(one, jobs[1:])
    assert verdicts.claim(other, jobs) == jobs[:1]


def test_a_job_that_is_claimed_during_shutdown_is_still_judged(
    open_assistant, open_memory, model, monkeypatch
):
    model.verdicts.append(RuntimeError("down"))
    assistant, claimed, claim = (
        open_assistant(judge_retry_delay=0.05),
        threading.Event(),
        verdicts.claim,
    )

    def slow_claim(ledger, jobs):
        if won := claim(ledger, jobs):
            claimed.set()
            assistant.judging._closing.wait(60)
            time.sleep(0.2)
        return won

    monkeypatch.setattr(verdicts, "claim", slow_claim)
    assistant.send("u", "My name is Bo.")
    assert claimed.wait(60)
    assistant.close()
    assert open_memory().profile("u")["name"].value == "Bo"


def test_a_worker_keeps_the_lease_on_its_backlog(open_assistant, model, monkeypatch, eventually):
    monkeypatch.setattr(verdicts, "LEASE", timedelta(seconds=2))
    go_on = threading.Event()
    model.judge = lambda case: go_on.wait(60) and judge_my_x_is_y(case)
    assistant = open_assistant()
    turn = [assistant.send("u", f"My pet is {name}.") for name in ("Bo", "Al")][-1]

    def due_at():
        with assistant.services.store.ledger.read("u") as reader:
            return reader.rows(tables.verdicts, message_id=turn.id)[0]["due_at"]

    first = due_at()
    eventually(lambda: due_at() > first)
    go_on.set()
    assert (turn.verdict().outcome, len(model.cases), due_at()) == ("stored", 2, None)


def test_writers_that_wait_for_the_index_share_a_round(memory, monkeypatch, eventually):
    memory.add("u", "keeps bees")
    index, rounds = memory.services.store.index, []
    drain = index._drain
    monkeypatch.setattr(index, "_drain", lambda it: rounds.append(1) or drain(it))
    ticks, asked = index._ticks, []
    monkeypatch.setattr(index, "_ticks", (asked.append(1) or next(ticks) for _ in range(99)))
    with ThreadPoolExecutor(4) as pool, index._syncing:
        for number in range(4):
            pool.submit(memory.add, f"u{number}", f"has locker {number}")
            eventually(lambda number=number: len(asked) > number)
    assert (len(rounds), index.disagreements()) == (1, 0)


def test_one_customers_turns_do_not_overlap_across_workers(open_assistant):
    workers = [open_assistant(window=40) for _ in range(2)]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda number: workers[number % 2].send("u", f"Note {number}"), range(10)))
    (thread,) = workers[0].memory.snapshot("u").short_term
    assert [line.role for line in thread.messages] == ["user", "assistant"] * 10


def test_with_chroma_down_replies_go_on_and_the_index_catches_up(
    set_up, assistant, model, eventually
):
    only_on_servers(set_up)
    set_up.chroma.stop()
    try:
        assistant.memory.add("u", "keeps bees")
        assistant.send("u", "Any courses on bees?")
        assert "keeps bees" in model.last_prompt
        (hit,) = assistant.memory.search("u", "keeps")
        assert "vectors" in assistant.memory.purge("u", hit.id).remaining[0]
    finally:
        set_up.chroma.start()
    index = assistant.services.store.index
    eventually(lambda: index.catch_up() or index._chroma._client)
    assert index.disagreements() == 0


def test_a_verdict_that_an_outage_cut_short_is_tried_again_when_it_ends(
    set_up, open_assistant, model, eventually
):
    only_on_servers(set_up)
    assistant = open_assistant(judge_retry_delay=0.05)
    model.verdicts.append(lambda case: set_up.postgres.stop() or judge_my_x_is_y(case))
    try:
        with pytest.raises(StoreError):
            assistant.send("u", "My name is Bo.").verdict()
    finally:
        set_up.postgres.start()

    def name():
        with suppress(StoreError):
            return assistant.memory.profile("u").get("name")

    assert eventually(name).value == "Bo"


def test_searches_work_again_as_soon_as_postgresql_has_restarted(
    set_up, memory, caplog, eventually
):
    only_on_servers(set_up)
    memory.add("u", "keeps bees")
    with ExitStack() as pooled:
        for _ in range(8):
            pooled.enter_context(memory.services.store.ledger.connect())
    memory.search("u", "bees")
    set_up.postgres.stop()
    set_up.postgres.start()
    url = set_up.environment()["NAJIMI_DATABASE_URL"].encode()
    eventually(lambda: PGconn.ping(url) == Ping.OK)
    assert [hit.text for hit in memory.search("u", "bees")] == ["keeps bees"]
    assert "Traceback" not in caplog.text


def test_a_frozen_chroma_server_does_not_freeze_replies(set_up, open_assistant, model):
    only_on_servers(set_up)
    set_up.chroma.process.send_signal(signal.SIGSTOP)
    try:
        (assistant := open_assistant()).memory.add("u", "keeps bees")
        assistant.send("u", "Any courses on bees?")
    finally:
        set_up.chroma.process.send_signal(signal.SIGCONT)
    assert "keeps bees" in model.last_prompt


def test_an_embedded_store_moves_across_whole(set_up, model, memory, tmp_path, monkeypatch):
    only_on_servers(set_up)
    for name in set_up.environment():
        monkeypatch.delenv(name)
    with Assistant.open(tmp_path / "embedded", model, WordEmbeddings()) as embedded:
        embedded.send("u_001", "My name is Bo. Can I get a refund for ORD-1002?").verdict()
        whole = embedded.memory.export("u_001")
    (path := tmp_path / "all.jsonl").write_text(json.dumps(whole))
    assert memory.import_file(path).problems == []
    assert memory.export("u_001") == whole


def test_a_purge_leaves_nothing_in_any_table(set_up, assistant):
    only_on_servers(set_up)

    def everything():
        with assistant.services.store.ledger.connect() as connection:
            run = connection.exec_driver_sql
            names = (
                run("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").scalars().all()
            )
            return {name for name in names if "falconry" in str(run(f"SELECT * FROM {name}").all())}

    assistant.send("u", "My hobby is falconry.").verdict()
    assert everything() >= {"facts", "messages", "verdicts", "checkpoint_blobs"}
    assert "PostgreSQL" in assistant.memory.purge("u", topic="falconry").remaining[0]
    assert (everything(), assistant.services.store.index.disagreements()) == (set(), 0)
