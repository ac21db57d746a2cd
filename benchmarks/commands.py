"""Whole commands on long lists and logs, in CPU time, beside what a user would reach for.

Usage: commands.py [SEED]. The seed chooses the files and the order of the links, so that a figure
can be taken on other inputs than those that were profiled.
"""

import random
import re
import shutil
import statistics
import sys
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from ipaddress import IPv4Address
from itertools import accumulate, count, islice
from pathlib import Path
from urllib.parse import urlsplit

from common import (
    MAYCRAWL,
    PROJECT,
    best_cpu,
    real_log_lines,
    repeated,
    robots_files,
    scaled,
    sites_with_links,
    write,
)
from crawleruseragents import CRAWLER_USER_AGENTS_DATA

import maycrawl

ORIGIN = "https://www.example.com"
_NAME_AND_END = re.compile(r"(/.*?)(/|\.\w{2,5}|)").fullmatch
LOOP = """
import sys, protego
robots = protego.Protego.parse(open(sys.argv[1], errors="replace").read())
print(sum(not robots.can_fetch(url.strip(), "Googlebot") for url in open(sys.argv[2])))
"""
LOOP_WITH_CSV = """
import csv, sys, protego
robots = protego.Protego.parse(open(sys.argv[1], errors="replace").read())
urls = map(str.strip, open(sys.argv[2]))
csv.writer(sys.stdout).writerows((url, robots.can_fetch(url, "Googlebot")) for url in urls)
"""
LOOP_OVER_BOTH = """
import sys, protego
old, new = (protego.Protego.parse(open(name, errors="replace").read()) for name in sys.argv[1:3])
urls = map(str.strip, open(sys.argv[3]))
print(sum(old.can_fetch(url, "Googlebot") != new.can_fetch(url, "Googlebot") for url in urls))
"""


def real_paths(dice: random.Random, sites: int | None = None) -> Iterator[str]:
    """The corpus's real links, again and again. A number in its last name keeps each distinct."""
    every = [links for _, links in sites_with_links()]
    chosen = dice.sample([one for one in every if len(one) >= 100], sites) if sites else every
    urls = (urlsplit(link) for links in chosen for link in links)
    paths = sorted({(url.path or "/", url.query and f"?{url.query}") for url in urls})
    cut = [(*_NAME_AND_END(path).groups(), query) for path, query in paths]
    for turn in count():
        dice.shuffle(cut)
        yield from (f"{name}{f'-{turn}' * bool(turn)}{end}{query}" for name, end, query in cut)


