"""An answer that cannot be used is a failure, and is never read as "no" or "nothing"."""

import asyncio

import pytest

from najimi.errors import ModelError
from najimi.models.chat import Chat
from najimi.nodes.privacy.targets import WhichAreMeant
from najimi.nodes.understanding.privacy import WhichArePrivate
from najimi.stores.db import tables

LESSON = "Title: Freezing video\nWhen: the video keeps freezing\nDo: suggest lower quality"


@pytest.mark.parametrize(
    "answers",
    [["It is hard to say."], ["No idea"], ["yes/no"], ["わかりません"], ["Yes", "I cannot help."]],
)
def test_a_review_fails_and_leaves_the_thread_to_be_reviewed(assistant, model, answers):
    assistant.send("u", "The video keeps freezing").verdict()
    model.replies += answers
    with pytest.raises(ModelError):
        assistant.lessons.review("u", "default")
    with assistant.services.store.ledger.read("u") as reader:
        assert [row["reviewed_at"] for row in reader.rows(tables.threads)] == [None]


@pytest.mark.parametrize(
    ("answer", "solved"), [("**Yes**", True), ("No, it was not.", False), ("はい。", True)]
)
def test_a_plain_verdict_is_read(assistant, model, answer, solved):
    assistant.send("u", "The video keeps freezing").verdict()
    model.replies += [answer, LESSON]
    assert assistant.lessons.review("u", "default").solved is solved


def test_a_number_that_was_not_on_the_list_is_a_failure(gemini, memory):
    memory.add("u", "Keeps bees")
    chat = Chat(None, gemini.settings())
    gemini.generated.add({"numbers": [1]})
    with pytest.raises(ModelError, match="not shown"):
        asyncio.run(chat.answer(WhichAreMeant("Forget the bees", memory.search("u", "bees"))))
    gemini.understood.add({"private": [1], "off_record": []})
    with pytest.raises(ModelError, match="not shown"):
        asyncio.run(chat.answer(WhichArePrivate(["Keep this to yourself"])))
