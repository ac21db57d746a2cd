"""The page with no install: its first audit beside bare Pyodide's start, and a key press."""

import shutil
import statistics
import sys
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from editor import file_of, time_keys
from playwright.sync_api import Browser, sync_playwright

PROJECT = Path(__file__).parent.parent
sys.path.append(str(PROJECT / "hosted"))
from make_site import fetch_pyodide  # noqa: E402

ROUNDS = 5
BARE = """<script type="module">
import { loadPyodide } from "./node_modules/pyodide/pyodide.mjs";
await loadPyodide();
window.doneAt = performance.now();
</script>"""
NOTE_THE_FIRST_AUDIT = """new MutationObserver(() => {
  if (document.querySelector("#audit article")) window.doneAt ??= performance.now();
  if (document.querySelector("main:not([inert])")) window.typableAt ??= performance.now();
}).observe(document, { subtree: true, childList: true, attributes: true });"""


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *arguments: object) -> None:
        pass


def first_visit(browser: Browser, url: str, clicks: str | None) -> list[float]:
    """With nothing cached. Returns the seconds until done, and until it takes text."""
    with browser.new_context(bypass_csp=True, service_workers="block") as context:
        page = context.new_page()
        page.add_init_script(NOTE_THE_FIRST_AUDIT)
        page.goto(url)
        if clicks:
            page.click(clicks)
        page.wait_for_function("window.doneAt", timeout=120_000)
        return page.evaluate("[window.doneAt / 1000, (window.typableAt ?? 0) / 1000]")


def main() -> None:
    site = PROJECT / "dist" / "site"
    if not (chromium := shutil.which("chromium")) or not site.exists():
        print("The page with no install was not measured. It needs Chromium and `make site`.")
        return
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        fetch_pyodide(folder)
        (folder / "bare.html").write_text(BARE)
        shutil.copytree(site, folder / "site")
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietFiles, directory=name))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url, browser = (
            f"http://127.0.0.1:{server.server_port}",
            playwright.chromium.launch(executable_path=chromium),
        )
        rounds = [
            (
                first_visit(browser, f"{url}/bare.html", None)[0],
                *first_visit(browser, f"{url}/site/", "#use-example"),
            )
            for _ in range(ROUNDS)
        ]
        bare, ours, typable = map(statistics.median, zip(*rounds, strict=True))
        print(f"The editor takes text after {typable:.1f} s. The first audit takes {ours:.1f} s,")
        print(f"which is {ours / bare:.2f} times the {bare:.1f} s in which bare Pyodide starts.")
        page = browser.new_context(service_workers="block").new_page()
        page.goto(f"{url}/site/")
        page.set_input_files(
            "#robots-file",
            {"name": "robots.txt", "mimeType": "text/plain", "buffer": file_of(500).encode()},
        )
        page.wait_for_selector("#audit article", state="attached", timeout=120_000)
        time_keys(page, "500 lines")


if __name__ == "__main__":
    main()
