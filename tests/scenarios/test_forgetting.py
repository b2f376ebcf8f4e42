"""The five kinds of forgetting, through the API and through conversation."""

from datetime import UTC, datetime, timedelta

import pytest
from fakes import insert, proposal

from najimi import InputError, StoreError
from najimi.scripts.disk import found_on_disk
from najimi.stores.vectors.index import Index

PHONE = "090-5550-0142"


def later(days):
    return datetime.now(UTC) + timedelta(days=days)


def on_disk(data_dir, *texts):
    return found_on_disk(data_dir, [text.encode() for text in texts])


def say(assistant, text, thread="default", **options):
    turn = assistant.send("u", text, thread, **options)
    turn.verdict()
    return turn


def test_compaction_moves_the_window_into_the_summary(assistant, model):
    say(assistant, "The lesson on knots keeps freezing")
    say(assistant, "Thanks")
    assert assistant.memory.compact("u", "default") == ["The lesson on knots keeps freezing"]

    (thread,) = assistant.memory.snapshot("u").short_term
    assert [line.text for line in thread.messages] == ["Thanks", "Happy to help."]
    say(assistant, "Any news?")
    assert "knots" in model.last_prompt


def test_decay_ranks_lower_then_prunes_all_but_pins_identity_and_needs(memory, model):
    for text, day in (("likes black tea", -301), ("likes green tea", -300), ("likes black tea", 0)):
        model.verdicts.append(proposal(insert(text)))
        memory.ingest("u", [{"role": "user", "content": text, "at": later(day)}])
    new, old = memory.search("u", "likes tea", layer="profile")
    assert (new.text, old.text) == ("likes black tea", "likes green tea")

    memory.pin("u", old.id)
    memory.ingest("u", [{"role": "user", "content": "My name is Bo. My allergy is peanuts."}])
    assert memory.decay("u").facts == 0
    assert memory.decay("u", at=later(5000)).facts == 1
    assert {fact.value for fact in memory.facts("u")} == {"likes green tea", "Bo", "peanuts"}


def test_use_slows_decay(open_assistant, model):
    assistant = open_assistant(fade_days=1)
    for text in ("I collect stamps", "I repair clocks"):
        model.verdicts.append(proposal(insert(text)))
        say(assistant, text)
    say(assistant, "Any courses on stamps?", "later", at=later(15))
    assistant.memory.decay("u", at=later(26))
    assert [fact.text for fact in assistant.memory.facts("u")] == ["I collect stamps"]


def test_invalidation_ends_a_fact_and_keeps_it_as_history(memory):
    fact = memory.add("u", "Gold", slot="plan", at=later(-9))
    memory.invalidate("u", fact.id, at=later(-2))
    assert memory.profile("u") == {}
    assert memory.search("u", "Gold") == []
    assert memory.profile("u", as_of=later(-3))["plan"].value == "Gold"
    with pytest.raises(InputError, match="not true"):
        memory.invalidate("u", fact.id)


def test_expiry_hides_and_retention_removes(open_assistant):
    assistant = open_assistant(transcript_days=90, idle_thread_days=7)
    memory = assistant.memory
    say(assistant, "The zither lesson stalls. My name is Bo.")
    say(assistant, "The oboe lesson stalls")
    memory.add("u", "oboe trial", expires_at=later(1))
    assert "oboe trial" not in [hit.text for hit in memory.search("u", "oboe", at=later(2))]

    removed = memory.expire("u", at=later(8))
    assert (removed.messages, removed.threads) == (0, 1)
    assert "The oboe lesson stalls" in [hit.text for hit in memory.search("u", "oboe")]
    assert memory.expire("u", at=later(91)).messages == 4
    assert memory.export("u")["messages"] == []
    assert memory.profile("u")["name"].value == "Bo"


