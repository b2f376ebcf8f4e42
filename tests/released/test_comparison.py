"""The comparison itself: what it lets pass, and what it does not."""

import pytest
from interface.comparison import breaks
from interface.json_schema import input_fields, output_fields
from interface.python import signature

RELEASED = {"send()": signature(lambda user, text, thread="default": None)}
TEXT, TEXT_OR_NULL = {"type": "string"}, {"anyOf": [{"type": "string"}, {"type": "null"}]}


@pytest.mark.parametrize(
    ("send", "complaint"),
    [
        (lambda user, text: None, "thread is gone"),
        (lambda user, text, topic="default": None, "thread is gone"),
        (lambda user, text, thread="default", *, pack: None, "pack is newly required"),
        (lambda user, text, thread: None, "thread is newly required"),
        (lambda text, user, thread="default": None, "user has lost ['position 0']"),
        (lambda user, text, *, thread="default": None, "thread has lost ['position 2']"),
        (lambda user, text, thread="main": None, "thread has lost [\"default 'default'\"]"),
    ],
    ids=["removed", "renamed", "new", "no default", "reordered", "keyword only", "other default"],
)
def test_a_change_that_breaks_a_caller_is_named(send, complaint):
    assert complaint in "\n".join(breaks(RELEASED, {"send()": signature(send)}))


def test_a_renamed_function_is_named():
    assert breaks(RELEASED, {"say()": RELEASED["send()"]}) == ["send() is gone"]


def test_additions_pass():
    send = signature(lambda user, text="", thread="default", at=None, *, workflow=None: None)
    assert breaks(RELEASED, {"send()": send, "merge()": signature(lambda user: None)}) == []


@pytest.mark.parametrize(
    ("fields", "properties", "required", "is_broken"),
    [
        (input_fields, {"id": TEXT, "new": TEXT}, ["id", "new"], True),
        (output_fields, {"id": TEXT, "new": TEXT}, ["id", "new"], False),
        (input_fields, {"id": TEXT}, [], False),
        (output_fields, {"id": TEXT}, [], True),
        (input_fields, {"id": TEXT_OR_NULL}, ["id"], False),
        (output_fields, {"id": TEXT_OR_NULL}, ["id"], True),
    ],
)
def test_requests_may_loosen_and_responses_may_tighten(fields, properties, required, is_broken):
    released = fields({"properties": {"id": TEXT}, "required": ["id"]})
    today = fields({"properties": properties, "required": required})
    assert bool(breaks({"body": released}, {"body": today})) == is_broken
