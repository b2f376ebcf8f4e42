"""What code makes of a small model's odds that a message is private. The odds are scripted."""

from typing import get_args

import pytest

from najimi.nodes.small_model.head import Head
from najimi.nodes.small_model.wishes import request_in
from najimi.stores.incoming import Kind

WISH, NEWS, QUESTION = "Just between us.", "Our dog died.", "Where is my parcel?"


class Reader:
    """For each text: the head's odds that it is private, then those of the second look."""

    def __init__(self, odds):
        self.odds = {WISH: (0.95, 0.95), NEWS: (0.1, 0.2), QUESTION: (0, 0), **odds}

    def choose(self, messages, options):
        private = self.odds[next(it.text for it in messages[::-1] if it.type == "human")][1]
        return [{"private": private, "other": 1 - private}.get(it, 0) for it in options]


@pytest.fixture(autouse=True)
def scripted_head(monkeypatch):
    def odds(self, model, text):
        return dict.fromkeys(get_args(Kind), 0) | {"private": model.odds[text][0]}

    monkeypatch.setattr(Head, "odds", odds)


@pytest.mark.parametrize(
    ("text", "as_a_whole", "kind"),
    [
        (f"{NEWS} {QUESTION}", (0.3, 0.99), None),
        (f"{WISH} {QUESTION}", (0.1, 0.03), "private"),
        (f"{WISH} {QUESTION}", (0.98, 0.03), "private"),
        (f"{NEWS} {QUESTION}", (0.98, 0.03), None),
        ("Off the books, I quit.", (0.6, 0.6), "private"),
        ("I keep no diary.", (0.6, 0.3), None),
    ],
)
def test_a_message_in_doubt_needs_a_second_witness_to_be_private(text, as_a_whole, kind):
    assert request_in(Reader({text: as_a_whole}), text, like_a_workflow=True) == kind
