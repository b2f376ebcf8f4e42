"""Answering from articles: citing, saying that nothing answers, and getting a person."""

import re

import pytest
from fakes import claims, command, note, noted

from najimi.nodes.reply.citing import Marks, passage_lines
from najimi.nodes.reply.prompt import HowToReply, Prompt
from najimi.nodes.reply.reply_guard import ReplyGuard
from najimi.nodes.small_model.reply import how_to_reply
from najimi.stores.layers import unanswered
from najimi.stores.records import Hit
from najimi.text.sentences import question_in
from najimi.text.sources import Source, source_lines, sources_of, without_sources

RESET = "https://help.example.com/articles/360012345678-reset"
FILES = {
    "pack.yaml": "name: flats\nactions:\n  book:\n    confirm: Shall I book {day}?\n"
    "    done: Booked.\n"
    "details:\n  day: {description: The day, choices: [Monday, Friday, Sunday], ask: 'Which day?'}",
    "tools.py": 'def book(day: str):\n    """Book a repair."""\n    return {}\n',
    "workflows/repair.yaml": """
name: repair
version: 1.0
description: Book a repair.
examples: [Please repair my heater]
steps:
  - collect: day
  - {if: day == "Sunday", end: closed, say: We are closed on Sundays.}
  - {call: book, with: {day: day}}
""",
    "articles/kestrel.md": f"---\ntitle: How do I reset the Kestrel?\nurl: {RESET}\n---\n\n"
    "To reset the Kestrel router, hold its button for 10 seconds.",
    "articles/parking.md": "# Parking\n\nParking permits cost $7 a month.",
}
KESTREL = Source("How do I reset the Kestrel?", RESET)
OFFER = "Would you like me to pass this to a person?"


@pytest.fixture
def desk(open_assistant, tmp_path):
    for name, text in FILES.items():
        path = tmp_path / "flats" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return open_assistant(pack=tmp_path / "flats")


@pytest.fixture
def say(desk, model):
    def say(text, *commands, reply=None, thread="t", **options):
        model.readings[text] = [{**it, "quote": it["quote"] or text} for it in commands]
        model.replies += [reply] if reply else []
        return desk.send("u", text, thread, **options)

    return say


def ask(standalone="", quote=""):
    return command("ask", quote, value=standalone)


def repair(day=None, do="start"):
    return [
        command(do, "", "repair"),
        *([command("set", day, "repair", "day", day)] if day else []),
    ]


def citing(words, reply):
    """A reply with the mark of the passage that holds the words."""
    return lambda prompt: reply.format(re.search(rf"(\[S\d+\]) .*{words}", prompt[0].text)[1])


def gaps(desk):
    with desk.services.store.ledger.read("u") as reader:
        return [it.question for it in unanswered.find(reader)]


def test_a_follow_up_is_searched_as_it_stands_alone_and_cited(say, desk, model):
    say("My device is a Kestrel", thread="earlier").verdict()
    assert "[S1]" not in model.last_prompt
    assert "[?]" not in model.last_prompt

    streamed, asked = [], ask("Kestrelの初期化方法は？\nHow to reset the Kestrel router?")
    reply = citing("10 seconds", "{} ボタンを10秒間押してください。[S9]")
    turn = say("初期化するには？", asked, reply=reply, message_id="m", on_text=streamed.append)
    assert "Kestrel" in str(model.situations[-1]["memory"])
    assert model.situations[-1]["translate_into"] == "en"
    assert turn.reply == f"ボタンを10秒間押してください。\n\n出典：{KESTREL.title} - {RESET}"
    assert ("".join(streamed), turn.sources, model.drafts) == (turn.reply, [KESTREL], [])
    assert say("初期化するには？", message_id="m").sources == [KESTREL]
    assert gaps(desk) == []


