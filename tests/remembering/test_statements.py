"""Facts that are clear when read alone, their periods, and which of them a message ends."""

import json

import pytest
from fakes import insert, proposal

from najimi.scripts.disk import found_on_disk

RAMEN = "ラーメンをすごくよく食べます。"


def tell(desk, text, *operations, day=0):
    desk.model.verdicts.append(proposal(*operations, reason=str(operations)))
    message = {"role": "user", "content": text, "thread": "t", "at": desk.day(day)}
    return desk.memory.ingest("u", [message])[0]


def answer_about_ramen(desk, **fields):
    desk.support("ラーメンはお好きですか？")
    said = "すごくよく食べます"
    tell(desk, said, insert(said, statement=RAMEN, **fields), day=0.01)
    return desk.memory.facts("u")[0]


def test_a_statement_is_what_is_found_and_shown_and_the_quote_is_its_evidence(desk, model):
    fact = answer_about_ramen(desk)
    assert (fact.text, fact.value) == (RAMEN, RAMEN)
    assert desk.memory.why("u", fact.id).evidence[0].source.quote == "すごくよく食べます"
    assert desk.memory.search("u", "ラーメン", layer="profile")[0].id == fact.id
    desk.ask("ラーメンのおすすめは？", 1)
    assert RAMEN in model.last_prompt


def test_the_judge_sees_the_day_and_what_was_said_before(desk, model):
    tell(desk, "I bank with Monzo.")
    said, statement = "I chose them for the app", "I chose Monzo for the app."
    tell(desk, said, insert(said, statement=statement), day=1)
    assert model.cases[-1]["said_before"] == [{"customer": "I bank with Monzo."}]
    assert model.cases[-1]["sent"] == "Wednesday 2026-03-04"
    assert [it.text for it in desk.memory.facts("u")] == [statement]


@pytest.mark.parametrize(
    ("statement", "stands"),
    [
        ("I have 2 cats.", True),
        ("I have 3 cats.", False),
        ("I have two cats in Leeds.", False),
        ("I have had two cats since March 2020.", False),
        ("猫を2匹飼っています。", False),
    ],
)
def test_a_statement_that_invents_or_translates_gives_way_to_the_quote(desk, statement, stands):
    tell(desk, "Cats? Got two of them", insert("Got two of them", statement=statement))
    assert desk.memory.facts("u")[0].text == (statement if stands else "Got two of them")


def test_the_same_answer_to_two_questions_is_two_facts(desk):
    answer_about_ramen(desk)
    desk.support("お寿司は？", day=1)
    said = "すごくよく食べます"
    tell(desk, said, insert(said, statement="お寿司をすごくよく食べます。"), day=1.01)
    assert len(desk.memory.facts("u")) == 2


@pytest.mark.parametrize("fields", [{}, {"slot": "hobbies", "value": "ラーメン"}])
def test_purging_the_question_takes_back_the_words_that_it_lent(desk, data_dir, fields):
    assert "ラーメン" in answer_about_ramen(desk, **fields).value
    desk.memory.purge("u", desk.memory.transcript("u")[0].id)
    assert [it.text for it in desk.memory.facts("u")] == ["すごくよく食べます"]
    assert found_on_disk(data_dir, ["ラーメン".encode()]) == {}


def test_purging_a_fact_takes_its_words_out_of_other_statements(desk):
    said = "My dog is Biscuit. He hates baths"
    baths = insert("He hates baths", statement="My dog Biscuit hates baths.")
    tell(desk, said, insert("My dog is Biscuit", "dog", "Biscuit"), baths)
    desk.memory.purge("u", desk.memory.profile("u")["dog"].facts[0].id)
    assert [it.text for it in desk.memory.facts("u")] == ["He hates baths"]
    assert "Biscuit" not in str(desk.memory.export("u"))


def test_an_import_words_its_facts_and_an_export_keeps_the_links(memory, model, tmp_path):
    said = [("assistant", "ラーメンはお好きですか？"), ("user", "すごくよく食べます")]
    rows = [{"role": role, "content": text, "thread": "t", "id": role} for role, text in said]
    (path := tmp_path / "chat.jsonl").write_text("\n".join(map(json.dumps, rows)))
    model.verdicts.append(proposal(insert(said[1][1], statement=RAMEN)))
    memory.import_file(path, "u")
    assert ["sent" in line for line in model.conversations[0]["conversation"]] == [True, False]
    (source,) = memory.export("u")["facts"][0]["sources"]
    assert (source["statement"], source["drawn_from"]) == (RAMEN, ["assistant"])


@pytest.mark.parametrize(
    ("said", "period", "holds_on"),
    [
        ("I was told to stay off my feet until Friday", {"until": "2026-03-06"}, [0, 3]),
        ("I didn't know I had a nut allergy until yesterday", {}, [0, 3, 4, 40, 1000]),
        ("I bought a Pixel 9 for my trip next month", {"since": ""}, [0, 3, 4, 40, 1000]),
        ("来月キャンプに行きます", {"until": "2026-04-30"}, [0, 3, 4, 40]),
        ("I work nights after Easter", {"since": "2026-04-06"}, [40, 1000]),
        ("I keep bees for good", {"until": "9999-12-31"}, [0, 3, 4, 40, 1000]),
    ],
)
def test_a_fact_holds_for_the_period_that_the_judge_gives(desk, said, period, holds_on):
    tell(desk, said, insert(said, **period))
    assert [it for it in (0, 3, 4, 40, 1000) if desk.memory.facts("u", desk.day(it))] == holds_on


@pytest.mark.parametrize(
    ("said", "meant", "value", "ends"),
    [
        ("I gave up the violin", "violin", "violin", True),
        ("I gave it up", "violin", "violin", True),
        ("バイオリンはやめました", "violin", "バイオリン", True),
        ("I gave up the violin", "Running", "", False),
        ("I gave up chess", "Running", "chess", False),
    ],
)
def test_only_the_memory_that_a_message_is_about_ends(desk, model, said, meant, value, ends):
    hobbies, listed = {"Running", "reading", "violin"}, "Running, reading, or playing my violin"
    tell(desk, listed, *(insert(listed, "hobbies", it) for it in hobbies))

    def judge(case):
        (number,) = (it["number"] for it in case["memories"] if it["value"] == meant)
        return proposal({"action": "delete", "quote": said, "target": number, "value": value})

    model.verdicts.append(judge)
    desk.ask(said, 1)
    left = {it.value for it in desk.memory.profile("u")["hobbies"].facts}
    assert left == (hobbies - {meant} if ends else hobbies)
