"""From a key press in the web page to the frame that shows its results, in real Chromium."""

import re
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from common import MAYCRAWL
from playwright.sync_api import Page, sync_playwright

KEYS = "abcdefghijklmnopqrst"
RULES = ["Disallow: /section-{0}/", "Allow: /section-{0}/open", "Disallow: /*?filter{0}="]

# Resolves with the milliseconds until the typed letter, and until all results, are painted.
TIME_NEXT_KEY = """() => { window.timing = new Promise((resolve) => {
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  let isSent = false, whenSent;
  new MutationObserver(() => { isSent = true; whenSent?.(); })
    .observe(document.querySelector("#audit"), { attributeFilter: ["aria-busy"] });
  addEventListener("keydown", async ({ timeStamp }) => {
    await new Promise((done) => addEventListener("input", done, { once: true }));
    await frame();
    const echo = performance.now() - timeStamp;
    await new Promise((done) => (isSent ? done() : (whenSent = done)));
    while (document.querySelector("[aria-busy=true]")) await new Promise((d) => setTimeout(d, 1));
    await frame();
    resolve([echo, performance.now() - timeStamp]);
  }, { once: true });
}); }"""


def file_of(lines: int) -> str:
    rules = (
        RULES[0 if n % 10 < 8 else n % 10 - 7].format(n - (n % 10 == 8)) for n in range(lines - 1)
    )
    return "User-agent: *\n" + "\n".join(rules)


def measure(page: Page, name: str, text: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "robots.txt"
        path.write_text(text)
        command = [MAYCRAWL, "serve", str(path), "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                page.goto(re.search(r"http\S+", server.stdout.readline())[0])
                time_keys(page, name)
            finally:
                server.kill()


def time_keys(page: Page, name: str) -> None:
    page.wait_for_selector("#audit[aria-busy=false]", state="attached")
    page.locator("#text").press("Control+End")
    timings = []
    for key in KEYS:
        page.evaluate(TIME_NEXT_KEY)
        page.keyboard.press(key)
        timings.append(page.evaluate("window.timing"))
    echoes, results = zip(*timings, strict=True)
    print(
        f"{name}: the letter shows after {statistics.median(echoes):.0f} ms; all results after "
        f"{statistics.median(results):.0f} ms (median), {max(results):.0f} ms at worst"
    )


def main() -> None:
    if not (chromium := shutil.which("chromium")):
        print("Chromium is absent, so the editor was not measured.")
        return
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        measure(page, "500 lines", file_of(500))
        measure(page, "500 KiB", file_of(30_000)[:511_900].rpartition("\n")[0])


if __name__ == "__main__":
    main()