def test_articles_alone_make_a_pack(open_assistant, model, tmp_path):
    (path := tmp_path / "flats" / "articles" / "parking.md").parent.mkdir(parents=True)
    path.write_text(FILES["articles/parking.md"])
    assistant, model.reply = open_assistant(pack=tmp_path / "flats"), "[S1] It is $7 a month."
    assert assistant.send("u", "What do parking permits cost?").sources == [Source("Parking")]


def test_a_source_follows_a_gates_question_which_a_yes_still_answers(say):
    text, asked = "Repair it on Monday. What is parking?", ask("Parking permits cost?", "parking")
    turn = say(text, *repair("Monday"), asked, reply=citing("permits", "{} It is $7 a month."))
    assert turn.reply == "It is $7 a month. Shall I book Monday?\n\nSource: Parking"
    assert say("Yes").action.status == "done"


@pytest.mark.parametrize(
    ("text", "reply", "offer", "yes"),
    [
        ("Can I smoke on the balcony?", "[?] I don't know. Shall I ask?", OFFER, "Yes"),
        (
            "ベランダで喫煙できますか？",
            "[?]",
            "分かりかねます。担当者におつなぎしましょうか？",
            "はい",
        ),
    ],
)
def test_an_unanswered_question_is_a_gap_and_a_yes_gets_a_person(
    say, desk, text, reply, offer, yes
):
    turn = say(text, ask(), reply=reply)
    assert turn.reply.endswith(offer)
    assert "Shall I" not in turn.reply
    assert (gaps(desk), turn.step["unanswered"]) == ([text], [text])
    assert say(yes).action.status == "handed_over"

    say(text, ask(), reply=reply, thread="other")
    assert say("No", thread="other").action is None
    assert say(yes, command("confirm", yes), thread="other").action is None


def test_only_what_was_left_unanswered_on_the_record_is_a_gap(say, desk):
    assert say("How much?", ask(), reply="Which do you mean?").reply == "Which do you mean?"
    assert say("Lovely day", reply="[?] It is.").reply == "It is."
    say("Secretly, may I sublet?", ask(), command("private", ""), reply="[?] No.", thread="p")
    hidden = say("May I sublet?", ask(), reply="[?] No idea.", thread="off", off_the_record=True)
    assert OFFER not in hidden.reply
    assert gaps(desk) == []

    reply = citing(
        "permits", "{} It is $7. [? Is there bicycle parking?] I can't say for bicycles."
    )
    turn = say("What do parking permits cost, also for bicycles?", ask(), reply=reply)
    assert turn.reply == f"It is $7. I can't say for bicycles. {OFFER}\n\nSource: Parking"
    assert gaps(desk) == ["Is there bicycle parking?"]
    assert say("Please do", command("confirm", "")).action.status == "handed_over"


def test_an_answer_that_is_only_a_made_up_link_is_no_answer(say, desk, model):
    model.reply = "[S1] Apply at https://help.example.com/permits."
    turn = say(text := "Where is the form for parking permits?", ask())
    assert (turn.reply.endswith(f"rather not guess. {OFFER}"), gaps(desk)) == (True, [text])


def test_beside_a_gate_a_person_is_mentioned_and_the_yes_is_the_gates(say):
    turn = say("Monday. Is he tall?", *repair("Monday"), ask(quote="Is he tall?"), reply="[?]")
    assert turn.reply.endswith("You can ask me for a person. Shall I book Monday?")
    assert say("Yes").action.status == "done"


def test_whoever_wants_a_person_if_the_desk_cannot_help_gets_one_only_then(say):
    or_person = command("or_person", "")
    assert say("Repair it, or get me a human", *repair(), or_person).action is None
    turn = say("Sunday")
    assert ("closed" in turn.reply, turn.action.status) == (True, "handed_over")

    say("Monday, or a human", *repair("Monday"), or_person, thread="served")
    assert say("Yes", thread="served").action.status == "done"
    for thread, wish in (("asks", ask()), ("unserved", command("unserved", ""))):
        turn = say("Pets? Or a human", wish, or_person, reply="[?] I don't know.", thread=thread)
        assert (turn.action.status, OFFER in turn.reply) == ("handed_over", False)


