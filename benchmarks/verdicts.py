"""Verdict speed and memory, beside Protego and fastrobots."""

import random
import re
import statistics
import subprocess
import sys
import tracemalloc
from collections.abc import Callable
from functools import partial

from common import MAYCRAWL, PROJECT, best_of, robots_files, scaled, sites_with_links
from protego import Protego

import maycrawl

try:
    import fastrobots
except ImportError:
    fastrobots = None

AGENT = "ExampleBot"
ORIGIN = "https://www.example.com"
URL_COUNT = scaled(30_000, quick=10_000)
WORDS = ["shoes", "red", "mug", "blog", "news", "products", "category", "item", "sale", "article"]


def text_of(body: bytes) -> str:
    return body.decode("utf-8", "replace")


def ratios(times: dict[str, float]) -> dict[str, float]:
    return {name: took / times["maycrawl"] for name, took in times.items() if name != "maycrawl"}


def report(work: str, ours: float, faster: dict[str, float]) -> None:
    peers = ", ".join(f"{ratio:.2f} x {name}" for name, ratio in faster.items())
    print(f"{work}: {ours * 1e6:.2f} us; {peers}")


def crawlers_day() -> None:
    """Parse each site's file, and ask once for each of its real links."""
    if not (sites := sites_with_links()):
        return
    texts = [(text_of(body), links) for body, links in sites]

    def ours() -> None:
        for body, links in sites:
            robots = maycrawl.parse(body)
            for url in links:
                robots.allows(url, AGENT)

    def protego() -> None:
        re.purge()
        for text, links in texts:
            robots = Protego.parse(text)
            for url in links:
                robots.can_fetch(url, AGENT)

    def rust() -> None:
        for text, links in texts:
            robots = fastrobots.Robots.parse(text)
            for url in links:
                robots.allowed(fastrobots.url_path(url), AGENT)

    works = {"maycrawl": ours, "Protego": protego} | ({"fastrobots": rust} if fastrobots else {})
    times, total = best_of(9, works), sum(len(links) for _, links in sites)
    work = f"A crawler's day, {len(sites):,} sites and {total:,} links, per link"
    report(work, times["maycrawl"] / total, ratios(times))


def first_verdict(files: dict[str, bytes]) -> None:
    url, bodies = ORIGIN + "/products/red-mug", list(files.values())
    texts = [text_of(body) for body in bodies]
    works: dict[str, Callable[[], object]] = {
        "maycrawl": lambda: [maycrawl.parse(body).allows(url, AGENT) for body in bodies],
        "Protego": lambda: [Protego.parse(text).can_fetch(url, AGENT) for text in texts],
    }
    if fastrobots:
        works["fastrobots"] = lambda: [
            fastrobots.Robots.parse(text).allowed(fastrobots.url_path(url), AGENT) for text in texts
        ]
    times = best_of(7, works)
    report("Parse and first verdict, per file", times["maycrawl"] / len(bodies), ratios(times))


def ten_files(files: dict[str, bytes]) -> list[bytes]:
    """Evenly spaced from the median to the 99th percentile of rule count."""
    ordered = sorted(
        (len(maycrawl.parse(body).policy(AGENT).rules), name) for name, body in files.items()
    )
    return [files[ordered[int(len(ordered) * (0.5 + 0.49 * n / 9))][1]] for n in range(10)]


