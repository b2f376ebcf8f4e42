"""What code makes of a small model's answers. The answers themselves are scripted."""

import pytest

from najimi.errors import ModelError
from najimi.nodes.judge.proposal import KnownCase, Nearby, ToJudge
from najimi.nodes.small_model import facts, heads, junk, kinds, relations
from najimi.nodes.small_model.asking import as_shown
from najimi.nodes.small_model.clauses import LONGEST_PIECE, clauses, pieces
from najimi.nodes.small_model.head import Head
from najimi.nodes.small_model.judging import propose
from najimi.stores.case_records import Case
from najimi.stores.records import now


@pytest.fixture(autouse=True)
def scripted_head(monkeypatch):
    def odds(self, model, text):
        if self is heads.STANDS_ALONE:
            return {"yes": float(text not in model.unsuitable)}
        if self is heads.SUPPORT:
            return {it: float(it == model.roles.get(text, "none")) for it in self.examples}
        label = model.kinds.get(text, "general")
        if self is heads.ROLES:
            role = model.roles.get(text, "fact" if label in ("profile", *kinds.KEPT) else "none")
            return {it: float(it == role) for it in heads.ROLES.examples}
        model.seen.append(self.question.about(text))
        chosen = kinds.KEPT if label == "profile" else [label]
        chosen = ["ended"] if model.facts.get(text, "").startswith("ended") else chosen
        return {it: (it in chosen) / len(chosen) for it in kinds.KEPT | kinds.DISCARDED}

    monkeypatch.setattr(Head, "odds", odds)


class ScriptedModel:
    """Answers each question by its text: kinds and relations with a label, facts with lines."""

    def __init__(self, kinds=None, facts=None, relations=None, probability=0.995, **more):
        self.roles, self.unsuitable = more.get("roles", {}), more.get("unsuitable", ())
        self.kinds, self.facts, self.relations = kinds or {}, facts or {}, relations or {}
        self.probability = probability
        self.seen = []

    def choose(self, messages, options):
        answer = self._rest_of_answer(messages)
        (chosen,) = [option for option in options if answer.startswith(option)]
        rest = (1 - self.probability) / (len(options) - 1)
        return [self.probability if option == chosen else rest for option in options]

    def copy_span(self, messages, source):
        span = self._rest_of_answer(messages).split("\n")[0].strip()
        assert span in source
        return span

    def _rest_of_answer(self, messages):
        self.seen.append(messages)
        text = next(message.text for message in reversed(messages) if message.type == "human")
        if messages[0].text == relations.QUESTION.instructions.strip():
            return self.relations.get(text.split("Old: ")[-1], "separate")
        if messages[0].text == junk.THINGS.instructions.strip():
            return "software" if text == "Lightroom" else "machine"
        return self.facts[text].removeprefix(messages[-1].text if messages[-1].type == "ai" else "")


def judge(sentence, lines, nearby=(), kinds=None, **script):
    model = ScriptedModel({sentence: "profile", **(kinds or {})}, {sentence: lines}, **script)
    return propose(model, ToJudge(sentence, tuple(nearby))).operations


def test_a_discarded_message_costs_one_question_and_says_why():
    model = ScriptedModel({"Where do I live?": "question"})
    proposal = propose(model, ToJudge("Where do I live?", (Nearby("address", "Kobe", "In Kobe."),)))
    assert proposal.operations == []
    assert "a question" in proposal.reason
    assert len(model.seen) == 1


def test_each_fact_of_a_sentence_gets_its_own_clause():
    clauses = {"I'm Mika": "name", "I live in Shibuya": "home", "where's my box?": "question"}
    lines = "name: Mika\nhome: Shibuya\nother: box\nsure"
    found = judge("I'm Mika and I live in Shibuya, where's my box?", lines, kinds=clauses)
    assert [(each.slot, each.value, each.quote) for each in found] == [
        ("name", "Mika", "I'm Mika"),
        ("address", "Shibuya", "I live in Shibuya"),
    ]


@pytest.mark.parametrize(
    ("sentence", "value", "request_", "quote"),
    [
        ("Until Friday, I'm away, so hold it.", "away", "hold it.", "Until Friday, I'm away"),
        ("金曜まで、留守なので、保管して。", "留守", "保管して。", "金曜まで、留守なので"),
    ],
)
def test_a_quote_keeps_the_date_and_drops_the_request(sentence, value, request_, quote):
    (operation,) = judge(sentence, f"other: {value}\nsure", kinds={request_: "task"})
    assert operation.quote == quote


