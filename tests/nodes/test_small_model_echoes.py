"""A small model's reply never takes the customer's words about themself for its own."""

import pytest

from najimi.nodes.small_model.echoes import speaks_as_the_customer


@pytest.mark.parametrize(
    ("message", "reply"),
    [
        ("I go by Jo.", "I go by Jo, how can I assist you today?"),
        ("I’m a nurse.", "I am a nurse, nice to meet you."),
        ("Call me Jo.", "Hello, I'm Jo."),
        ("We've moved to Hull.", "We have just moved to Hull, how exciting!"),
        ("My dog is called Rex.", "My dog Rex, what a good name."),
        ("I'll be away in May.", "I will be away in May."),
        ("私は看護師です。", "私は看護師をしております。"),
        ("はじめまして、高野と申します。", "高野と申します、よろしくお願いいたします。"),
    ],
)
def test_the_customers_words_in_the_first_person_are_spotted(message, reply):
    assert speaks_as_the_customer(reply, message)


@pytest.mark.parametrize(
    ("message", "reply"),
    [
        ("I go by Jo.", "I see that you go by Jo."),
        ("Call me Jo.", "I'll call you Jo."),
        ("I'm sorry, I can't log in.", "I'm sorry that you can't log in."),
        ("I need help.", "I'm here to help."),
        ("私は看護師です。", "看護師をされているのですね。"),
        ("今日は寒いです。", "今日は寒いですね。"),
        ("高野です。よろしくお願いします。", "よろしくお願いします。"),
    ],
)
def test_an_acknowledgement_in_the_assistants_own_voice_passes(message, reply):
    assert not speaks_as_the_customer(reply, message)
