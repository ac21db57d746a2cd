"""`logs` on both cores, and its memory on a log with very many URLs."""

import re
import tempfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from common import MAYCRAWL, PROJECT, real_log_lines, repeated, run_measured, scaled, write

ROBOTS = str(PROJECT / "examples" / "shop" / "robots.txt")


def on_both_cores(folder: Path, lines: list[str]) -> None:
    ours, part = (
        [MAYCRAWL, "logs", "--robots", ROBOTS, "--format", "json"],
        scaled(250_000, quick=25_000),
    )
    source = repeated(lines)
    parts = [write(folder / f"part{n}.log", source, part) for n in range(16)]
    whole = write(folder / "whole.log", repeated(lines), 16 * part)
    for label, files in (("1 file", [whole]), ("16 files", parts)):
        print(f"{16 * part:,} lines in {label}: {run_measured([*ours, *files])[0]:.1f} s")


def many_urls(folder: Path, lines: list[str]) -> None:
    """Every line is a crawler's, which is the costly case."""
    halves = [re.split(r"(?<=GET )\S+", line, maxsplit=1) for line in lines if "bot/" in line]
    halves = [pair for pair in halves if len(pair) == 2]

    size = scaled(10_000_000, quick=200_000)

    def made() -> Iterator[str]:
        for number in count():
            url = number % (size // 5)
            query = ("", f"?color=c{url % 9}", "?order=price", f"?page={url % 7}")[url % 4]
            yield f"/shop-{url % 50}/article-{url}{query}".join(halves[number % len(halves)])

    log = write(folder / "many.log", made(), size)
    (clicks := folder / "clicks.txt").write_text("".join(f"/page-{n}\n" for n in range(1000)))
    for command in (
        ["logs", log, "--robots", ROBOTS],
        ["check", "--log", log, "--robots", ROBOTS],
        ["suggest", ROBOTS, "--log", log, "--urls", str(clicks)],
    ):
        seconds, megabytes, status = run_measured([MAYCRAWL, *command])
        assert status < 2
        print(
            f"{size:,} lines, {size // 5:,} URLs, {command[0]}: {seconds:.0f} s, {megabytes:.0f} MB"
        )


def main() -> None:
    if not (lines := real_log_lines()):
        print("The corpus is absent, so logs are not measured.")
        return
    for measure in (on_both_cores, many_urls):
        with tempfile.TemporaryDirectory() as folder:
            measure(Path(folder), lines)


if __name__ == "__main__":
    main()
