import pytest

PERSON = "Let me talk to a person."


@pytest.fixture
def ask_for_a_person():
    def ask(assistant, user="u", thread="t"):
        turn = assistant.send(user, PERSON, thread)
        assert turn.action.status == "handed_over"
        return turn.action

    return ask
