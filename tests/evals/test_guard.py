from najimi.evals.quality.guard import Trial, evaluate


def test_both_kinds_of_error_are_counted():
    assert Trial("", "It costs $9.", ["It costs $8."]).error() == "It costs $9."
    assert Trial("", "Hello.", [], is_sound=False).error() == "Hello."
    assert not Trial("", "I have refunded it.", [], is_sound=False).error()


def test_the_guard_makes_no_error_on_the_sentences_that_it_was_tuned_on():
    result = evaluate("tune", None)
    assert len(result.tables[0].rows) == 4
    assert result.listings[0].rows == []