def test_b9_erasing_leaves_no_text_or_vector_and_touches_nobody_else(memory, data_dir):
    for number in range(250):
        memory.add("A", f"zq{number}marker likes item {number}")
    theirs = [memory.add("B", f"likes thing {number}") for number in range(3)]
    vectors = memory.services.store.index.vectors(memory.facts("A")).values()
    needles = [vector.tobytes()[:32] for vector in vectors]
    assert sum(found_on_disk(data_dir, needles).values()) >= 250
    assert on_disk(data_dir, "zq7marker")

    assert memory.erase("A", preview=True).total == len(memory.facts("A")) == 250
    receipt = memory.erase("A")
    assert (receipt.counts["profile"], receipt.total, receipt.remaining) == (250, 250, [])
    assert found_on_disk(data_dir, [b"marker", *needles]) == {}
    assert (memory.customers(), memory.facts("B")) == (["B"], theirs)
    assert len(memory.search("B", "likes")) == 3
    assert memory.search("A", "likes") == []


def test_a_purge_wipes_the_stray_memory_that_chroma_saves(memory, data_dir):
    kept = memory.add("B", "keeps bees")
    before = memory.services.store.index.vectors([kept])
    memory.erase("A")
    memory.services.store.index.close()
    for name in ("length.bin", "data_level0.bin"):
        with next(data_dir.glob(f"chroma/*/{name}")).open("r+b") as file:
            file.seek(-8, 2)
            file.write(b"falconry")
    memory.erase("A")
    assert on_disk(data_dir, "falconry") == {}
    after = memory.services.store.index._chroma.get(list(before))
    assert [it.tolist() for it in after.values()] == [it.tolist() for it in before.values()]


def test_b10_a_number_forgotten_on_request_is_gone_and_not_learned_again(
    open_assistant, model, data_dir
):
    model.requests, model.to_forget = {"Forget my phone number": "forget"}, PHONE
    with open_assistant(window=4) as assistant:
        model.replies.append(f"Thanks, so your number is {PHONE}.")
        say(assistant, f"My name is Bo, my phone is {PHONE}.")
        for text in ("Nice weather", "So 09055500142 is on file?", "Good", "Fine"):
            say(assistant, text)
        assert on_disk(data_dir, PHONE).keys() >= {"ledger.sqlite-wal", "checkpoints.sqlite-wal"}
        assert "erased" in say(assistant, "Forget my phone number").reply
        assert on_disk(data_dir, PHONE, "09055500142") == {}

    assistant = open_assistant()
    for thread in ("default", "new"):
        say(assistant, "Which number is on file?", thread)
        assert "5550" not in model.last_prompt
    assert list(assistant.memory.profile("u")) == ["name"]


def test_a_purge_reaches_a_message_that_the_judge_has_yet_to_see(assistant, model, data_dir):
    model.judge = RuntimeError("down")
    assert say(assistant, "My hobby is falconry.").verdict().outcome == "failed"
    assert assistant.memory.purge("u", topic="falconry").counts["transcript"] == 2
    assert assistant.memory.snapshot("u").unjudged == []
    assert on_disk(data_dir, "falconry") == {}


def test_purging_a_value_does_not_make_the_one_before_it_true_again(memory):
    memory.add("u", "Sendai", slot="address", at=later(-9))
    memory.purge("u", memory.add("u", "Kobe", slot="address", at=later(-2)).id)
    assert memory.profile("u") == {}
    assert [fact.value for fact in memory.history("u", "address")] == ["Sendai"]


def test_a_purge_needs_a_target_of_this_customer(memory):
    theirs = memory.add("other", "Kobe")
    for ids in ([], [theirs.id]):
        with pytest.raises(InputError):
            memory.purge("u", *ids)
    assert memory.facts("other") == [theirs]


def test_a_purge_that_is_cut_short_finishes_on_the_next_open(open_memory, data_dir, monkeypatch):
    def fail(_):
        raise StoreError("cut short")

    with open_memory() as memory, monkeypatch.context() as patch:
        (vector,) = memory.services.store.index.vectors([memory.add("u", "falconry")]).values()
        patch.setattr(Index, "scrub", fail)
        with pytest.raises(StoreError):
            memory.erase("u")
    assert found_on_disk(data_dir, [vector.tobytes()])
    open_memory()
    assert found_on_disk(data_dir, [vector.tobytes(), b"falconry"]) == {}


def test_a_purge_during_a_turn_is_not_undone_by_that_turns_checkpoint(
    assistant, open_memory, model, data_dir
):
    say(assistant, "My hobby is falconry.")
    model.replies.append(lambda _: open_memory().erase("u") and "Hello.")
    say(assistant, "Hello")
    assert on_disk(data_dir, "falconry") == {}
    assert assistant.memory.customers() == []


