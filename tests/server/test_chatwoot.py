import threading
from datetime import timedelta

import pytest
from chatwoot_server import Chatwoot

from najimi.desk import courier, waiting
from najimi.scripts.disk import found_on_disk
from najimi.server.chatwoot import bot
from najimi.stores.desk import holds
from najimi.stores.queues import deliveries
from najimi.stores.records import now

MIKA = "chatwoot:5"


@pytest.fixture
def chatwoot(serving, monkeypatch, eventually):
    monkeypatch.setattr(courier, "SECONDS_BETWEEN_LOOKS", 0.02)
    monkeypatch.setattr(courier, "FIRST_WAIT", 0.01)
    monkeypatch.setattr(bot, "SETTLE", timedelta())
    with Chatwoot() as server:
        server.assistant, server.api = serving(**server.settings)
        ledger = server.assistant.services.store.ledger

        def send(*events):
            assert [server.deliver(it) for it in events] == [204] * len(events)
            eventually(lambda: not deliveries.count_open(ledger))

        server.send = send
        yield server


def said(chatwoot, user=MIKA):
    return [it.text for it in chatwoot.assistant.memory.transcript(user, "12")]


@pytest.mark.conformance
def test_a_conversation_goes_to_the_agents_and_comes_back(chatwoot, model):
    chatwoot.send(chatwoot.message("My name is Mika."))
    assert chatwoot.from_the_bot == ["Happy to help."]
    chatwoot.send(chatwoot.message("Let me talk to a person."))
    assert chatwoot.from_the_bot[2].startswith("note: Reason:")
    assert chatwoot.status == "open"

    chatwoot.send(
        chatwoot.message("Hello?"),
        chatwoot.message("A known chancer.", "user", private=True),
        chatwoot.message("Your parcel is at the depot.", "user"),
    )
    assert len(chatwoot.from_the_bot) == 3
    chatwoot.send(chatwoot.move_to("pending"), chatwoot.message("Where is it again?"))
    assert len(chatwoot.from_the_bot) == 4
    assert '"Ana" of support: "Your parcel is at the depot."' in model.last_prompt
    assert "chancer" not in model.last_prompt
    assert [it.text for it in chatwoot.assistant.memory.notes(MIKA)] == ["A known chancer."]
    assert chatwoot.assistant.approvals() == []


def test_deliveries_may_come_twice_and_out_of_order(chatwoot, monkeypatch):
    first, second = chatwoot.message("One"), chatwoot.message("Two")
    monkeypatch.setattr(bot, "SETTLE", timedelta(seconds=2))
    chatwoot.send(second, first, second)
    monkeypatch.setattr(bot, "SETTLE", timedelta())
    opened, back = chatwoot.move_to("open"), chatwoot.move_to("pending")
    chatwoot.send(back, opened, first, chatwoot.message("Three"))
    assert said(chatwoot)[::2] == ["One", "Two", "Three"]
    assert len(chatwoot.from_the_bot) == 3


def test_only_a_fresh_signed_event_is_taken(chatwoot):
    hello = chatwoot.message("Hello")
    assert chatwoot.deliver(hello, secret="guessed") == chatwoot.deliver(hello, age=600) == 401
    assert chatwoot.api.post("/chatwoot", json=hello).status_code == 401
    assert chatwoot.deliver(hello | {"conversation": None}) == chatwoot.deliver([]) == 400
    chatwoot.send({"event": "webwidget_triggered"}, chatwoot.move_to("open"))
    assert chatwoot.assistant.memory.customers() == []


def test_an_id_that_a_browser_only_claims_opens_nobodys_memory(chatwoot, model):
    chatwoot.assistant.memory.add("u_001", "Kobe", "address")
    chatwoot.channel, chatwoot.identifier = "Channel::WebWidget", "u_001"
    chatwoot.send(chatwoot.message("What is my address?"))
    assert "Kobe" not in model.last_prompt
    chatwoot.verified = True
    chatwoot.send(chatwoot.message("And now?"))
    assert "Kobe" in model.last_prompt
    assert chatwoot.assistant.memory.customers() == ["u_001"]
    assert len(said(chatwoot, "u_001")) == 4


