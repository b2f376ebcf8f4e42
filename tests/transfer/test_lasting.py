"""No import or restore undoes a purge or an erasure, and what is said later is kept."""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from fakes import ScriptedModel, WordEmbeddings

from najimi import Memory
from najimi.scripts.disk import found_on_disk
from najimi.stores.forgetting import retention
from najimi.transfer import backup

PHONE = "070-1111-2222"
SAID = [f"My phone is {PHONE}. My name is Mika.", "My address is 神戸."]
LONG_AGO = "2025-03-01T09:00Z"
SHAPES = [(), ("id",), ("at",), ("id", "at")]


def rows(shape, texts=SAID, **more):
    every = [{"id": f"m{number}", "at": LONG_AGO} for number in range(len(texts))]
    return [
        {"role": "user", "content": text, **{name: known[name] for name in shape}, **more}
        for text, known in zip(texts, every, strict=True)
    ]


def file_of(lines, name="rows.jsonl"):
    Path(name).write_text("\n".join(map(json.dumps, lines)))
    return name


def said(memory, user="u"):
    return sorted(it.text for it in memory.transcript(user) if it.role == "user")


def forget_the_phone(memory, user="u"):
    memory.purge(user, memory.profile(user)["phone"].facts[0].id)


def on_disk(data_dir, text=PHONE):
    return found_on_disk(data_dir, [text.encode()])


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("erased", [False, True])
def test_a_file_does_not_bring_back_what_was_forgotten(memory, data_dir, shape, erased):
    memory.import_file(path := file_of(rows(shape)), "u")
    memory.erase("u") if erased else forget_the_phone(memory)
    for dry_run in (True, False):
        assert memory.import_file(path, "u", dry_run=dry_run).forgotten == (2 if erased else 1)
    assert memory.customers() == ([] if erased else ["u"])
    assert on_disk(data_dir) == {}
    assert memory.import_file(path, "another").messages == 2


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("erased", [False, True])
def test_ingest_leaves_out_the_forgotten_and_keeps_what_is_said_later(memory, shape, erased):
    memory.ingest("u", rows(shape))
    memory.erase("u") if erased else forget_the_phone(memory)
    assert "purged" in memory.ingest("u", rows(shape))[0].reason
    assert SAID[0] not in said(memory)

    memory.ingest("u", [{"role": "user", "content": SAID[0], "id": "later"}])
    assert memory.profile("u")["phone"].value == PHONE


@pytest.mark.parametrize("way", ["file", "ingest"])
def test_no_model_is_shown_a_forgotten_row(memory, monkeypatch, way):
    def take_in(texts):
        if way == "file":
            memory.import_file(file_of(rows(["at"], texts)), "u")
        else:
            memory.ingest("u", rows(["at"], texts))

    def recording(self, messages, *args, **more):
        shown.extend(message.text for message in messages)
        return generate(self, messages, *args, **more)

    take_in(SAID)
    forget_the_phone(memory)
    shown, generate = [], ScriptedModel._generate
    monkeypatch.setattr(ScriptedModel, "_generate", recording)
    take_in([*SAID, "I keep bees."])
    assert "bees" in str(shown) and PHONE not in str(shown)


@pytest.mark.parametrize("question", [f"Is {PHONE} your number?", f"番号は{PHONE}ですか？"])
def test_a_purged_question_does_not_return_with_its_answer(memory, data_dir, question):
    lines = rows(["id", "at"], [question, "Yes, it is."])
    lines[0]["role"] = "assistant"
    memory.import_file(path := file_of(lines), "u", judge=False)
    memory.purge("u", topic=PHONE)
    assert memory.import_file(path, "u").forgotten == 1
    assert said(memory) == ["Yes, it is."]
    assert on_disk(data_dir) == {}


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("erased", [False, True])
def test_a_fact_does_not_return_through_a_message_that_had_expired(memory, data_dir, shape, erased):
    memory.import_file(path := file_of(rows(shape)), "u")
    retention.expire(memory.services.store, "u", datetime.now(UTC) + timedelta(days=400))
    assert said(memory) == []
    memory.erase("u") if erased else forget_the_phone(memory)
    assert memory.import_file(path, "u").forgotten == (2 if erased else 1)
    assert on_disk(data_dir) == {}


