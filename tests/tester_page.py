"""The web page, as a user handles it."""

import re

from playwright.sync_api import expect

expect.set_options(timeout=15_000)
_UNDER_YOUR_SITE = ("One page", "List of URLs", "Whole site", "Crawler logs")


class Tab:
    def __init__(self, context, url, errors):
        self.page = page = context.new_page()
        self.errors = errors
        page.set_default_timeout(15_000)
        # The browser also logs each refusal by the API or a site, which the page then shows.
        page.on(
            "console",
            lambda entry: (
                entry.type == "error"
                and not re.search("Failed to load resource|blocked by CORS policy", entry.text)
                and errors.append(entry.text)
            ),
        )
        page.on("pageerror", lambda error: errors.append(f"{error} {error.stack}"))
        page.on("dialog", lambda dialog: dialog.accept())
        self.editor, self.glance = page.locator("#text"), page.locator("#glance")
        self.urls, self.notice = page.locator("#urls"), page.locator("#notice")
        page.goto(url)

    def __call__(self, selector):
        return self.page.locator(selector)

    def shows(self, selector, text):
        expect(self(selector)).to_contain_text(text, use_inner_text=False)

    def lacks(self, selector, text):
        self.settle()
        expect(self(selector)).not_to_contain_text(text)

    def holds(self, text):
        expect(self.editor).to_have_value(text)

    def settle(self):
        busy = "[inert], [aria-busy=true], progress:not(#loading[hidden] *)"
        expect(self(f"{busy}, #notice :text-is('Cancel')")).to_have_count(0, timeout=60_000)
        return self

    def reload(self):
        self.page.reload()
        self.settle()

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).first.click()

    def field(self, label):
        return self.page.get_by_label(label, exact=True).locator("visible=true")

    def view(self, name):
        if name in _UNDER_YOUR_SITE:
            self.view("Your site")
        self.page.get_by_role("tab", name=name).click()

    def load(self, address):
        self("#load-url").fill(address)
        self.click("Load")
        self.settle()

    def pick(self, selector, name, content):
        content = content.encode() if isinstance(content, str) else content
        self(selector).set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
        self.settle()

    def open(self, content, name="robots.txt"):
        self.pick("#robots-file", name, content)
        self.shows("#source-label", name)

    def paste(self, text):
        self.page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
        self.page.keyboard.press("Control+v")

    def select(self, start, end=None):
        script = "(area, ends) => { area.focus(); area.setSelectionRange(...ends); }"
        self.editor.evaluate(script, [start, start if end is None else end])

    def download(self, name):
        if not self.page.get_by_role("button", name=name, exact=True).count():
            self.page.get_by_text("Download", exact=True).first.click()
        with self.page.expect_download() as download:
            self.click(name)
        return download.value.path().read_bytes()

    def workspaces(self):
        self.click("Workspaces")
        expect(self("#workspaces")).to_be_visible()
        names = self("#workspace-list .name").all_inner_texts()
        self.click("Close")
        return names

    def switch(self, name):
        self.click("Workspaces")
        self("#workspace-list").get_by_role("button", name=name, exact=True).click()
        expect(self("#source-label")).to_have_text(name)
        self.settle()

    def apply(self):
        self.click("Apply to the draft")
        self.settle()