def median_files(dice: random.Random, number: int) -> list[bytes]:
    """From the middle tenth, by the number of rules that Googlebot reads, of the files with any."""
    sizes = {b: len(maycrawl.parse(b).policy("Googlebot").rules) for b in robots_files().values()}
    ordered = sorted((body for body in sizes if sizes[body]), key=sizes.get)
    return dice.sample(ordered[len(ordered) * 45 // 100 : len(ordered) * 55 // 100], number)


def edited(body: bytes) -> bytes:
    """As in most real edits, one rule is added for everyone."""
    return body + b"\nUser-agent: *\nDisallow: /news/\n"


def report(work: str, runs: list[dict[str, float]]) -> None:
    ratios = [run["peer"] / run["maycrawl"] for run in runs]
    ours = statistics.geometric_mean(run["maycrawl"] for run in runs)
    middle = statistics.median(ratios)
    each = f" ({min(ratios):.1f} to {max(ratios):.1f}, median {middle:.1f})" if ratios[1:] else ""
    print(f"{work}: {ours:.2f} s of CPU, {statistics.geometric_mean(ratios):.1f} x{each}")


def lists(folder: Path, dice: random.Random, size: int, files: int) -> None:
    urls = write(folder / "urls.txt", (f"{ORIGIN}{path}\n" for path in real_paths(dice)), size)
    old, new, python = folder / "old.txt", folder / "new.txt", [sys.executable, "-c"]
    check = [MAYCRAWL, "check", "--robots", old, "--urls", urls, "--agent", "Googlebot"]
    rivals = {
        "check --urls": (check, [*python, LOOP, old, urls]),
        "check --format csv": ([*check, "--format", "csv"], [*python, LOOP_WITH_CSV, old, urls]),
        "diff --urls": (
            [MAYCRAWL, "diff", old, new, "--urls", urls],
            [*python, LOOP_OVER_BOTH, old, new, urls],
        ),
    }
    runs: dict[str, list[dict[str, float]]] = {work: [] for work in rivals}
    for body in median_files(dice, files):
        old.write_bytes(body)
        new.write_bytes(edited(body))
        for work, (ours, peer) in rivals.items():
            runs[work].append(best_cpu({"maycrawl": ours, "peer": peer}))
    for work, its in runs.items():
        report(f"{work}, {size:,} real links, against a Protego loop", its)


def none_twice(crawlers: list[str], dice: random.Random) -> Iterator[str]:
    """The costly case: the same crawlers ask for ten other sites' links, and for none twice."""
    for line, path in zip(repeated(crawlers), real_paths(dice, 10), strict=False):
        start, _, rest = line.partition('"GET ')
        yield f'{start}"GET {path} {rest.partition(" ")[2]}'


def by_rank(dice: random.Random, items: list[str]) -> Iterator[str]:
    """Zipf's law: the tenth is drawn a tenth as often as the first."""
    weights = list(accumulate(1 / rank for rank in range(1, len(items) + 1)))
    while True:
        yield from dice.choices(items, cum_weights=weights, k=10_000)


def varied(lines: list[str], dice: random.Random, share_of_bots: float) -> Iterator[str]:
    """A log that never repeats itself, with the paths of many sites and every bot's User-Agent."""
    real = [parts for line in lines if len(parts := line.split('"')) == 7]
    browsers = [p[5] for p in real if re.match("(?i)Mozilla/(?!.*(?:bot|spider))", p[5])]
    known = [one for bot in CRAWLER_USER_AGENTS_DATA for one in bot["instances"] if '"' not in one]
    bots = by_rank(dice, dice.sample(known, len(known)))
    paths = by_rank(dice, list(islice(real_paths(dice), 20_000)))
    addresses = [IPv4Address(dice.getrandbits(32)) for _ in range(20_000)]
    for number in count():
        time = datetime(2026, 11, 1, tzinfo=UTC) + timedelta(seconds=2 * number)
        is_bot = dice.random() < share_of_bots
        referrer = "-" if is_bot else ORIGIN + next(paths)
        agent = next(bots) if is_bot else dice.choice(browsers)
        yield (
            f'{dice.choice(addresses)} - - [{time:%d/%b/%Y:%H:%M:%S %z}] "GET {next(paths)} '
            f'HTTP/1.1"{dice.choice(real)[2]}"{referrer}" "{agent}"\n'
        )


def logs(folder: Path, dice: random.Random) -> None:
    if not (shutil.which("goaccess") and (lines := real_log_lines())):
        print("GoAccess or the corpus is absent, so logs are not compared.")
        return
    robots = PROJECT / "examples/shop/robots.txt"
    pages = write(folder / "pages.txt", (f"/page-{number}\n" for number in count()), 1000)
    crawlers = [line for line in lines if "bot/" in line and '"GET ' in line]
    sources = {
        "mixed lines": (repeated(lines), 1_000_000),
        "crawlers' lines": (repeated(crawlers), 400_000),
        "crawlers' lines with no URL twice": (none_twice(crawlers, dice), 400_000),
        "varied lines, 15% of them bots'": (varied(lines, dice, 0.15), 1_000_000),
        "varied lines, all of them bots'": (varied(lines, dice, 1), 400_000),
    }
    for work, (source, full_size) in sources.items():
        size = scaled(full_size, quick=full_size // 2)
        log = write(folder / "access.log", source, size)
        options = ["--log-format=COMBINED", "--crawlers-only", "--no-progress", "-o", "json"]
        rivals = {
            "maycrawl": [MAYCRAWL, "logs", log, "--robots", robots],
            "peer": ["goaccess", log, *options],
        }
        report(f"logs --robots, {size:,} {work}, against GoAccess", [best_cpu(rivals)])
        rivals["peer"] = rivals["maycrawl"]
        rivals["maycrawl"] = [MAYCRAWL, "suggest", robots, "--log", log, "--urls", pages]
        report("  suggest, against logs", [best_cpu(rivals)])


def main(seed: int) -> None:
    if not sites_with_links():
        print("The corpus is absent, so whole commands are not measured.")
        return
    with tempfile.TemporaryDirectory() as folder:
        lists(Path(folder), random.Random(seed), 300_000, scaled(21, quick=1))
        if longer_than_memory := scaled(1_000_000, quick=0):
            lists(Path(folder), random.Random(seed), longer_than_memory, 3)
        logs(Path(folder), random.Random(seed))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2027)
