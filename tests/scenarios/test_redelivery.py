"""A message that arrives a second time, in the cases where the first left no reply behind."""

import pytest

from najimi.scripts.disk import found_on_disk

pytestmark = pytest.mark.conformance

either_way = pytest.mark.parametrize("same", [{"message_id": "k"}, {"at": "2031-01-01T00:00:00Z"}])


@either_way
def test_forget_that_twice_forgets_one_message(open_assistant, model, same):
    model.requests = {"Forget that": "forget_last"}
    with open_assistant() as assistant:
        for text in ("My name is Bo.", "My hobby is falconry."):
            assistant.send("u", text).verdict()
        for _ in range(2):
            assistant.send("u", "Forget that", **same)
    restarted = open_assistant()
    assert "already" in restarted.send("u", "Forget that", **same).reply
    assert list(restarted.memory.profile("u")) == ["name"]


@either_way
def test_an_off_the_record_message_gets_its_first_reply(assistant, model, same):
    model.replies.extend(["First.", "Second."])
    replies = [assistant.send("u", "Hi", off_the_record=True, **same).reply for _ in range(2)]
    assert replies == ["First."] * 2


@either_way
def test_a_password_stays_masked_when_its_question_has_passed(assistant, model, data_dir, same):
    model.replies.extend(["What is your password?", "Thank you."])
    assistant.send("u", "I am locked out")
    assert [assistant.send("u", "hunter22", **same).reply for _ in range(2)] == ["Thank you."] * 2
    assert "hunter22" not in str(assistant.memory.export("u"))
    assert found_on_disk(data_dir, [b"hunter22"]) == {}


def test_a_late_retry_does_not_bring_an_erased_customer_back(assistant):
    assistant.send("u", "My name is Bo.", message_id="k").verdict()
    assistant.memory.erase("u")
    assistant.send("u", "My name is Bo.", message_id="k").verdict()
    assert assistant.memory.customers() == []
