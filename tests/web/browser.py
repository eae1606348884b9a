"""Chromium, and a user who clicks through the page."""

import os
import re
import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

DESKTOP, PHONE = {"width": 1440, "height": 900}, {"width": 390, "height": 800}
PATIENCE = 60_000  # milliseconds; only so that a hang fails

expect.set_options(timeout=PATIENCE)


def chromium_path():
    names = ("chromium", "chromium-browser", "google-chrome")
    return os.environ.get("KINGSOLVE_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path())
        yield browser
        browser.close()


class User:
    """Counts clicks, and collects script errors and requests to other hosts."""

    def __init__(self, browser, address, size=DESKTOP):
        self.address, self.clicks, self.errors = address, 0, []
        self.page = page = browser.new_context(viewport=size).new_page()
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._note)
        page.on("request", lambda sent: sent.url.startswith(address) or self.errors.append(sent.url))

    def _note(self, message):
        if (
            message.type == "error" and "status of 400" not in message.text
        ):  # 400 is a refusal, which is shown
            self.errors.append(message.text)

    def settle(self):
        self.page.wait_for_selector("body:not([data-waiting]) main h1")

    def visit(self, view=""):
        self.page.goto(self.address + view)
        self.settle()

    def reload(self):
        self.page.reload()
        self.settle()

    def click(self, locator):
        self.clicks += 1
        locator.click()
        self.settle()

    def button(self, name, group=None):
        scope = self.page.get_by_role("group", name=group, exact=True) if group else self.page
        return scope.get_by_role("button", name=name, exact=isinstance(name, str))

    def press(self, name, group=None):
        self.click(self.button(name, group))

    def follow(self, name, scope="main"):
        self.click(self.page.locator(scope).get_by_role("link", name=name, exact=isinstance(name, str)))

    def option(self, label):
        self.click(
            self.page.locator(".menu").get_by_role(
                "button", name=re.compile(f"^{re.escape(label)}(,|$| \\()")
            )
        )

    def hex(self, *names):
        for name in names:
            self.click(
                self.page.locator(f'[data-outside="{name}"]' if "," in name else f'[data-hex="{name}"]')
            )

    def type(self, text):
        self.page.keyboard.type(str(text))
        self.page.keyboard.press("Enter")
        self.settle()

    def fill(self, label, text):
        self.click(self.page.get_by_label(label, exact=True))
        self.page.keyboard.press("ControlOrMeta+a")
        self.type(text)

    def select(self, label, text):
        self.clicks += 2  # the list, and its entry
        self.page.get_by_label(label, exact=True).select_option(label=text)
        self.settle()

    def sees(self, text):
        expect(self.page.locator("body")).to_contain_text(text)

    def marked(self, mark):
        return set(self.page.locator(f"[data-hex].{mark}").evaluate_all("all => all.map(e => e.dataset.hex)"))

    @property
    def id(self):
        """Of the draft or the game that is shown."""
        return re.search("[0-9a-f]{8}", self.page.url)[0]
