from urllib.parse import urlencode

from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def type_in(box, text):
    """Key by key, over what is there. `fill` sends no key, so it misses a box that eats them."""
    box.press("ControlOrMeta+a")
    box.press("Delete")
    box.press_sequentially(text)
    expect(box).to_have_value(text)


def follow(scope, name):
    scope.get_by_role("link", name=name).first.click()


class Console:
    def __init__(self, page, assistant, api):
        self.page, self.assistant, self.api = page, assistant, api
        self.memory = assistant.memory
        self.main, self.dialog = page.get_by_role("main"), page.get_by_role("dialog")

    def sign_in(self, key=None, name="Ana"):
        self.page.goto(str(self.api.base_url))
        type_in(
            self.page.get_by_label("Operator key"), key or self.api.headers["authorization"][7:]
        )
        type_in(self.page.get_by_label("Your name"), name)
        expect(self.page.get_by_role("alert")).to_have_count(0)
        self.page.keyboard.press("Enter")
        expect(self.page.get_by_role("heading", name="Inbox")).to_be_visible()
        return self

    def go(self, screen, **place):
        self.page.evaluate("to => location.assign(to)", f"#/{screen}?{urlencode(place)}")

    def region(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    def menu(self, name):
        follow(self.page.get_by_role("navigation", name="Screens"), name)

    def say(self, text):
        """In the test chat."""
        expect(self.page.get_by_role("button", name="Send")).to_be_enabled()
        type_in(self.page.get_by_label("Message", exact=True), text)
        self.page.keyboard.press("Enter")

    def ask_for_a_waiver(self, thread="t"):
        self.assistant.send("u_001", "Please waive my late fee on LN-200.", thread)
        return self.assistant.send("u_001", "Yes", thread).action