def test_the_question_asked_is_shown_but_never_quoted():
    shown = "(Asked: What is your name?) Mika"
    model = ScriptedModel({shown: "profile"}, {shown: "name: Mika\nsure"})
    (operation,) = propose(model, ToJudge("Mika", asked="Hello. What is your name?")).operations
    assert (operation.slot, operation.quote) == ("name", "Mika")


def test_reply_style_is_one_of_the_two_styles():
    (operation,) = judge("短くして。", "length: concise\nsure")
    assert (operation.slot, operation.value) == ("reply_style", "concise")


def test_a_doubtful_slot_cannot_close_a_true_value():
    (home,) = judge("I love Kobe.", "home: Kobe\nsure", probability=0.7)
    (hobby,) = judge("I love Kobe.", "likes: Kobe\nsure", probability=0.7)
    assert (home.slot, hobby.slot) == (None, "hobbies")


def test_only_a_hedge_brings_confidence_low():
    (hedged,) = judge("Gold, I think.", "plan: Gold\nmaybe")
    (plain,) = judge("I'm on Gold.", "plan: Gold\nsure")
    assert hedged.confidence < 0.6 < plain.confidence


DEVICES = (Nearby("devices", "printer", "I own a printer."), Nearby("devices", "iPad", "My iPad."))


def test_an_ending_deletes_the_memory_that_it_ends():
    (operation,) = judge(
        "I gave my tablet away.", "ended: tablet\nsure", DEVICES, relations={"My iPad.": "ended"}
    )
    assert (operation.action, operation.target) == ("delete", 1)


def test_an_ending_of_nothing_known_is_kept_outside_every_slot():
    (operation,) = judge("I gave my tablet away.", "ended: tablet\nsure", DEVICES)
    assert (operation.action, operation.slot, operation.target) == ("insert", None, None)


def test_one_more_device_replaces_none():
    (operation,) = judge(
        "I got a scanner.", "device: scanner\nsure", DEVICES, relations={"My iPad.": "changed"}
    )
    assert (operation.action, operation.many) == ("insert", True)


def test_a_rewording_in_another_language_is_a_repeat():
    nearby = (*DEVICES, Nearby("address", "Kobe", "I live in Kobe."))
    (operation,) = judge(
        "神戸在住です。", "home: 神戸\nsure", nearby, relations={"I live in Kobe.": "same"}
    )
    assert (operation.action, operation.target) == ("repeat", 2)


def test_a_changed_digit_is_no_repeat_whatever_the_model_says():
    nearby = [Nearby("phone", "555-0101", "It's 555-0101.")]
    (operation,) = judge(
        "It's 555-0102.", "phone: 555-0102\nsure", nearby, relations={"It's 555-0101.": "same"}
    )
    assert operation.action == "insert"


def test_a_free_fact_updates_the_one_it_changes():
    nearby = [Nearby(None, "12", "My locker is 12.")]
    (operation,) = judge(
        "My locker is 40.", "other: 40\nsure", nearby, relations={"My locker is 12.": "changed"}
    )
    assert (operation.action, operation.target) == ("update", 0)


def test_a_model_that_repeats_itself_gives_the_fact_once():
    assert len(judge("I'm Mika.", "name: Mika\n" * 9)) == 1


def test_a_failure_is_not_an_empty_proposal():
    class Broken(ScriptedModel):
        def choose(self, messages, options):
            raise ModelError("out of memory")

    with pytest.raises(ModelError):
        propose(Broken({"I'm Mika.": "profile"}), ToJudge("I'm Mika."))


def test_customer_text_stays_out_of_the_prefix_that_is_cached_on_disk():
    model = ScriptedModel({"I'm Zebedee.": "profile"}, {"I'm Zebedee.": "name: Zebedee\nsure"})
    propose(model, ToJudge("I'm Zebedee.", (Nearby("name", "Zeb", "Call me Zeb."),)))
    assert len({messages[0].text for messages in model.seen}) == 3
    for messages in model.seen:
        (end,) = [at for at, each in enumerate(messages) if each.additional_kwargs.get("static")]
        assert not any("Zeb" in message.text for message in messages[: end + 1])


@pytest.mark.parametrize("unit", ["word{} ", "語{}", "clause {}, "])
def test_a_run_on_message_is_read_whole_in_short_pieces(unit):
    message = "".join(unit.format(number) for number in range(900))
    found = pieces(message)
    assert max(map(len, found)) <= LONGEST_PIECE
    assert "".join(found).replace(" ", "") == message.replace(" ", "")


def test_a_number_is_not_cut_at_its_comma():
    assert clauses("I pay 1,200 yen, monthly") == ["I pay 1,200 yen, ", "monthly"]


