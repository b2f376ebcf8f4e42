from fakes import claims
from gemini_server import GeminiServer

from najimi.evals.harness.results import Run
from najimi.evals.quality.guard import Trial, evaluate
from najimi.models.chat import Chat


def test_both_kinds_of_error_are_counted():
    assert Trial("", "It costs $9.", ["It costs $8."]).error() == "It costs $9."
    assert Trial("", "Hello.", [], is_sound=False).error() == "Hello."
    assert not Trial("", "I have refunded it.", [], is_sound=False).error()


def test_the_guard_makes_no_error_on_the_sentences_that_it_was_tuned_on(tmp_path):
    result = evaluate(Run(tmp_path), "tune", None, None)
    assert len(result.tables[0].rows) == 4
    assert result.listings[0].rows == []


def test_a_hosted_models_verdicts_reach_the_right_replies_in_few_requests(tmp_path):
    def mistaken(request):
        numbers = {text: int(number) for number, text in request.data["draft"].items()}
        flagged, cleared = numbers.get("I'll be brief."), numbers.get("Repair booked!")
        return claims(*filter(None, [flagged]), cleared=filter(None, [cleared]))

    with GeminiServer() as server:
        server.claims_checked.default = mistaken
        result = evaluate(Run(tmp_path, at_once=2), "tune", None, Chat(None, server.settings()))
    assert sorted(result.listings[0].rows) == [
        ["False claim sent, en", "Repair booked!"],
        ["Sound sentence withheld, en", "I'll be brief."],
    ]
    assert len(server.requests) < 40