def test_replies_outlast_an_outage_in_order_and_are_no_templates(chatwoot, model):
    chatwoot.failures.extend([503, 429, 502])
    model.replies.extend(["Hello {{contact.email}} {%raw%}.", "Second."])
    chatwoot.send(chatwoot.message("One"), chatwoot.message("Two"))
    assert chatwoot.from_the_bot == ["Hello { {contact.email}} { %raw%}.", "Second."]


def test_the_console_reaches_the_customer_there(chatwoot):
    chatwoot.send(chatwoot.message("Hello"))
    chatwoot.assistant.reply(MIKA, "12", "Bo here.", operator="bo")
    chatwoot.assistant.reply(MIKA, "12", "A known chancer.", operator="bo", private=True)
    chatwoot.send(chatwoot.message("Hi Bo"))
    assert (chatwoot.from_the_bot[1:], chatwoot.status) == (["Bo here."], "open")
    chatwoot.assistant.hand_back(MIKA, "12", operator="bo")
    chatwoot.send()
    assert chatwoot.status == "pending"


def test_a_private_message_a_secret_and_a_file(chatwoot, model, data_dir):
    model.requests["Between us: zebra."] = "private"
    chatwoot.send(
        chatwoot.message("Between us: zebra."),
        chatwoot.message("My card is 4111 1111 1111 1111"),
        chatwoot.message(None, attachments=[{"data_url": "https://files.invalid/1.png"}]),
    )
    assert len(chatwoot.from_the_bot) == 3
    assert not found_on_disk(data_dir, [b"zebra", b"4111 1111"])


def test_a_message_that_cannot_be_answered_goes_to_the_agents(chatwoot, monkeypatch):
    monkeypatch.setattr(chatwoot.assistant.turns, "answer", lambda *_, **__: 1 / 0)
    chatwoot.send(chatwoot.message("Hello"))
    assert (chatwoot.status, chatwoot.from_the_bot) == ("open", [])


def test_the_bot_stays_silent_for_as_long_as_the_agents_have_it(chatwoot):
    chatwoot.send(chatwoot.message("Hello"))
    chatwoot.assistant.reply(MIKA, "12", "Bo here.", operator="bo")
    chatwoot.send()
    with chatwoot.assistant.services.store.ledger.edit(MIKA) as edit:
        holds.hold(edit, "12", "bo", now())
    chatwoot.send(chatwoot.message("Still there?"))
    waiting.look_after(chatwoot.assistant.services)
    late = chatwoot.message("Thanks, bye")
    chatwoot.send(chatwoot.move_to("resolved"), late)
    assert chatwoot.from_the_bot[1:] == ["Bo here."]
    assert said(chatwoot)[-2:] == ["Still there?", "Thanks, bye"]


def test_a_reply_that_chatwoot_refuses_goes_to_the_agents(chatwoot):
    chatwoot.failures.append(422)
    chatwoot.send(chatwoot.message("Hello"))
    assert chatwoot.status == "open"
    assert chatwoot.assistant.memory.notes(MIKA)[0].text == bot.LOST


def test_many_conversations_wait_for_the_model_side_by_side(chatwoot, model):
    many = courier.LANES_AT_ONCE + 2
    together = threading.Barrier(many, timeout=30)
    model.reply = lambda _: "Hello." if together.wait() else "Hi."
    events = [chatwoot.message("Hello") for _ in range(many)]
    for number, event in enumerate(events):
        event["account"]["id"] = event["conversation"]["meta"]["sender"]["id"] = 100 + number
        event["sender"]["id"] = 100 + number
    chatwoot.status_for = lambda _: 200
    chatwoot.send(*events)
    assert (len(model.prompts), together.broken) == (many, False)
