"""Each job through each front door, on real files of three sizes, beside the library's own time.

Usage: doors.py [SEED]. The page has its own scripts: editor.py and no_install.py.
"""

import random
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import count
from pathlib import Path

import httpx2
from anyio.from_thread import start_blocking_portal
from common import MAYCRAWL, PROJECT, robots_files, scaled, seconds
from mcp import Client, StdioServerParameters

import maycrawl

sys.path.append(str(PROJECT / "tests"))
from lsp_client import Editor

URLS = ["/", "/products/red-mug", "/search?q=mug"]
Door = Callable[[str, str, str], object]
"""Takes a job, the old text and the new one."""


def command(folder: Path, job: str, old: str, new: str) -> None:
    (folder / "old.txt").write_text(old)
    (folder / "new.txt").write_text(new)
    arguments = {
        "check": ["check", *URLS, "--robots", "new.txt"],
        "audit": ["audit", "new.txt"],
        "diff": ["diff", "old.txt", "new.txt"],
        "generate": ["generate", "--from", "new.txt", "--block", "@ai-training"],
    }
    assert (
        subprocess.run([MAYCRAWL, *arguments[job]], cwd=folder, capture_output=True).returncode < 2
    )


def library(job: str, old: str, new: str) -> object:
    robots = maycrawl.parse(new)
    if job == "check":
        return [robots.explain(url, "Googlebot") for url in URLS]
    return maycrawl.audit(robots) if job == "audit" else maycrawl.diff(maycrawl.parse(old), robots)


def request_for(job: str, old: str, new: str) -> dict[str, object]:
    more = {
        "check": {"urls": URLS},
        "diff": {"old": {"text": old}},
        "generate": {"block": ["@ai-training"]},
    }
    return {"robots": {"text": new}, **more.get(job, {})}


def doors(folder: Path, stack: ExitStack) -> Iterator[tuple[str, Door, tuple[str, ...]]]:
    jobs = ("check", "audit", "diff", "generate")
    yield "library", library, jobs[:3]
    yield "command", partial(command, folder), jobs
    server = subprocess.Popen(
        [MAYCRAWL, "serve", "--port", "0", "--no-browser"], stdout=subprocess.PIPE, text=True
    )
    stack.callback(server.kill)
    url, http = re.search(r"http\S+", server.stdout.readline())[0], httpx2.Client(timeout=300)

    def api(job: str, *texts: str) -> None:
        http.post(f"{url}api/{job}", json=request_for(job, *texts)).raise_for_status()

    yield "API", api, jobs
    portal = stack.enter_context(start_blocking_portal())
    client = Client(StdioServerParameters(command=MAYCRAWL, args=["mcp"], cwd=folder))
    agent = stack.enter_context(portal.wrap_async_context_manager(client))

    def tool(job: str, *texts: str) -> None:
        assert not portal.call(agent.call_tool, job, request_for(job, *texts)).is_error

    yield "MCP", tool, jobs
    stack.callback((editor := Editor(folder)).close)
    yield "editor", lambda job, old, new: editor.marks(folder / "robots.txt", new), ("audit",)


def samples(dice: random.Random) -> dict[str, list[str]]:
    bodies = {*robots_files().values(), *robots_files("robots-2025").values()}
    texts = sorted(
        b.decode() for b in bodies if b.isascii() and b"isallow" in b[:2000] and b"<" not in b
    )
    sizes = {"30 lines": (20, 40), "500 lines": (450, 550), "1,500 lines": (1000, 5000)}
    fitting = {n: [t for t in texts if a <= t.count("\n") <= b] for n, (a, b) in sizes.items()}
    return {
        n: dice.sample(some, min(len(some), scaled(9, quick=3)))
        for n, some in fitting.items()
        if some
    }


def main(seed: int) -> None:
    files, edits = samples(random.Random(seed)), count()

    def timed(door: Door, job: str, text: str) -> float:
        """Each text is new, so that no door answers from a cache."""
        return seconds(
            partial(door, job, text, f"{text}\nUser-agent: *\nDisallow: /news{next(edits)}/\n")
        )

    print(f"Milliseconds, median (slowest), on files of about {' | '.join(files)}")
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        for name, door, jobs in doors(Path(folder), stack):
            for job in jobs:
                timed(door, job, "")  # the first call loads the libraries
                times = [
                    [1000 * timed(door, job, text) for text in some] for some in files.values()
                ]
                cells = (f"{statistics.median(each):,.1f} ({max(each):,.0f})" for each in times)
                print(f"{name}, {job}: {' | '.join(cells)}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 30)
