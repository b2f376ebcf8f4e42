import pytest

from najimi.server.chatwoot import loops, outbound
from najimi.text.mail import is_automatic, mark_quotation, new_lines

HEADERS = "________\nFrom: Shop <help@shop.example>\nSent: Monday\nTo: Mika\nSubject: Re: Visit\n\n"
ASKED = "Is **Tuesday** or Friday better? And which floor do you live on?"


def theirs(chatwoot):
    said = chatwoot.assistant.memory.transcript("chatwoot:5")
    return [new_lines(message.text) for message in said if message.role == "user"]


@pytest.mark.parametrize("body", ["Sent from my phone", "", None])
def test_the_subject_is_part_of_the_message(chatwoot, body):
    chatwoot.send(chatwoot.mail("Where is ORD-1001?", body))
    assert theirs(chatwoot) == [f"Where is ORD-1001?\n\n{body or ''}".strip()]
    assert len(chatwoot.from_the_bot) == 1


def test_a_subject_is_read_again_only_when_it_changes(chatwoot):
    for subject, body in [
        ("配送の件", "いつですか"),
        ("Re: 配送の件", "はい"),
        ("住所の件", "至急"),
    ]:
        chatwoot.send(chatwoot.mail(subject, body))
    assert theirs(chatwoot) == ["配送の件\n\nいつですか", "はい", "住所の件\n\n至急"]


def test_a_mail_with_nothing_to_read_goes_to_the_agents(chatwoot):
    chatwoot.send(chatwoot.mail(None, ""))
    assert chatwoot.status == "open"


def test_automatic_mail_is_neither_answered_nor_kept(chatwoot):
    chatwoot.send(chatwoot.mail("Your order", "Where is it?"))
    chatwoot.send(
        chatwoot.mail("Re: Your order", "I am away until Monday.", auto_reply=True),
        chatwoot.mail("【自動返信】お問い合わせの件", "月曜まで不在です。"),
    )
    assert (len(chatwoot.posted), len(theirs(chatwoot))) == (1, 1)

    chatwoot.send(chatwoot.mail("Returned", "No such user.", **{"from": "MAILER-DAEMON@a.example"}))
    assert (chatwoot.status, chatwoot.from_the_bot[1:]) == ("open", [f"note: {outbound.LOST}"])
    assert len(theirs(chatwoot)) == 1


def test_a_contact_forms_notification_goes_to_the_agents(chatwoot):
    for subject, flagged in [("New message", True), ("【自動送信】お問い合わせ", False)]:
        chatwoot.begin("Email", contact_inbox=31)
        chatwoot.send(chatwoot.mail(subject, "Mika: my kettle leaks.", auto_reply=flagged))
        assert chatwoot.status == "open"
    assert chatwoot.from_the_bot == chatwoot.assistant.memory.customers() == []


@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        ("Automatic reply: Your order", True),
        ("Out of Office", True),
        ("自動応答: ご注文の件", True),
        ("Re: 【自動返信】お問い合わせを受け付けました", False),
        ("Out of office hours, can I still call?", False),
        ("自動返信メールが届きません", False),
    ],
)
def test_only_a_leading_label_marks_mail_as_automatic(subject, expected):
    assert is_automatic(subject, "Hello") is expected


def test_a_loop_ends_even_if_each_mail_is_a_new_conversation(chatwoot):
    most = min(loops.MOST_MAILS.values())
    for number in range(most + 2):
        chatwoot.begin("Email", contact_inbox=31)
        chatwoot.send(chatwoot.mail(f"Ticket {number}", "We have your message."))
    assert sum(not text.startswith("note:") for text in chatwoot.from_the_bot) == most
    assert chatwoot.status == "open"


def test_answers_typed_into_our_mail_are_read_without_our_words(chatwoot):
    chatwoot.send(chatwoot.mail("Visit", "Please come."))
    chatwoot.assistant.reply("chatwoot:5", "12", ASKED, operator="bo")
    typed = "Is Tuesday or Friday\nbetter?\nTuesday\nAnd which floor do you live on? The third"
    chatwoot.send(chatwoot.mail("Re: Visit", f"Here you go\n{HEADERS}{typed}"))
    assert theirs(chatwoot)[-1] == "Here you go\n________\nTuesday\nThe third"


@pytest.mark.parametrize(
    "quoted", [f"{ASKED}\n\nSent by Shop", "Somebody else's mail.\nGet a human."]
)
def test_a_footer_or_a_forwarded_mail_is_no_answer(quoted):
    mail = f"Yes\n{HEADERS}{quoted}"
    assert mark_quotation(mail, [ASKED]) == mail


@pytest.mark.parametrize(
    "top", ["Answers below.", "See my replies in red", "インラインで失礼します。"]
)
def test_a_quotation_said_to_hold_answers_is_kept_without_older_mail(top):
    read = new_lines(f"{top}\n{HEADERS}Which day?\nTuesday\n{HEADERS}Get me a person")
    assert "Tuesday" in read
    assert "person" not in read
    assert "help@" not in read