@pytest.mark.parametrize(
    ("slot", "value"),
    [("phone", "07011112222"), ("mobile", "070 1111 2222"), ("携帯", "０７０－１１１１－２２２２")],
)
def test_a_purged_number_stays_out_however_a_file_writes_it(memory, slot, value):
    memory.add("u", PHONE, "phone")
    forget_the_phone(memory)
    lines = [{"user": "u", "slot": slot, "value": it} for it in (value, "070-1111-2223")]
    assert memory.import_file(file_of(lines)).forgotten == 1
    assert [fact.value for fact in memory.facts("u")] == ["070-1111-2223"]


@pytest.mark.parametrize("text", [SAID[0], f"電話は{PHONE}です"])
def test_a_helpdesks_copy_of_a_purged_live_message_stays_out(assistant, data_dir, text):
    memory = assistant.memory
    talk(assistant, texts=[text])
    sent = memory.transcript("u")[0].at - timedelta(seconds=2)
    memory.purge("u", topic=PHONE)
    copy = {"role": "user", "content": text, "id": "theirs", "at": sent.isoformat()}
    assert memory.import_file(file_of([copy]), "u").forgotten == 1
    assert on_disk(data_dir) == {}
    memory.ingest("u", [copy | {"at": datetime.now(UTC)}])
    assert said(memory) == [text]


def test_a_restore_counts_what_it_left_out(memory, najimi):
    memory.add("u", PHONE, "phone")
    memory.add("u", "keeps bees")
    memory.ingest("another", [{"role": "note", "content": "要注意"}, *rows([])], judge=False)
    memory.backup("night.zip")
    assert memory.restore("night.zip", replace=True) == 0
    forget_the_phone(memory)
    memory.erase("another")
    assert memory.restore("night.zip", replace=True) == 4
    assert "after the backup: 4." in najimi("restore", "night.zip", "--replace").out


def test_an_erasure_covers_old_rows_that_were_never_imported(memory):
    memory.add("u", "keeps bees")
    memory.erase("u")
    memory.ingest("u", rows(["at"]))
    assert memory.customers() == []


def test_an_imported_fact_stays_purged_until_it_is_stated_later(memory):
    fact = {"user": "u", "slot": "phone", "value": PHONE}
    memory.import_file(file_of([fact, {"user": "u", "fact": "keeps bees"}]))
    forget_the_phone(memory)
    again = [fact, fact | {"slot": "電話番号", "id": "x"}, fact | {"at": LONG_AGO}]
    assert memory.import_file(file_of(again)).forgotten == 3
    assert memory.profile("u") == {}
    assert memory.add("u", PHONE, slot="phone") in memory.facts("u")


@pytest.fixture(params=["backup", "export"])
def saving(request, assistant):
    """Saves the store as it stands, and returns what brings that back."""
    memory = assistant.memory

    def save(user="u"):
        if request.param == "backup":
            memory.backup("night.zip")
            return lambda: memory.restore("night.zip", replace=True)
        path = file_of([memory.export(user)], "export.jsonl")
        return lambda: memory.import_file(path)

    return save


def talk(assistant, user="u", texts=SAID):
    for text in texts:
        assistant.send(user, text).verdict()


def test_an_erased_customer_stays_erased(assistant, saving, data_dir):
    talk(assistant)
    talk(assistant, "another", ["My name is Bo."])
    bring_back = saving()
    assistant.memory.erase("u")
    for _ in range(2):
        bring_back()
        assert assistant.memory.customers() == ["another"]
        assert on_disk(data_dir) == on_disk(data_dir, "神戸") == {}


def test_a_customer_who_came_back_after_an_erasure_is_saved_whole(assistant, saving):
    talk(assistant)
    assistant.memory.erase("u")
    talk(assistant)
    bring_back = saving()
    bring_back()
    assert said(assistant.memory) == sorted(SAID)


def test_a_purge_holds_and_spares_its_neighbours(assistant, saving, model, data_dir):
    memory, model.reply = assistant.memory, f"I have noted {PHONE}."
    talk(assistant, texts=SAID[:1])
    model.reply = "Noted."
    talk(assistant, texts=SAID[1:])
    bring_back = saving()
    forget_the_phone(memory)
    left = memory.export("u")
    bring_back()
    assert on_disk(data_dir) == {}
    assert memory.export("u") == left
    assert {*memory.profile("u")} == {"name", "address"}
    assert memory.services.store.index.disagreements() == 0


