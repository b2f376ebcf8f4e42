"""Real Chromium. A conformance test runs again on PostgreSQL with two workers."""

import os
import shutil

import pytest
from pages import Console
from playwright.sync_api import expect, sync_playwright

from najimi.server import event_routes, listeners

expect.set_options(timeout=30_000)
# The pages pause between reads. This makes their clocks run four times as fast.
HURRY = """
const [now, wait] = [Date.now, setTimeout], start = now();
Date.now = () => start + (now() - start) * 4;
window.setTimeout = (work, delay) => wait(work, delay / 4);
"""


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium-headless-shell") or shutil.which("chromium")):
        pytest.skip("install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, chromium_sandbox=os.getuid() != 0
        )


@pytest.fixture
def desk(serving, library, set_up, monkeypatch):
    monkeypatch.setattr(event_routes, "HEARTBEAT_SECONDS", 1)
    monkeypatch.setattr(listeners, "SECONDS_BETWEEN_LOOKS", 0.05)
    return lambda **settings: serving(
        2 if set_up else 1, pack=library, **{"judge_retry_delay": 999, **settings}
    )


@pytest.fixture
def new_page(browser):
    """A page that must not throw, nor ask anything of another host."""
    trouble, contexts = [], []

    def check(request):
        if not request.url.removeprefix("blob:").startswith("http://127.0.0.1:"):
            trouble.append(request.url)

    def open_(**options):
        contexts.append(browser.new_context(**{"locale": "en", **options}))
        page = contexts[-1].new_page()
        page.add_init_script(f"{{{HURRY}}}")
        page.on("pageerror", trouble.append)
        page.on("dialog", trouble.append)
        page.on("request", check)
        return page

    yield open_
    for context in contexts:
        context.close()
    assert trouble == []


@pytest.fixture
def console(desk, new_page):
    assistant, api = desk()
    return Console(new_page(timezone_id="Asia/Tokyo"), assistant, api).sign_in()