def test_yes_and_another_confirms_the_first_and_starts_the_second(say):
    say("Repair it on Monday", *repair("Monday"))
    turn = say(
        "Yes, and book another on Friday", command("confirm", "Yes"), *repair("Friday", "another")
    )
    assert (turn.action.status, turn.action.arguments) == ("done", {"day": "Monday"})
    assert turn.reply.endswith("Shall I book Friday?")
    assert say("Yes").action.arguments == {"day": "Friday"}


def test_advice_that_failed_is_shown_beside_the_passages(say, model):
    said = "The wifi drops. Holding the button did nothing."
    tried = note("tried", "Holding the button did nothing", result="failed")
    model.verdicts.append(noted(note("problem", "The wifi drops"), tried))
    say(said, thread="earlier").verdict()
    say("Any ideas?", ask("How to reset the Kestrel router?"))
    assert 'did nothing" It did not help' in model.last_prompt


def test_a_model_is_asked_about_claims_only_when_the_patterns_doubt_an_answer(say, model):
    model.claim_checks.append(claims(cleared=[1]))
    doubted = citing("10 seconds", "{} Hold the button. Your router has been reset. It restarts.")
    turn = say("How to reset the Kestrel router?", ask(), reply=doubted)
    assert turn.reply.startswith("Hold the button. Your router has been reset. It restarts.")
    assert len(model.drafts) == 1


class SmallReplier:
    """Replies by the small model's steps. A text answers only a question about resetting."""

    def __init__(self, reader):
        self.reader, self.at_once = reader, 1

    def choose(self, messages, options):
        text, _, question = messages[-1].text.rpartition("Question:")
        says_yes = "company" in options or ("reset" in text and "reset" in question)
        return [float(says_yes), *[0.0] * (len(options) - 1)]

    async def answer(self, question):
        if isinstance(question, HowToReply):
            return how_to_reply(self, question)
        return await self.reader.answer(question)


def test_the_small_model_quotes_a_passage_or_says_that_it_does_not_know(say, desk, model):
    desk.services.interpreter = SmallReplier(desk.services.interpreter)
    turn = say("How to reset the Kestrel router?", ask())
    assert ("hold its button for 10 seconds." in turn.reply, turn.sources) == (True, [KESTREL])
    turn = say(text := "Is the Kestrel router waterproof?", ask())
    assert turn.reply == f"Sorry, I don't have an answer to that. {OFFER}"
    assert (gaps(desk), model.prompts) == ([text], [])


def test_with_no_answer_the_small_model_quotes_the_customers_own_detail(say, desk):
    desk.services.interpreter = SmallReplier(desk.services.interpreter)
    desk.memory.add("u", "Deliveries go to Kobe.", slot="address")
    desk.memory.add("u", "Call 555-0142.", slot="phone")
    assert '"Deliveries go to Kobe." Would' in say("Where do my deliveries go?", ask()).reply
    assert "Kobe" not in say("Do deliveries go out on Sundays?", ask(), thread="other").reply


@pytest.mark.parametrize(
    ("written", "sent", "cited", "lacking"),
    [
        ("[S1] One. [S2] Two.", " One. Two.", "ab", []),
        ("One [S1]. Two. [S2][S7]\n2. Next [S", "One. Two.\n2. Next", "ab", []),
        ("はい【S2】。[S1, S2] 次です。", "はい。次です。", "bab", []),
        (
            "Use a[1] or [Save].  [Sx] [?] No. [? Cats?]",
            "Use a[1] or [Save].  [Sx] No.",
            "",
            ["", "Cats?"],
        ),
    ],
)
def test_marks_are_stripped_wherever_the_stream_is_cut(written, sent, cited, lacking):
    for size in (1, 2, 3, 7, 99):
        marks = Marks([Hit(id=it, text="", layer="knowledge", score=1) for it in "ab"])
        pieces = [marks.strip(written[at : at + size]) for at in range(0, len(written), size)]
        marks.finish()
        assert "".join(pieces) == sent.lstrip()
        assert ("".join(it.id for it in marks.cited), marks.unanswered) == (cited, lacking)


