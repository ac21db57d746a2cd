"""What the benchmarks share: their input files, and ways to measure."""

import gc
import gzip
import os
import resource
import subprocess
import sys
import tarfile
import time
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from itertools import count, islice
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
CORPUS = PROJECT.parent / "shared" / "corpus"
MAYCRAWL = str(Path(sys.executable).with_name("maycrawl"))


def scaled(full: int, *, quick: int) -> int:
    """`make bench-quick` takes smaller inputs and fewer rounds."""
    return quick if os.environ.get("QUICK") else full


def robots_files(corpus: str = "robots") -> dict[str, bytes]:
    archive = CORPUS / f"{corpus}.tar.xz"
    if not archive.exists():
        print("The corpus is absent: measuring on examples/ instead.")
        return {path.name: path.read_bytes() for path in PROJECT.glob("examples/*/robots*.txt")}
    with tarfile.open(archive) as tar:
        return {item.name: file.read() for item in tar if (file := tar.extractfile(item))}


def sites_with_links() -> list[tuple[bytes, list[str]]]:
    """Each real site's robots.txt, and its real links."""
    if not (CORPUS / "links.tar.xz").exists():
        return []
    files = robots_files("links")
    return [
        (body, files[name.replace("robots.txt", "links.txt")].decode().splitlines())
        for name, body in sorted(files.items())
        if name.endswith("/robots.txt")
    ]


def real_log_lines() -> list[str]:
    source = CORPUS / "access-2015.log.gz"
    return gzip.decompress(source.read_bytes()).decode().splitlines(True) if source.exists() else []


def repeated(lines: list[str]) -> Iterator[str]:
    """The four days again and again, each time four days later."""
    for turn in count():
        days = {
            f"{day}/May/2015": f"{date(2015, 5, day) + timedelta(4 * turn):%d/%b/%Y}"
            for day in range(17, 21)
        }
        for line in lines:
            start = line.index("[") + 1
            yield line[:start] + days[line[start : start + 11]] + line[start + 11 :]


def write(path: Path, lines: Iterator[str], number: int) -> str:
    with path.open("w") as file:
        file.writelines(islice(lines, number))
    return str(path)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best_of(rounds: int, works: dict[str, Callable[[], object]]) -> dict[str, float]:
    """The rivals take turns, so that a busy moment does not hit one alone."""
    best = dict.fromkeys(works, float("inf"))
    for _ in range(scaled(rounds, quick=2)):
        for name, work in works.items():
            gc.collect()
            best[name] = min(best[name], seconds(work))
    return best


def run_measured(command: list[str], quiet: bool = False) -> tuple[float, float, int]:
    """The seconds, peak megabytes and exit status of a command."""
    start = time.perf_counter()
    process = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL if quiet else None
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return time.perf_counter() - start, megabytes(usage.ru_maxrss), process.returncode


def megabytes(max_rss: int) -> float:
    return max_rss * (1 if sys.platform == "darwin" else 1024) / 1e6


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cpu_seconds(command: list[str]) -> float:
    before = children_cpu()
    run = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    assert run.returncode == 0 or (run.returncode == 1 and command[0] == MAYCRAWL), run.stderr
    return children_cpu() - before


def best_cpu(commands: dict[str, list[str]]) -> dict[str, float]:
    """The rivals take turns, and each keeps its best round."""
    rounds = [{n: cpu_seconds(c) for n, c in commands.items()} for _ in range(scaled(3, quick=1))]
    return {name: min(each[name] for each in rounds) for name in commands}
