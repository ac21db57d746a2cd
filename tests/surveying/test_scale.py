"""Parts, workers that die, and runs that go on."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pytest
from shop_logs import week
from support import MAYCRAWL, free_port, star, warc_record

from maycrawl.gather import workers

BODIES = [star("Disallow: /"), star("Disallow: /cart/"), "User-agent: GPTBot\nDisallow: /\n"]
TOTALS = {"GPTBot": {"partly blocked": 8, "blocked": 16}}


@pytest.fixture
def archive(cli, site):
    """Eight files on a server, with three sites each."""
    for n in range(8):
        records = (
            warc_record(f"https://s{n}-{m}.example/robots.txt", b) for m, b in enumerate(BODIES)
        )
        site.serve(f"/{n}.warc", b"".join(records))
    listing = cli.write("a.paths", "".join(f"{site.url}/{n}.warc\n" for n in range(8)))
    return ["survey", "--warc", listing, "--agent", "GPTBot", "--format", "json"]


def hold_back(site, path):
    """Its first request gets no answer until the second event is set."""
    asked, release, answer = threading.Event(), threading.Event(), site.routes[path]

    def route(handler):
        if not asked.is_set():
            asked.set()
            release.wait(60)
        return answer

    site.routes[path] = route
    return asked, release


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler and two workers, each a process."""
    from distributed import Client

    dask, address = str(Path(sys.executable).with_name("dask")), f"127.0.0.1:{free_port()}"
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = [dask, "worker", address, *common, "--no-nanny", "--nthreads", "1"]
    scheduler = [dask, "scheduler", *common, "--port", address.partition(":")[2]]
    with ExitStack() as stack:
        for command in (scheduler, worker, worker):
            process = stack.enter_context(
                subprocess.Popen(command, cwd="/", stderr=subprocess.DEVNULL)
            )
            stack.callback(process.kill)
        client = stack.enter_context(Client(address, timeout=60, set_as_default=False))
        client.wait_for_workers(2, timeout=60)
        yield client


def test_on_dask_with_a_worker_killed_the_totals_are_the_same(cli, site, archive, cluster):
    alone, address = cli(*archive).json, cluster.scheduler.address
    asked, release = hold_back(site, "/7.warc")
    command = [MAYCRAWL, *archive, "--scheduler", address]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as running:
        assert asked.wait(60)
        while len(busy := [name for name, tasks in cluster.call_stack().items() if tasks]) != 1:
            time.sleep(0.05)
        os.kill(cluster.run(os.getpid, workers=busy)[busy[0]], signal.SIGKILL)
        release.set()
        found = json.loads(running.communicate(timeout=120)[0])
    assert (running.returncode, found, found["totals"]) == (0, alone, TOTALS)
    assert site.paths.count("/7.warc") == 3 and len(cluster.nthreads()) == 1
    assert cli(*archive, "--scheduler", address, "--output", "rows.csv").json["sites"] == []
    assert cli.read("rows.csv").count(b"\n") == 25
    logs = ["logs", *(cli.write(f"{n}.log", week(n, 100)[0]) for n in range(3)), "--format=json"]
    assert cli(*logs, "--scheduler", address).json == cli(*logs).json


def test_a_scheduler_that_is_not_there(cli, archive, monkeypatch):
    monkeypatch.setattr(workers, "_CONNECT_TIMEOUT", 0.3)
    done = cli(*archive, "--scheduler", f"tcp://127.0.0.1:{free_port()}")
    assert done.code == 2 and "Cannot reach the scheduler" in done.err
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "maycrawl[cluster]" in cli(*archive, "--scheduler", "tcp://127.0.0.1:1").err


def test_an_interrupted_run_goes_on_and_a_second_at_once_is_refused(cli, site, archive):
    asked, release = hold_back(site, "/7.warc")
    arguments = [*archive, "--output", "rows.csv"]
    with subprocess.Popen([MAYCRAWL, *arguments], start_new_session=True) as running:
        assert asked.wait(60)
        while len(list(cli.folder.glob("rows.csv.*.parts/*.gz"))) < 7:
            time.sleep(0.05)
        assert "running already" in cli(*arguments).err
        os.killpg(running.pid, signal.SIGKILL)
    release.set()
    site.requests.clear()
    found = cli(*arguments).json
    assert (found["totals"], found["parts"]["resumed"], site.paths) == (TOTALS, 7, ["/7.warc"])
    assert [path.name for path in cli.folder.glob("rows*")] == ["rows.csv"]


def test_only_what_failed_or_changed_is_done_again(cli, new_site):
    site, arguments = new_site(BODIES[0]), ["--agent", "GPTBot", "--format", "json"]
    for name, content in (
        ("a", warc_record("https://a.example/robots.txt")),
        ("b", "?"),
        ("c", "?"),
    ):
        cli.write(f"{name}.warc", content)
    survey = partial(cli, "survey", site.url, "--warc", "*.warc", *arguments)
    assert survey().json["parts"] == {"all": 4, "resumed": 0, "lost": 2}
    cli.write("b.warc", warc_record("https://b.example/robots.txt"))
    site.serve("/robots.txt", "")
    found = survey().json
    assert (found["parts"]["resumed"], found["totals"]) == (1, {"GPTBot": {"open": 3}})
    cli.write("a.warc", warc_record("https://a.example/robots.txt", BODIES[0]))
    assert survey().json["totals"] == {"GPTBot": {"open": 2, "blocked": 1}}


def test_work_that_kills_its_process_costs_only_itself():
    """SIGCHLD does nothing."""
    items = [signal.SIGCHLD] * 3 + [signal.SIGKILL] + [signal.SIGCHLD] * 5
    results = dict(workers.results_of(signal.raise_signal, items, 2, None))
    assert isinstance(results.pop(3), workers.Lost) and list(results.values()) == [None] * 8


HOLDING_A_LOCK = """
import sys, threading
from maycrawl.gather import workers

lock = threading.Lock()

def is_free(_):
    return lock.acquire(blocking=False) and not lock.release()

if __name__ == "__main__":
    lock.acquire()
    if sys.argv[1:]:
        threading.Thread(target=lock.acquire, daemon=True).start()
    print(*{result for _, result in workers.results_of(is_free, [1, 2], 2, None)})
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only there are workers forked")
def test_workers_are_forked_only_while_no_other_thread_could_hold_a_lock(cli):
    script = [sys.executable, cli.write("script.py", HOLDING_A_LOCK)]
    assert subprocess.check_output(script, text=True) == "False\n"
    assert subprocess.check_output([*script, "with a thread"], text=True) == "True\n"


def test_workers_end_when_the_command_is_killed(site, archive):
    asked, release = hold_back(site, "/7.warc")
    with subprocess.Popen([MAYCRAWL, *archive], stdout=subprocess.PIPE) as running:
        assert asked.wait(60)
        running.kill()
        assert running.communicate(timeout=30)[0] == b""  # a worker would hold the pipe open
    release.set()


def test_a_list_of_too_many_sites_is_refused_in_surveys_own_words(cli, monkeypatch):
    monkeypatch.setattr("maycrawl.app.site_lists.MOST_SITES", 2)
    run = cli(
        "survey", "--sites", cli.write("sites.txt", "127.0.0.1:1\n127.0.0.1:2\n127.0.0.1:3\n")
    )
    assert (run.code, run.err) == (
        2,
        "error: The list holds more than the limit of 2 sites. Split it.\n",
    )