STEPS = """\
Update to v2.10.3 from https://dl.example.com/fw?id=7&os=mac#top first.
1. Click Next.
2. Edit config.yaml:
```
ports[0] = {
  retry: 3
}
ports[1] = {
  retry: 3
}
```
3. Click Next.
   Source: HDMI
Use (https://dl.example.com/a.pdf)(PDF) or https://dl.example.com/%E7%94%B3%E8%BE%BC
Write to care@example.com within 14 days."""


@pytest.mark.parametrize(
    ("written", "sent"),
    [
        (STEPS, STEPS),
        (
            "See [it](https://dl.example.com/fw?id=7&os=mac).",
            "See it (https://dl.example.com/fw?id=7&os=mac).",
        ),
        ("dl.example.com/fw?id=7&os=macをご覧ください。", None),
        ("See https://dl.example.com/fw.", ""),
        ("こちらhttps://dl.example.com/formです。", ""),
        ("See [the form](https://forms.example.org/a).", ""),
        ("See example.net/help or ask.", ""),
        ("Write to billing@example.com.", ""),
        ("Done reading?\n\nSource: My own idea", "Done reading?"),
        ("Done reading?\n\n**Sources:** My own idea", "Done reading?"),
        ("Done reading?\n\n[Source: Mine](https://dl.example.com)", "Done reading?"),
        ("Get https://DL.example.com/a.pdf.", None),
        ("https://dl.example.com/申込をご覧ください。", None),
        ("https://dl.example.com/解約フォームをご覧ください。", ""),
        ("See acme.app/forms.", ""),
        ("Write to billing@acme.de.", ""),
        ("Mail [care@example.com](mailto:care@example.com).", "Mail care@example.com."),
    ],
)
def test_a_right_answer_passes_whole_and_a_made_up_link_or_source_does_not(written, sent):
    passage = Hit(id="a", title="Updates", text=STEPS, layer="knowledge", score=1)
    guard = ReplyGuard(Prompt([], [STEPS], [], [], passages=[passage]), lambda _: None, short=True)
    for character in written:
        guard.write(character)
    guard.finish()
    assert guard.sent.strip() == (written if sent is None else sent)


def test_words_that_a_reply_repeats_are_neither_a_source_nor_a_mark():
    for pieces in (["Noted: x\n\nSource: A - https://a.example"], ["Noted.\n\n", "出典：規約"]):
        guard = ReplyGuard(Prompt([], [], [], []), lambda _: None)
        for piece in pieces:
            guard.say(piece)
        assert sources_of(guard.sent) == []
    passage = Hit(id="a", text="Click ［？］ or [S2].", layer="knowledge", score=1)
    assert "Click (？) or (S2)." in passage_lines([passage])[0]


def test_no_rewording_keeps_a_private_turn_or_a_purged_fact(say, desk):
    say("Keep this private: I have diabetes", command("private", ""))
    say(text := "Is there a fridge for it?", ask("Is there a fridge for insulin?"), reply="[?]")
    assert gaps(desk) == [text]

    say("My device is a Kestrel", thread="earlier").verdict()
    say("防水ですか？", ask("ケストレルは防水ですか？"), reply="[?]", thread="later").verdict()
    say("Is my device safe?", ask(), reply="[?]", thread="last").verdict()
    assert len(gaps(desk)) == 3
    desk.memory.purge("u", topic="Kestrel")
    assert not any("ケストレル" in question for question in gaps(desk))
    assert text in gaps(desk)


def test_sources_are_read_back_from_a_reply_and_are_no_question():
    sources = [Source("Why - and how?"), KESTREL]
    reply = f"Like so.\n\n{source_lines([*sources, KESTREL], 'en')}"
    assert (sources_of(reply), without_sources(reply)) == (sources, "Like so.")
    assert question_in(reply) is None
