"""An incomplete result never replaces a complete one, and a failed save loses no report."""

import _thread
import os
import resource
import signal
import subprocess
import time

import pytest
from support import MAYCRAWL, free_port, star

from maycrawl.app.saving import beside


@pytest.fixture
def shop(new_site):
    site = new_site(star("Disallow: /cart/"))
    pages = [f"/page-{letter}" for letter in "abcdefgh"]
    for path in ("/", *pages):
        site.page(path, "<p>A page.", "/cart/", *pages)
    return site


def crawl(cli, site, *more):
    return cli("crawl", site.url, "--rate", 0, "--save", "site.crawl", *more)


@pytest.mark.parametrize("name", ["rows.csv", "rows.csv.gz", "rows.parquet"])
def test_a_survey_that_failed_leaves_yesterdays_rows(cli, shop, name):
    dead = f"http://127.0.0.1:{free_port()}"
    assert cli("survey", shop.url, "--output", name).code == 0
    yesterday, other = cli.read(name), name.replace("rows", "rows.incomplete")
    run = cli("survey", dead, "--output", name)
    assert (run.code, cli.read(name), f"The rows are in {other}" in run.words) == (
        2,
        yesterday,
        True,
    )
    assert cli.read(other) != yesterday
    assert cli("survey", shop.url, dead, "--output", name).code == 0
    assert cli.read(name) != yesterday and not (cli.folder / other).exists()


def test_ctrl_c_leaves_the_whole_crawl(cli, shop):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    assert crawl(cli, shop).code == 0
    whole = cli.read("site.crawl")
    shop.routes["/page-b"] = lambda handler: _thread.interrupt_main() or time.sleep(2)
    run = crawl(cli, shop)
    assert (run.code, "Interrupted" in run.words, cli.read("site.crawl")) == (2, True, whole)
    assert "site.incomplete.crawl" in run.err
    assert b'"complete":false' in cli.read("site.incomplete.crawl")


def test_a_crawl_that_stops_at_its_limit_replaces_only_another_such(cli, shop):
    crawl(cli, shop, "--max-pages", 2)
    crawl(cli, shop, "--max-pages", 3)
    assert b'"pages":3' in cli.read("site.crawl")
    crawl(cli, shop)
    crawl(cli, shop, "--max-pages", 3)
    assert b'"complete":true' in cli.read("site.crawl")


def test_a_full_disk_costs_only_the_saved_file(cli, shop):
    crawl(cli, shop)
    before = cli.read("site.crawl")
    run = subprocess.run(
        [MAYCRAWL, "crawl", shop.url, "--rate", "0", "--save", "site.crawl"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200)),
        capture_output=True,
        text=True,
    )
    assert (run.returncode, "Cannot write site.crawl" in run.stderr) == (2, True)
    assert "Disallow: /cart/" in run.stdout
    assert (os.listdir(cli.folder), cli.read("site.crawl")) == (["site.crawl"], before)  # noqa: PTH208


def test_a_killed_crawl_leaves_nothing_and_an_old_draft_stops_no_save(cli, shop):
    seen = []
    home = shop.routes["/"]
    shop.routes["/"] = lambda handler: seen.extend(cli.folder.iterdir()) or home
    assert (crawl(cli, shop).code, seen) == (0, [])
    cli.write(f".site.crawl.{os.getpid()}", "left by a kill")
    assert crawl(cli, shop).code == 0


@pytest.mark.parametrize(
    ("name", "other"),
    [
        ("a.b/site", "a.b/site.incomplete"),
        ("s.jsonl.gz", "s.incomplete.jsonl.gz"),
        ("s.gz", "s.incomplete.gz"),
    ],
)
def test_the_name_beside_keeps_its_type(name, other):
    assert beside(name) == other