def urls_for(body: bytes) -> list[str]:
    """Distinct full URLs; every fourth is made from a rule, and half of those are cut short."""
    dice = random.Random(9309)
    globs = [rule.glob for rule in maycrawl.parse(body).policy(AGENT).rules] or [("/", "")]
    urls = []
    for number in range(URL_COUNT):
        if number % 4:
            path = "/".join(dice.choices(WORDS, k=3)) + ("?id=" if number % 5 == 0 else "-")
        else:
            path = dice.choice(WORDS).join(dice.choice(globs)).removeprefix("/")
            path = path[: len(path) // 2] if number % 8 else path
        urls.append(f"{ORIGIN}/{path}{number}")
    return urls


def rivals_on_many(body: bytes, urls: list[str]) -> dict[str, Callable[[], object]]:
    def ours() -> object:
        re.purge()  # or a later round would skip compiling
        return maycrawl.parse(body).policy(AGENT).allows_many(urls)

    def protego() -> object:
        re.purge()
        parsed = Protego.parse(text_of(body))
        return [parsed.can_fetch(url, AGENT) for url in urls]

    def rust() -> object:
        paths = list(map(fastrobots.url_path, urls))
        return fastrobots.Robots.parse(text_of(body)).allowed_batch(paths, AGENT)

    return {"maycrawl": ours, "Protego": protego} | ({"fastrobots": rust} if fastrobots else {})


def rivals_on_one(body: bytes, urls: list[str]) -> dict[str, Callable[[], object]]:
    policy, protego = maycrawl.parse(body).policy(AGENT), Protego.parse(text_of(body))
    works: dict[str, Callable[[], object]] = {
        "maycrawl": lambda: [policy.allows(url) for url in urls],
        "Protego": lambda: [protego.can_fetch(url, AGENT) for url in urls],
    }
    if fastrobots:
        agent, url_path = fastrobots.Robots.parse(text_of(body)).agent(AGENT), fastrobots.url_path
        works["fastrobots"] = lambda: [agent.allowed(url_path(url)) for url in urls]
    for work in works.values():
        work()
    return works


def many_verdicts(files: dict[str, bytes]) -> None:
    cases = [(body, urls_for(body)) for body in ten_files(files)]
    for work, rivals in (("allows_many", rivals_on_many), ("allows, hot", rivals_on_one)):
        runs = [best_of(5, rivals(body, urls)) for body, urls in cases]
        times = {name: statistics.geometric_mean(run[name] for run in runs) for name in runs[0]}
        report(f"{work}, per URL", times["maycrawl"] / URL_COUNT, ratios(times))
        print("  by file:", *(f"{run['maycrawl'] / URL_COUNT * 1e6:.2f}" for run in runs))


def start_up() -> None:
    check = [MAYCRAWL, "check", "/cart", "--robots", str(PROJECT / "examples/shop/robots.txt")]
    commands = {"check": check, **{c: [sys.executable, "-c", c] for c in ("pass", "import click")}}
    quiet = partial(subprocess.run, stdout=subprocess.DEVNULL)
    times = best_of(30, {name: partial(quiet, command) for name, command in commands.items()})
    ratio, floor = (times[name] / times["pass"] for name in ("check", "import click"))
    print(f"maycrawl check: {times['check'] * 1e3:.0f} ms; {ratio:.1f} x a bare python")
    print(f"  importing click alone: {floor:.1f} x")


def memory(files: dict[str, bytes]) -> None:
    def ours(body: bytes, verdicts: int) -> object:
        robots = maycrawl.parse(bytearray(body).decode("utf-8", "replace"))
        for _ in range(verdicts):
            robots.allows("/a", AGENT)
        return robots

    def protego(body: bytes) -> object:
        parsed = Protego.parse(text_of(body))
        parsed.can_fetch("/a", AGENT)
        return parsed

    def compiled(body: bytes) -> object:
        robots = maycrawl.parse(text_of(body))
        robots.policy(AGENT).compile()
        re.purge()
        return robots

    for name, load in {
        "maycrawl after 1 verdict": partial(ours, verdicts=1),
        "maycrawl after 20 verdicts": partial(ours, verdicts=20),
        "maycrawl compiled": compiled,
        "Protego after 1 verdict": protego,
    }.items():
        tracemalloc.start()
        held = [load(body) for body in files.values()]
        size = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        print(f"Memory per file, {name}: {size / len(held) / 1e3:.1f} kB")


def main() -> None:
    print(f"Python {sys.version.split()[0]}. Ratios above 1 mean that maycrawl is faster.")
    if not fastrobots:
        print("fastrobots is absent: it has no wheel for Python 3.11.")
    files = robots_files()
    crawlers_day()
    first_verdict(files)
    many_verdicts(files)
    start_up()
    memory(files)


if __name__ == "__main__":
    main()
