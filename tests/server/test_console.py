"""The console, in real Chromium."""

import json
import os
import shutil
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium")
MARKUP = "<img src=x onerror=alert(1)>"
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="install chromium")
expect.set_options(timeout=30_000)


@pytest.fixture
def console(serving, library):
    assistant, api = serving(pack=library, judge_retry_delay=999)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM, chromium_sandbox=os.getuid() != 0
        )
        page, trouble = browser.new_page(locale="en"), []
        page.on("pageerror", trouble.append)
        page.on(
            "request", lambda it: it.url.startswith(str(api.base_url)) or trouble.append(it.url)
        )
        page.goto(str(api.base_url))
        page.get_by_label("Operator key").fill(api.headers["authorization"].split()[1])
        page.keyboard.press("Enter")
        page.get_by_label("Customer id").fill("u_001")
        page.keyboard.press("Enter")
        expect(page.get_by_label("Message")).to_be_focused()
        yield assistant, page
        assert trouble == []
        assert page.locator("main img").count() == 0


def say(page, text):
    expect(page.get_by_role("button", name="Send")).to_be_enabled()
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).first.click()


def test_chat_by_keyboard_shows_the_turn_and_the_queues_settle_it(console, model):
    assistant, page = console
    say(page, f"My name is {MARKUP}")
    expect(page.get_by_role("region", name="Verdict")).to_contain_text(f"name: {MARKUP}")
    model.verdicts.append(RuntimeError("down"))
    say(page, "Please waive my late fee on LN-200.")
    expect(page.get_by_role("region", name="Verdict")).to_contain_text("failed")
    expect(page.get_by_role("region", name="Recalled")).to_contain_text(MARKUP)
    expect(page.get_by_role("region", name="Reading")).to_contain_text("loan_id: LN-200")
    say(page, "Yes")
    expect(page.get_by_role("region", name="Workflow")).to_contain_text("needs approval")
    model.replies.append("Title: Fees\nWhen: a fee is late\nDo: be kind")
    assistant.lessons.review("u_001", assistant.approvals()[0].thread, solved=True)

    page.get_by_role("link", name="Queues").click()
    for queue, action, then in (
        ("Approvals", "Approve", "Nothing here"),
        ("Failed verdicts", "Retry now", "Nothing here"),
        ("Lessons", "Approve", "approved"),
    ):
        press(region := page.get_by_role("region", name=queue), action)
        if queue == "Approvals":
            expect(told := page.get_by_role("dialog")).to_contain_text("LN-200")
            press(told, "Close")
        expect(region).to_contain_text(then)
    assert assistant.memory.export("u_001")["actions"][0]["status"] == "done"


def test_the_customers_page_in_both_languages_on_a_narrow_screen(console):
    assistant, page = console
    for days, city in ((3, "Sendai"), (0, MARKUP)):
        assistant.memory.add("u_001", city, "address", datetime.now(UTC) - timedelta(days=days))
    page.set_viewport_size({"width": 360, "height": 700})
    page.get_by_role("link", name="Customer").click()
    profile, dialog = page.get_by_role("region", name="Profile"), page.get_by_role("dialog")
    expect(profile).to_contain_text(MARKUP)
    page.get_by_role("slider").press("ArrowLeft")
    expect(profile).to_contain_text("Sendai")
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    press(page, "Source")
    expect(dialog).to_contain_text("replacedSendai")
    page.keyboard.press("Escape")
    press(page, "Correct")
    dialog.get_by_role("textbox").fill("Kobe")
    page.keyboard.press("Enter")
    expect(profile).to_contain_text("Kobe")
    press(page, "Pin")
    expect(page.get_by_role("button", name="Unpin")).to_be_visible()
    with page.expect_download() as download:
        press(page, "Export")
    assert json.loads(download.value.path().read_bytes())["customer"] == "u_001"

    press(page, "Dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 22, 28)")
    press(page, "日本語")
    for action, left in (("消去", 1), ("すべて消去", 0)):
        press(page, action)
        press(dialog, action)
        expect(dialog).to_contain_text("消去の記録")
        page.keyboard.press("Escape")
        assert len(assistant.memory.history("u_001", "address")) == left
