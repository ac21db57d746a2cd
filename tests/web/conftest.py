import os
import re
import shutil
import subprocess
import threading
from contextlib import ExitStack, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from support import MAYCRAWL, Site, built_site, chromium
from tester_page import Tab


def pytest_generate_tests(metafunc):
    """A test of the page runs against both back ends, unless it is marked for one."""
    if "new_tab" in metafunc.fixturenames:
        marks = {mark.name for mark in metafunc.definition.iter_markers()}
        needs_server = "needs_server" in marks or "watch" in metafunc.fixturenames
        both = ["browser"] if "no_install" in marks else ["server", "browser"]
        metafunc.parametrize("back_end", ["server"] if needs_server else both)


@pytest.fixture
def back_end():
    return "server"


class _Files(SimpleHTTPRequestHandler):
    """As plain as a file server can be: it knows no type for WebAssembly, and packs nothing."""

    extensions_map = SimpleHTTPRequestHandler.extensions_map | {".wasm": "text/plain"}

    def log_message(self, *args):
        self.server.paths.append(self.path)


@contextmanager
def _serving_files(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Files, directory=folder)) as server:
        server.paths, server.url = [], f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def file_server():
    with ExitStack() as stack:
        yield lambda folder: stack.enter_context(_serving_files(folder))


@pytest.fixture(scope="session")
def built_files():
    with _serving_files(built_site().parent) as server:
        yield server


def _started(*args, **more):
    command = [MAYCRAWL, "serve", "--port", "0", *args]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **more)
    server.url = re.search(r"http://\S+", server.stdout.readline())[0]
    return server


@pytest.fixture(scope="session")
def usual_server(tmp_path_factory):
    """It keeps nothing between requests, so the tests with no options and no history share it."""
    folder = tmp_path_factory.mktemp("server")
    plain = {
        name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")
    }
    environment = plain | {"MAYCRAWL_DEBUG": "1", "XDG_CACHE_HOME": str(folder)}
    with _started("--db", folder / "history.db", env=environment, cwd=folder) as server:
        yield server
        server.kill()


@pytest.fixture
def serve(tmp_path, back_end, monkeypatch, request):
    """Starts the real command, or serves the built files in a subfolder. Returns the address."""
    if back_end == "browser":
        monkeypatch.setattr(Site, "usual_headers", {"Access-Control-Allow-Origin": "*"})
        yield lambda: f"{request.getfixturevalue('built_files').url}{built_site().name}/"
        return
    servers = []
    needs_its_own = "own_server" in request.keywords or "watch" in request.fixturenames

    def start(*args, db=True):
        if db and not args and not needs_its_own:
            return request.getfixturevalue("usual_server").url
        servers.append(_started(*(["--db", tmp_path / "history.db"] if db else []), *args))
        return servers[-1].url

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


@pytest.fixture(scope="session")
def launch():
    from playwright.sync_api import sync_playwright

    # A made-up name stands for a proxy's. It leads to loopback, and never to a look-up.
    options = ["--disable-quic", "--host-resolver-rules=MAP tester.test 127.0.0.1"]
    path = os.environ.get("CHROMIUM") or shutil.which("chromium-headless-shell") or chromium()
    with sync_playwright() as playwright:
        yield lambda *more: playwright.chromium.launch(executable_path=path, args=[*options, *more])


@pytest.fixture(scope="session")
def browser(launch):
    """Its pages live too briefly to gain from optimised WebAssembly."""
    return launch("--js-flags=--liftoff-only")


def _new_context(browser, service_workers="block"):
    return browser.new_context(
        viewport={"width": 1360, "height": 860},
        permissions=["clipboard-read", "clipboard-write"],
        service_workers=service_workers,
    )


@pytest.fixture
def context(browser, serve, request):
    """Asks for `serve`, so that the pages close before their server does."""
    context = _new_context(browser, "allow" if "no_install" in request.keywords else "block")
    yield context
    context.close()


@pytest.fixture(scope="session")
def lender(launch, built_files):
    """The page that lends its workers. The tests' pages share its process."""
    context = _new_context(launch("--process-per-site"))
    context.add_init_script(path=Path(__file__).with_name("lent_workers.js"))
    return Tab(context, built_files.url, [])


@pytest.fixture
def shared_context(lender, built_files, serve):
    """Each test starts with an empty storage."""
    context, kinds = lender.page.context, "indexeddb,local_storage"  # "all" would end the lending
    devtools = context.new_cdp_session(lender.page)
    devtools.send("Storage.clearDataForOrigin", {"origin": built_files.url, "storageTypes": kinds})
    devtools.detach()
    lender.errors.clear()
    yield context
    for page in context.pages[1:]:
        page.close()
    assert lender.errors == []


@pytest.fixture
def new_tab(back_end, request):
    """A test fails on any error in a tab's console."""
    needs_its_own = "context" in request.fixturenames or "no_install" in request.keywords
    can_share = back_end == "browser" and not needs_its_own
    context, errors = request.getfixturevalue("shared_context" if can_share else "context"), []

    def start(url, settles=True):
        tab = Tab(context, url, errors)
        return tab.settle() if settles else tab

    yield start
    assert errors == []


@pytest.fixture
def tab(new_tab, serve):
    return new_tab(serve())
