"""An operator's day in the console."""

import json
import re
from datetime import UTC, datetime, timedelta

import pytest
from fakes import note, noted
from pages import MARKUP, Console, follow, press, type_in
from playwright.sync_api import expect

from najimi.stores.queues import actions

PERSON = "Let me talk to a person."


def plant(console, user, description, status="needs_approval"):
    action = actions.Action(
        customer=user, thread="t", message_id="m", status=status, description=description
    ).replace(tool="waive_fee")
    with console.assistant.services.store.ledger.edit(user) as edit:
        actions.add(edit, action)
    return action


@pytest.mark.parametrize(
    ("answer", "told"),
    [("It went through", "is waived"), ("It did not go through", "could not be done")],
)
def test_an_operator_says_whether_an_approved_action_that_failed_went_through(
    console, workers, monkeypatch, answer, told
):
    console.ask_for_a_waiver()
    for worker in workers:
        monkeypatch.setattr(worker.services.pack.tools["waive_fee"], "_call", lambda **_: 1 / 0)
    console.menu("Approvals")
    follow(console.main, "LN-200")
    press(console.page, "Approve")
    expect(console.main).to_contain_text("Look in the system behind waive_fee")
    expect(console.main).to_contain_text("Its tool failed.")
    press(console.page, answer)
    expect(console.region("Approval")).to_contain_text(told)
    expect(console.main).to_contain_text("Nothing waits for approval.")


@pytest.mark.conformance
def test_approvals_are_live_and_a_click_decides_only_the_item_on_screen(console, model):
    page, main = console.page, console.main
    console.menu("Approvals")
    expect(main).to_contain_text("Nothing waits for approval.")
    waiver = console.ask_for_a_waiver()
    other = plant(console, "u_002", "Waive $60?")
    expect(page).to_have_title("(2) Najimi")
    follow(main, "LN-200")
    page.get_by_role("button", name="Approve").dblclick()
    expect(console.region("Approval")).to_contain_text("The fee on LN-200 is waived.")
    assert [it.id for it in console.assistant.approvals()] == [other.id]
    assert console.memory.export("u_001")["actions"][0]["id"] == waiver.id

    # One that is withdrawn while the operator looks at it.
    follow(main, "$60")
    expect(page.get_by_role("button", name="Reject")).to_be_visible()
    page.route("**/v1/approvals/read", lambda route: route.abort())
    console.memory.erase("u_002")
    press(page, "Reject")
    expect(page.get_by_role("alert")).to_have_text(re.compile("^This has already been dealt with"))
    page.unroute("**/v1/approvals/read")

    model.replies.append("Title: Fees\nWhen: a fee is late\nDo: be kind")
    console.assistant.lessons.review("u_001", "t", solved=True)
    console.menu("Lessons")
    follow(main, "Fees")
    press(page, "Reject")
    follow(main, "rejected")
    expect(console.region("Lessons")).to_contain_text("Fees")
    press(page, "Restore")
    expect(console.region("Lesson")).to_contain_text("proposed")
    assert [it.status for it in console.assistant.lessons.all()] == ["proposed"]

    console.menu("Team and log")
    expect(console.region("Audit log")).to_contain_text(
        re.compile(r"Ana \(main key\)Approved an actionu_001")
    )
    console.assistant.rate("u_001", "t", comment=MARKUP)
    console.go("inbox", user="u_001", thread="t")
    expect(console.region("Rating")).to_have_text(f"Rated good{MARKUP}")
    console.menu("Overview")
    expect(console.region("Conversations").locator(".figure")).to_have_text("1")
    expect(console.region("Rated good, with a person")).to_contain_text("1 good of 1 rated.")