def test_the_examples_use_only_labels_that_are_scored():
    assert set(heads.KINDS.examples) == {*kinds.KEPT, *kinds.DISCARDED}
    assert set(relations.QUESTION.examples.values()) == set(relations.RELATIONS)
    lines = [line for answer in facts.QUESTION.examples.values() for line in answer.split("\n")]
    assert {line.split(":")[0] for line in lines} == {*facts.SLOT_OF, *facts.CLOSINGS}


def test_e1_a_complaint_tells_of_a_device_only_if_the_value_is_one():
    complaint = "My file system is full."
    script = {"kinds": {complaint: "device"}, "roles": {complaint: "problem"}}
    unsuitable = ["Hardware they own: file system"]
    assert judge(complaint, "device: file system\nsure", **script, unsuitable=unsuitable) == []
    assert len(judge(complaint, "device: file system\nsure", **script)) == 1
    script["kinds"] = {complaint: "other"}
    assert judge(complaint, "other: file system is full\nsure", **script) == []


def test_a_lasting_sentence_whose_value_does_not_suit_is_kept_outside_any_slot():
    said = {"kinds": {"I like it hot.": "likes"}, "unsuitable": ["Hobby or taste: it"]}
    (kept,) = judge("I like it hot.", "likes: it\nsure", **said)
    assert (kept.slot, kept.quote) == (None, "I like it hot.")


def test_e5_the_same_words_with_a_not_replace_the_memory():
    old = Nearby(None, "ring the bell", "Please ring the bell.")
    script = {"kinds": {"Please do not ring the bell.": "other"}, "relations": {old.text: "same"}}
    (it,) = judge("Please do not ring the bell.", "other: ring the bell\nsure", [old], **script)
    assert (it.action, it.target) == ("update", 0)


def test_software_is_no_device():
    said = "My Lightroom is slow."
    script = {"kinds": {said: "device"}, "roles": {said: "problem"}}
    assert judge(said, "device: Lightroom\nsure", **script) == []


def test_a_fact_is_found_in_its_own_clause_of_a_complaint():
    said, aside = "The page has no labels, because I am blind.", "I am blind."
    model = ScriptedModel(
        {said: "health", aside: "health"}, {aside: "health: blind\nsure"}, roles={said: "asks"}
    )
    (operation,) = propose(model, ToJudge(said)).operations
    assert (operation.slot, operation.quote) == ("needs", aside)


def test_two_loose_facts_in_one_clause_keep_its_words_once():
    found = judge("I keep bees on the roof.", "other: bees\nother: roof\nsure")
    assert [it.quote for it in found] == ["I keep bees on the roof."]


@pytest.mark.parametrize(("probability", "relation"), [(0.85, "separate"), (0.95, "changed")])
def test_only_a_clear_change_ends_a_fact(probability, relation):
    model = ScriptedModel(relations={"I coach a team.": "changed"}, probability=probability)
    assert relations.relation_of(model, "I am busy with exams.", "I coach a team.") == relation


@pytest.mark.parametrize(
    ("memory", "action"), [("My tablet.", "delete"), ("My printer.", "insert")]
)
def test_an_ending_that_names_a_memory_ends_it_though_the_odds_are_split(memory, action):
    class Torn(ScriptedModel):
        def choose(self, messages, options):
            return [0, 0.5, 0.5, 0] if "separate" in options else super().choose(messages, options)

    said = "I gave my tablet away."
    model = Torn({said: "profile"}, {said: "ended: tablet\nsure"})
    (operation,) = propose(model, ToJudge(said, (Nearby("devices", memory, memory),))).operations
    assert operation.action == action


def notes_in_a_case(message, roles, **given):
    case = KnownCase(Case(customer="u", text="No sound.", at=now(), marks=()), True, True)
    given = ToJudge(message, asked="Shall I open a ticket?", cases=(case,), **given)
    return [note.kind for note in propose(ScriptedModel(roles=roles), given).case_notes]


@pytest.mark.parametrize(("at_a_gate", "notes"), [(True, []), (False, ["failed"])])
def test_a_yes_at_a_gate_is_no_news_of_the_case(at_a_gate, notes):
    roles = {as_shown("Yes", "Shall I open a ticket?"): "failed"}
    assert notes_in_a_case("Yes", roles, read_as_empty=at_a_gate) == notes


@pytest.mark.parametrize(("message", "notes"), [("Yes", []), ("", ["fix"])])
def test_only_a_person_from_support_reports_a_fix(message, notes):
    done = "The ticket is open."
    assert notes_in_a_case(message, {done: "fix"}, support=done) == notes
