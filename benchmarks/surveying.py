"""`survey` beside a loop over Protego, and on archives shaped like Common Crawl's."""

import gzip
import sys
import tempfile
from pathlib import Path

from common import MAYCRAWL, best_cpu, children_cpu, robots_files, run_measured, scaled

from maycrawl.catalogue.entries import catalogue_of

COPIES = scaled(10, quick=3)
RECORDS_A_FILE = 10_000
A_MONTH = 55_000_000
PROTEGO = """
import pathlib, sys, protego
for path in pathlib.Path(sys.argv[1]).iterdir():
    parser = protego.Protego.parse(path.read_bytes().decode("utf-8", "replace"))
    [parser.can_fetch("https://a.example/", token) for token in sys.argv[2:]]
"""


def unique(body: bytes, number: int) -> bytes:
    return body + b"\nDisallow: /only-here-%d/\n" % number


def beside_protego(bodies: list[bytes], copies: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (saved := Path(folder, "saved")).mkdir()
        for number, body in enumerate(bodies * copies):
            (saved / f"s{number}.example").write_bytes(unique(body, number))
        tokens = [entry.token for entry in catalogue_of()]
        ours, theirs = best_cpu(
            {
                "maycrawl": [
                    MAYCRAWL,
                    "survey",
                    "--files",
                    str(saved),
                    "--output",
                    f"{folder}/rows.csv",
                ],
                "Protego": [sys.executable, "-c", PROTEGO, str(saved), *tokens],
            }
        ).values()
    print(
        f"{len(bodies) * copies:,} files, {len(tokens)} crawlers: {ours:.2f} s of CPU, "
        f"Protego {theirs:.1f} s, {theirs / ours:.1f} x"
    )


def record(kind: str, number: int, block: bytes) -> bytes:
    head = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Date: 2026-12-01T00:00:00Z\r\n"
        f"WARC-Target-URI: https://s{number}.example/robots.txt\r\n"
        f"Content-Length: {len(block)}\r\n\r\n"
    )
    return gzip.compress(head.encode() + block + b"\r\n\r\n", 1)


def capture(bodies: list[bytes], number: int) -> bytes:
    """A fifth are redirects, a fifth have no file, and each file is different."""
    if number % 5 == 0:
        answer = b"301 Moved\r\nLocation: https://s%d.example/robots.txt\r\n\r\n" % (number + 2)
    elif number % 5 == 1:
        answer = b"404 Not Found\r\n\r\n"
    else:
        answer = b"200 OK\r\n\r\n" + unique(bodies[number % len(bodies)], number)
    request = record("request", number, b"GET /robots.txt HTTP/1.1\r\n\r\n")
    return request + record("response", number, b"HTTP/1.1 " + answer)


def on_archives(bodies: list[bytes]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        done = 0
        for total in (scaled(250_000, quick=10_000), scaled(1_000_000, quick=20_000)):
            for start in range(done, total, RECORDS_A_FILE):
                with Path(folder, f"{start}.warc.gz").open("wb") as file:
                    file.writelines(capture(bodies, start + n) for n in range(RECORDS_A_FILE))
            done, before = total, children_cpu()
            command = [MAYCRAWL, "survey", "--warc", folder, "--output", f"{folder}/rows.csv.gz"]
            seconds, megabytes, status = run_measured(command)
            assert status == 0
            cpu = children_cpu() - before
            print(
                f"{total:,} captures: {seconds:.0f} s, {cpu:.0f} s of CPU, {megabytes:.0f} MB in "
                f"the largest process; {cpu / total * A_MONTH / 3600:.1f} core-hours a month"
            )


if __name__ == "__main__":
    real = list(robots_files("robots-2025").values())
    beside_protego(real, 1)
    beside_protego(real, COPIES)
    beside_protego(list(robots_files().values()), scaled(3, quick=1))
    on_archives(real)