@pytest.mark.conformance
def test_an_operator_takes_a_thread_answers_and_hands_it_back(console, new_page, model):
    page, assistant, thread = console.page, console.assistant, console.region("Thread")
    model.verdicts.append(noted(note("problem", "The app is broken.")))
    assistant.send("u", "The app is broken.", "t").verdict()
    assistant.send("u", PERSON, "t")
    assistant.send("u", f"My phone is 555-0101. {MARKUP}", "t")
    follow(console.main, "555-0101")
    expect(thread.locator(".brief")).to_contain_text("555-0101")
    expect(thread.get_by_role("log")).to_contain_text(MARKUP)
    expect(console.region("Cases")).to_contain_text("The app is broken.")
    press(page, "Take over")
    expect(thread).to_contain_text("You have this thread.")

    model.replies.append("Sorry about the app.")
    press(page, "Draft from memory")
    expect(box := page.get_by_role("textbox", name="Reply")).to_have_value("Sorry about the app.")
    type_in(box, "We will call you.")
    console.menu("Overview")
    page.go_back()
    expect(box).to_have_value("We will call you.")
    assert "We will call you." not in [it.text for it in console.memory.transcript("u", "t")]

    # The reply arrives, and its answer is lost.
    model.on_support.append(noted(note("promise", "We will call you.", case=0)))
    page.route("**/reply", lambda route: (route.fetch(), route.abort()), times=1)
    press(page, "Send")
    expect(thread.get_by_role("alert")).to_contain_text("It is safe to try again.")
    press(page, "Send")
    expect(box).to_have_value("")
    expect(thread.locator(".line.operator")).to_have_count(1)
    expect(console.region("Open promises")).to_contain_text("We will call you.")
    press(page, "Private note")
    type_in(page.get_by_role("textbox", name="Private note"), "Third time this month.")
    page.keyboard.press("Control+Enter")
    expect(thread.locator(".line.note")).to_contain_text("Note from Ana")

    key = console.api.post("/v1/operators/add", json={"name": "Bo"}).json()["key"]
    second = Console(new_page(), assistant, console.api).sign_in(key, name="")
    second.go("inbox", user="u", thread="t")
    expect(second.main).to_contain_text("Ana has this thread.")
    follow(second.main, "Take over")
    press(second.dialog, "Take over")
    expect(thread).to_contain_text("Bo has this thread.")
    press(second.page, "Hand back")
    expect(thread).to_contain_text("The assistant is answering.")

    follow(page, "Settle")
    console.dialog.get_by_label("Due date").focus()
    page.keyboard.type("01012030")
    press(console.dialog, "Save")
    expect(console.region("Open promises")).to_contain_text("2030")
    follow(page, "Settle")
    press(console.dialog, "It was kept")
    expect(console.region("Open promises")).to_have_count(0)
    console.menu("Team and log")
    follow(console.main, "Revoke")
    press(page, "Revoke the key of Bo")
    expect(second.page.get_by_label("Operator key")).to_be_visible()


def test_a_failed_verdict_names_its_customer_and_can_be_retried(console, model):
    console.memory.add("u_001", "Maria Lopez", "name")
    model.verdicts.append(RuntimeError("down"))
    console.assistant.send("u_001", "My plan is Gold.", "t").verdict()
    console.menu("Failed verdicts")
    follow(console.main, "Maria Lopez")
    press(console.page, "Retry now")
    expect(console.main).to_contain_text("The judge has read every message.")
    expect(console.region("Verdict")).to_contain_text("remembered")


@pytest.mark.conformance
def test_a_customer_is_found_and_each_change_names_whom_it_is_about(console, model):
    page, memory, dialog = console.page, console.memory, console.dialog
    for user, name in (("alice", "Alice Ito"), ("bob", "Bob Ray")):
        memory.add(user, name, "name")
    memory.add("bob", "090-1234-5678", "phone")
    console.assistant.send("bob", "My address is Sendia.", "t").verdict()
    console.menu("Customers")
    search = page.get_by_role("searchbox")
    for query, name, other in (("alice ", "Alice", "Bob"), ("09012345678", "Bob", "Alice")):
        type_in(search, query)
        expect(console.main).to_contain_text(name)
        expect(console.main).not_to_contain_text(other)
    follow(console.main, "Bob Ray")

    follow(console.region("Memories"), "Sendia")
    expect(dialog).to_contain_text("My address is Sendia.")
    press(dialog, "Pin")
    expect(dialog.get_by_role("button", name="Unpin")).to_be_visible()
    follow(dialog, "Correct")
    type_in(dialog.get_by_role("textbox"), "Kobe")
    page.keyboard.press("Enter")
    expect(console.region("Memories")).to_contain_text("Kobe")
    console.assistant.send("bob", "What is my address?", "t")
    assert "Kobe" in model.last_prompt
    assert "Sendia" not in model.last_prompt

    memory.add("bob", "Added while the page was open.")
    with page.expect_download() as download:
        press(page, "Export")
    exported = json.loads(download.value.path().read_bytes())
    assert "Added while the page was open." in [it["text"] for it in exported["facts"]]

    follow(page, "Erase")
    expect(dialog.get_by_role("heading")).to_have_text("Erase everything about Bob Ray")
    press(dialog, "Erase")
    expect(dialog).to_contain_text("It was removed on")
    assert memory.customers() == ["alice"]


