import re
import subprocess

import pytest
from support import MAYCRAWL, chromium
from tester_page import Tab


@pytest.fixture
def serve(tmp_path):
    """Starts the real command, and returns its address."""
    servers = []

    def start(*args, db=True):
        history = ["--db", tmp_path / "history.db"] if db else []
        command = [MAYCRAWL, "serve", "--port", "0", *history, *args]
        servers.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        return re.search(r"http://\S+", servers[-1].stdout.readline())[0]

    def stop():
        while servers:
            servers[-1].kill()
            servers.pop().communicate()

    start.stop = stop
    yield start
    stop()


@pytest.fixture
def watch(tmp_path):
    """Records each body in turn in the history, or else what the site serves now."""

    def record(site, *bodies):
        for body in bodies or [None]:
            if body is not None:
                site.serve("/robots.txt", body)
            command = [MAYCRAWL, "watch", site.url, "--once", "--db", tmp_path / "history.db"]
            subprocess.run(command, capture_output=True)

    return record


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    # A made-up name stands for a proxy's. It leads to loopback, and never to a look-up.
    options = ["--disable-quic", "--host-resolver-rules=MAP tester.test 127.0.0.1"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium(), args=options)


@pytest.fixture
def context(browser, serve):
    """Asks for `serve`, so that the pages close before their server does."""
    context = browser.new_context(
        viewport={"width": 1360, "height": 860}, permissions=["clipboard-read", "clipboard-write"]
    )
    yield context
    context.close()


@pytest.fixture
def new_tab(context):
    """A test fails on any error in a tab's console."""
    errors = []

    def start(url, settles=True):
        tab = Tab(context, url, errors)
        return tab.settle() if settles else tab

    yield start
    assert errors == []


@pytest.fixture
def tab(new_tab, serve):
    return new_tab(serve())