@pytest.mark.parametrize(("answer", "left"), [("Yes", 0), ("No", 1), ("What?", 1)])
def test_erasing_everything_in_chat_needs_a_yes(assistant, model, data_dir, answer, left):
    model.requests = {"Delete all my data": "forget_all"}
    say(assistant, "My hobby is falconry.")
    assert "cannot be undone" in say(assistant, "Delete all my data").reply
    say(assistant, answer)
    assert len(assistant.memory.facts("u")) == bool(on_disk(data_dir, "falconry")) == left


def test_an_operator_can_turn_off_purging_in_chat(open_assistant, model):
    model.requests = {"Forget that": "forget_last"}
    assistant = open_assistant(purge_on_request=False)
    say(assistant, "My hobby is falconry.")
    assert "can't erase" in say(assistant, "Forget that").reply
    assert len(assistant.memory.facts("u")) == 1


def test_forget_that_takes_the_last_message_and_what_was_drawn_from_it(assistant, model, data_dir):
    model.requests = {"Forget that": "forget_last"}
    for text in ("My name is Bo.", "My hobby is falconry.", "Forget that"):
        say(assistant, text)
    assert list(assistant.memory.profile("u")) == ["name"]
    assert on_disk(data_dir, "falconry") == {}


def test_the_list_of_what_is_remembered_comes_from_the_ledger(assistant, model):
    model.requests = {"What do you remember?": "show"}
    assistant.memory.add("u", "Sendai", slot="address", at=later(-9))
    say(assistant, "My address is Kobe.")
    assert say(assistant, "What do you remember?").reply.splitlines()[1:3] == [
        "- address: Kobe",
        "- address: Sendai (no longer current)",
    ]


def test_a_private_message_is_answered_and_stored_nowhere(assistant, model, data_dir):
    text = "Don't remember this: my hobby is falconry."
    model.requests = {text: "private"}
    assert say(assistant, text).verdict().outcome == "discarded"
    say(assistant, "My name is Bo.")
    assert on_disk(data_dir, "falconry") == {}
    assert list(assistant.memory.profile("u")) == ["name"]


def test_a_thread_stays_off_the_record_after_a_restart(open_assistant, model, data_dir):
    with open_assistant() as assistant:
        say(assistant, "My hobby is falconry.", off_the_record=True)
        say(assistant, "Can I get a refund for ORD-1001?")
        assert "falconry" in model.last_prompt
    assistant = open_assistant()
    say(assistant, "My job is taxidermy.")
    assert on_disk(data_dir, "falconry", "taxidermy") == {}
    assert (assistant.memory.episodes("u"), model.cases) == ([], [])


@pytest.mark.parametrize(
    ("value", "other"), [("2", "2 EpiPens"), ("yes", "yes"), ("Gold", "Gold Coast")]
)
def test_a_purge_spares_another_slot_with_the_same_word(memory, value, other):
    kept = memory.add("u", other, slot="other")
    memory.purge("u", memory.add("u", value, slot="plan").id)
    assert memory.facts("u") == [kept]


def test_a_purge_follows_corrections_and_country_codes_and_offers_imported_replies(
    memory, data_dir
):
    talk = [
        "My phone is 090-1111-2222.",
        "So it ends in 2222.",
        "Or call +81 90 1111 2223",
        "Will do",
    ]
    memory.ingest(
        "u", [{"role": ("user", "assistant")[n % 2], "content": it} for n, it in enumerate(talk)]
    )
    right = memory.correct("u", memory.facts("u")[0].id, "090-1111-2223")
    (offered,) = memory.purge("u", right.id, preview=True).similar
    memory.purge("u", right.id, offered.id)
    assert on_disk(data_dir, "in 2222", "1111-2222", "1111 2223") == {}


def test_a_topic_finds_its_slot_under_another_name(memory):
    memory.add("u", "26", slot="shoe_size")
    assert len(memory.search("u", "26", topic="size of shoes")) == 1
    assert memory.purge("u", topic="size of shoes").total == 1