def test_many_memories_by_keyboard_by_date_and_with_a_choice_of_what_to_forget(console):
    page, memory, dialog = console.page, console.memory, console.dialog
    listed = console.region("Memories")
    # Late on 1 March in UTC is 2 March in Tokyo.
    memory.add("u", "Sendai", "address", datetime(2020, 1, 1, tzinfo=UTC))
    memory.add("u", "Kobe", "address", datetime(2020, 3, 1, 20, tzinfo=UTC))
    said = [{"role": "user", "content": f"Send parcel {n} to Kobe."} for n in range(25)]
    memory.ingest("u", said, judge=False)
    for number in range(45):
        memory.add("u", f"Owns stamp {number}.", at=datetime.now(UTC) - timedelta(days=number))
    console.go("customer", user="u")
    expect(listed.get_by_role("listitem")).to_have_count(20)
    listed.get_by_role("link", name="Next").press("Enter")
    expect(listed).to_contain_text("stamp 39")
    expect(listed.get_by_role("link", name="Next")).to_be_focused()

    type_in(listed.get_by_label("Search"), "address")
    for day, states in (("01", ["not yet", "current"]), ("02", ["current", "ended"])):
        listed.get_by_label("As of").press_sequentially(f"03{day}2020")
        listed.get_by_label("As of").blur()
        expect(listed.locator(".tag")).to_have_text(states)

    listed.get_by_role("link", name="Kobe").press("Enter")
    expect(dialog).to_be_visible()
    page.keyboard.press("Escape")
    expect(listed.get_by_role("link", name="Kobe")).to_be_focused()
    page.keyboard.press("Enter")
    follow(dialog, "Forget")
    expect(dialog.get_by_role("checkbox")).to_have_count(26)
    expect(dialog.get_by_role("heading")).to_be_focused()
    for text, is_to_go in (("parcel 3 ", True), ("parcel 4 ", False)):
        dialog.get_by_role("checkbox", name=text).set_checked(is_to_go)
        expect(dialog.get_by_role("button", name="Forget")).to_be_visible()
    memory.ingest("u", [{"role": "user", "content": "Kobe, as I said."}], judge=False)
    memory.add("u", "Kobe", "address", source_id=memory.transcript("u")[-1].source_id)
    press(dialog, "Forget")
    expect(dialog.get_by_role("alert")).to_contain_text("nothing was removed")
    expect(dialog.get_by_role("checkbox", name="as I said")).to_be_checked()
    for is_to_go in (False, True, False):
        dialog.get_by_role("checkbox", name="as I said").press("Space")
        expect(dialog.get_by_role("button", name="Forget")).to_be_visible()
        expect(dialog.get_by_role("checkbox", name="as I said")).to_be_checked(checked=is_to_go)
    press(dialog, "Forget")
    expect(dialog).to_contain_text("It was removed on")
    assert memory.transcript("u")[-1].text == "Kobe, as I said."
    left = " ".join(it.text for it in memory.transcript("u"))
    assert ("parcel 3 " in left, "parcel 4 " in left) == (False, True)


def test_every_screen_is_japanese_in_local_time_and_fits_a_phone(console, model):
    model.reply = "こんにちは。"
    page, at = console.page, datetime(2026, 3, 1, 20, tzinfo=UTC)
    console.memory.add("一郎", "仙台", "address")
    console.assistant.send("一郎", "こんにちは", "甲", at).verdict()
    page.set_viewport_size({"width": 360, "height": 700})
    press(page, "Dark")
    press(page, "日本語")
    expect(page.locator("html")).to_have_class("dark")
    about = {"user": "一郎", "thread": "甲"}
    screens = ("approvals", "promises", "customers", "lessons", "verdicts", "overview", "team")
    trial = console.api.post("/v1/test_chats/start", json={"user": "一郎"}).json()["id"]
    for screen, place in (
        *((it, {}) for it in screens),
        ("chat", {"id": trial}),
        *((it, about) for it in ("customer", "inbox")),
    ):
        console.go(screen, **place)
        expect(page.locator(f'header a[aria-current][href^="#/{screen}"]')).to_be_visible()
        expect(page.locator("[aria-busy]")).to_have_count(0)
        assert re.findall("[A-Za-z]{3,}", console.main.inner_text()) in ([], ["Ctrl", "Enter"])
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.get_by_role("log")).to_contain_text("2026/03/02 5:00")
