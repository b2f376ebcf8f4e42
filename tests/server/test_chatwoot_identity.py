import pytest

MIKA = "chatwoot:5"


def test_an_id_that_a_browser_only_claims_opens_nobodys_memory(chatwoot, model):
    chatwoot.assistant.memory.add("u_001", "Kobe", "address")
    chatwoot.channel, chatwoot.identifier = "Channel::WebWidget", "u_001"
    chatwoot.send(chatwoot.message("What is my address?"))
    assert "Kobe" not in model.last_prompt
    chatwoot.verified = True
    chatwoot.send(chatwoot.message("And now?"))
    assert "Kobe" in model.last_prompt
    assert chatwoot.assistant.memory.customers() == ["u_001"]
    assert len(chatwoot.assistant.memory.transcript("u_001", "12")) == 4


@pytest.mark.parametrize("inbox", ["WebWidget", "Api", "Email", "Whatsapp"])
def test_joining_a_known_contact_opens_nothing_of_hers(chatwoot, model, inbox):
    chatwoot.send(chatwoot.message("Hello"))
    chatwoot.assistant.memory.add(MIKA, "Kobe", "address")
    chatwoot.begin(inbox, contact_inbox=77)
    chatwoot.send(chatwoot.message("What is my address?"))
    assert "Kobe" not in model.last_prompt
    chatwoot.begin("Line", contact_inbox=31)
    chatwoot.send(chatwoot.message("What is my address?"))
    assert "Kobe" in model.last_prompt


def test_signing_in_takes_along_only_the_visitors_own_words(chatwoot):
    chatwoot.send(chatwoot.message("Hello from Mika"))
    chatwoot.begin("WebWidget", contact_inbox=77)
    chatwoot.send(chatwoot.message("Hello from a stranger"))
    chatwoot.identifier, chatwoot.verified = "u_666", True
    chatwoot.send(chatwoot.message("Signed in"))
    theirs = [message.text for message in chatwoot.assistant.memory.transcript("u_666")]
    assert theirs[::2] == ["Hello from a stranger", "Signed in"]


def test_an_identifier_counts_for_nothing_in_mail(chatwoot, model):
    chatwoot.assistant.memory.add("u_001", "Kobe", "address")
    chatwoot.identifier = "u_001"
    chatwoot.send(chatwoot.mail("A question", "What is my address?"))
    assert "Kobe" not in model.last_prompt


@pytest.mark.conformance
def test_the_shop_vouches_for_an_address_by_merging_it(chatwoot, model):
    chatwoot.assistant.memory.add("u_001", "Kobe", "address")
    chatwoot.send(chatwoot.message("Hello"))
    chatwoot.assistant.memory.merge(MIKA, into="u_001")
    chatwoot.begin("Line", contact_inbox=31)
    chatwoot.send(chatwoot.message("What is my address?"))
    assert "Kobe" in model.last_prompt


@pytest.mark.parametrize("contact_inbox", [31, None])
@pytest.mark.parametrize("inbox", ["WebWidget", "Line"])
def test_a_conversation_carries_on_when_its_contact_changes(chatwoot, model, inbox, contact_inbox):
    chatwoot.begin(inbox, contact_inbox)
    chatwoot.send(chatwoot.message("The blue kettle arrived cracked."))
    chatwoot.contact = 81
    chatwoot.send(chatwoot.message("So what can you do?"))
    assert "blue kettle" in model.last_prompt
    assert len(chatwoot.assistant.memory.customers()) == 1


def test_an_erased_customers_address_starts_afresh(chatwoot):
    chatwoot.send(chatwoot.message("Hello"))
    chatwoot.assistant.memory.merge(MIKA, into="u_001")
    chatwoot.assistant.memory.erase("u_001")
    chatwoot.send(chatwoot.message("Hello again"))
    assert chatwoot.assistant.memory.customers() == [MIKA]


def test_imported_history_opens_only_to_the_address_that_wrote_it(chatwoot, model):
    first = {"role": "user", "content": "Hello", "thread": "3", "at": "2026-03-01T09:00:01Z"}
    chatwoot.assistant.memory.ingest(MIKA, [first])
    chatwoot.assistant.memory.add(MIKA, "Kobe", "address")
    for inbox, address, day in [("Whatsapp", 77, "04-20"), ("Email", 31, "03-01")]:
        chatwoot.begin(inbox, address)
        event = chatwoot.message("What is my address?")
        event["conversation"]["contact_inbox"]["created_at"] = f"2026-{day}T09:00:00.000Z"
        chatwoot.send(event)
        assert ("Kobe" in model.last_prompt) is (address == 31)
