"""An import has a hosted model judge each conversation in one call."""

import json

import pytest
from fakes import insert, note, noted, proposal


@pytest.fixture
def load(memory, tmp_path):
    def run(*said, users="u"):
        rows = [
            {"user": user, "role": role, "content": text, "thread": "t", "id": str(number)}
            for user in users
            for number, (role, text) in enumerate(said)
        ]
        (path := tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
        return memory.import_file(path)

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
