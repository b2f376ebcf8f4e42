"""An import has a hosted model judge each conversation in one call."""

import json
import threading
from datetime import timedelta

import pytest
from fakes import insert, note, noted, proposal

from najimi.errors import OutageError
from najimi.graph import judging
from najimi.stores.queues import verdicts
from najimi.stores.records import now
from najimi.transfer import backlog


@pytest.fixture
def load(memory, tmp_path):
    def run(*said, users="u", threads=None, **options):
        names = threads or "t" * len(said)
        rows = [
            {"user": user, "role": role, "content": text, "thread": names[n], "id": str(n)}
            for user in users
            for n, (role, text) in enumerate(said)
        ]
        (path := tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
        return memory.import_file(path, **options)

    return run


def test_a_case_is_followed_from_its_problem_to_its_kept_promise(load, memory, model):
    said = ("You charged me twice.", "We will refund it.", "The refund came.")
    model.verdicts.extend([noted(note("problem", said[0])), noted(note("received", said[2]))])
    model.on_support.append(noted(note("promise", said[1])))
    report = load(*zip(("user", "assistant", "user"), said, strict=True))
    (case,) = memory.cases("u")
    assert [(it.kind, it.result) for it in case.entries] == [("promise", "kept")]
    assert (report.stored, len(model.conversations), len(model.cases)) == (3, 1, 2)


def test_of_two_promises_in_a_conversation_the_judge_is_asked_which_was_kept(load, memory, model):
    promises = ("We will refund it.", "We will send a router.")
    said = ("You charged me twice.", " ".join(promises), "The refund came.")
    unnumbered, numbered = (noted(note("received", said[2], promise=it)) for it in (None, 0))
    model.verdicts.extend([noted(note("problem", said[0])), unnumbered, numbered])
    model.on_support.append(noted(*(note("promise", it) for it in promises)))
    load(*zip(("user", "assistant", "user"), said, strict=True))
    assert [it.text for it in memory.cases("u")[0].open_promises] == [promises[1]]


def test_each_customer_gets_one_call_and_their_own_facts(load, memory, model):
    report = load(("user", "My name is Bo."), ("assistant", "Hi."), ("user", "Bye."), users="abc")
    assert (report.stored, report.discarded, len(model.conversations)) == (3, 6, 3)
    assert [len(memory.facts(it)) for it in "abc"] == [1, 1, 1]


def test_supports_words_are_no_evidence_for_a_fact(load, memory, model):
    model.on_support.append(proposal(insert("You live in Kobe", "address", "Kobe")))
    load(("user", "Hello."), ("assistant", "You live in Kobe."))
    assert memory.facts("u") == []


def test_an_answer_in_the_wrong_shape_loses_nothing(load, memory, model):
    model.verdicts.append(RuntimeError("garbled"))
    assert load(("user", "My name is Bo."), ("user", "Bye.")).unjudged == 0
    assert memory.profile("u")["name"].value == "Bo"


def test_threads_that_overlap_are_judged_in_the_order_of_time(load, memory, model):
    def judge(case):
        if (said := case["new_message"]).startswith("I have"):
            return proposal(insert(said, "devices", "Pixel 7", many=True))
        ends = {"action": "delete", "quote": said, "target": 0, "value": "Pixel 7"}
        return proposal(ends) if "sold" in said and case["memories"] else proposal()

    model.judge = judge
    said = ("Hello.", "I have a Pixel 7.", "I sold the Pixel 7.", "Bye.")
    assert load(*(("user", it) for it in said), threads="abaa").stored == 2
    assert (memory.facts("u"), len(model.conversations)) == ([], 1)


@pytest.mark.parametrize(("failures", "discarded"), [(1, 30), (backlog.FAILURES_IN_A_ROW, 0)])
def test_it_is_failed_calls_that_stop_an_import(load, model, failures, discarded):
    model.verdicts.extend([OutageError("down")] * failures)
    threads = sorted("abcdef" * 6)
    report = load(*[("user", "Hello.")] * len(threads), threads=threads)
    assert (report.discarded, report.unjudged) == (discarded, 36 - discarded)


@pytest.fixture
def wait_out_a_lease(monkeypatch):
    def wait():
        later = verdicts.now() + verdicts.LEASE + timedelta(seconds=1)
        monkeypatch.setattr(verdicts, "now", lambda: later + (now() - began))

    began = now()
    return wait


@pytest.mark.conformance
def test_an_import_keeps_its_messages_however_long_it_judges(
    load, memory, model, monkeypatch, eventually, wait_out_a_lease
):
    def slow_judge(_):
        wait_out_a_lease()
        kept.append(eventually(lambda: not verdicts.next_up(ledger, 9), seconds=10))
        return proposal()

    monkeypatch.setattr(backlog, "SECONDS_BETWEEN_RENEWALS", 0)
    ledger, kept = memory.services.store.ledger, []
    model.verdicts.append(slow_judge)
    assert load(("user", "Hello."), ("user", "Bye.")).discarded == 2
    assert kept == [True]


def test_a_worker_leaves_an_import_be_until_it_has_died_and_then_takes_a_few_at_a_time(
    load, memory, model, monkeypatch, eventually, wait_out_a_lease
):
    def die(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        load(*[("user", "Hello.")] * 5, on_progress=die)
    monkeypatch.setattr(judging, "MOST_IN_HAND", 2)
    go_on, worker = threading.Event(), judging.Judging(memory.services)
    model.judge = lambda _: go_on.wait(60) and proposal()
    worker.start()
    assert not worker._in_hand()
    wait_out_a_lease()
    for _ in range(2):
        worker._take_due()
    assert len(worker._in_hand()) == 2
    go_on.set()
    eventually(lambda: worker._take_due() or not verdicts.waiting(memory.services.store.ledger))
    worker.close()
    assert len(model.cases) == 5