def test_what_was_made_from_a_purged_message_does_not_return(assistant, saving, data_dir):
    memory = assistant.memory
    talk(assistant, texts=["My hobby is falconry."])
    bring_back = saving()
    memory.undo("u", memory.facts("u")[0].id)  # So the purge never sees the fact.
    memory.purge("u", memory.transcript("u")[0].id)
    bring_back()
    assert on_disk(data_dir, "falconry") == {}


@pytest.mark.parametrize("erased", [False, True])
def test_forgetting_an_account_reaches_its_visitor_as_saved(assistant, saving, data_dir, erased):
    memory = assistant.memory
    talk(assistant, "visitor")
    bring_back = saving("visitor")
    memory.merge("visitor", "u")
    memory.erase("u") if erased else forget_the_phone(memory)
    bring_back()
    assert on_disk(data_dir) == {}
    assert bool(on_disk(data_dir, "Mika")) != erased


def test_a_visitors_purge_follows_them_to_their_account(memory):
    memory.ingest("visitor", rows(["at"]))
    forget_the_phone(memory, "visitor")
    memory.merge("visitor", "u")
    memory.ingest("u", rows(["at"]))
    assert said(memory) == SAID[1:]


def test_erasing_a_visitors_old_id_leaves_the_account_alone(memory):
    memory.ingest("visitor", rows(["at"]))
    memory.merge("visitor", "u")
    memory.backup("night.zip")
    memory.erase("visitor")
    memory.restore("night.zip", replace=True)
    assert said(memory) == sorted(SAID)


@pytest.mark.parametrize("way", ["backup", "export"])
def test_tombstones_move_with_the_store(memory, najimi, tmp_path, way):
    memory.ingest("u", rows([]))
    memory.add("another", "keeps bees")
    memory.erase("u")
    with Memory.open(tmp_path / "new", embeddings=WordEmbeddings()) as new:
        if way == "backup":
            memory.backup("night.zip")
            new.restore("night.zip")
        else:
            assert najimi("export", "--all", "-o", "all.jsonl").code == 0
            new.import_file("all.jsonl", judge=False)
        new.ingest("u", rows([]), judge=False)
        assert new.customers() == ["another"]


def test_a_restore_leaves_a_thread_off_the_record(assistant, model, data_dir):
    talk(assistant)
    assistant.memory.backup("night.zip")
    model.requests = {"Let's go off the record": "off_record"}
    for thread in ("default", "new"):
        assistant.send("u", "Let's go off the record", thread=thread)
    assistant.memory.restore("night.zip", replace=True)
    for thread in ("default", "new"):
        assistant.send("u", "My hobby is falconry.", thread=thread).verdict()
    assert on_disk(data_dir, "falconry") == {}


def test_no_other_process_can_write_while_a_restore_reads_the_live_store(
    memory, data_dir, monkeypatch
):
    refusals = []

    def writing(*_):
        with closing(sqlite3.connect(data_dir / "ledger.sqlite", timeout=0)) as other:
            with pytest.raises(sqlite3.OperationalError, match="locked") as refusal:
                other.execute("DELETE FROM actions")
            refusals.append(refusal)

    memory.add("u", "keeps bees")
    memory.backup("night.zip")
    monkeypatch.setattr(backup, "carry_over", writing)
    memory.restore("night.zip", replace=True)
    assert len(refusals) == 1


def test_an_export_holds_notes_only_on_request(memory, najimi):
    memory.ingest("u", [{"role": "note", "content": "A likely fraudster"}, *rows([])])
    for options, has_notes in [
        (["--user", "u"], False),
        (["--user", "u", "--notes"], True),
        (["--all"], True),
    ]:
        assert ("fraudster" in najimi("export", *options).out) == has_notes
    assert najimi("export", "--user", "u", "--notes", "--for-customer").code != 0


def test_a_customer_gets_only_what_is_listed_and_it_imports(assistant, najimi, tmp_path):
    talk(assistant)
    assistant.take_over("u", "default", "Operator Ana")
    given = najimi("export", "--user", "u", "--for-customer").out
    assert PHONE in given and "Operator Ana" not in given
    with Memory.open(tmp_path / "new", embeddings=WordEmbeddings()) as new:
        assert new.import_file(file_of([json.loads(given)]), judge=False).problems == []
        assert said(new) == sorted(SAID)
