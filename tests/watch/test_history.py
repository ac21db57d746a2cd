import json
import multiprocessing
import random
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest
from support import MAYCRAWL, star

from maycrawl.app.watch import schema

FIRST = b"\xef\xbb\xbfUser-agent: *\r\nDisallow: /cart/ # \xe9"
CLOSED = star("Disallow: /")
VERSION_1 = Path(__file__).with_name("history-v1.db")

# Runs `watch`, and dies without any clean-up just before the Nth SQL statement.
DYING = """
import os, sqlite3
from maycrawl.cli.main import main
connect = sqlite3.connect
def step(statement):
    global left
    left -= 1
    if not left:
        os._exit(9)
def traced(*args, **kwargs):
    database = connect(*args, **kwargs)
    database.set_trace_callback(step)
    return database
sqlite3.connect = traced
main(args)
"""


def query(sql, path="h.db"):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(sql).fetchall()


def test_timeline_versions_and_diffs(cli, site):
    for body in (FIRST, CLOSED, FIRST):
        site.serve("/robots.txt", body, x_served_by="edge")
        cli("watch", site.url, "--once")
    timeline = cli("history", site.url, "--format", "json").json
    assert [event["kind"] for event in timeline["events"]] == [
        "baseline",
        "access-changed",
        "access-changed",
    ]
    assert "Version 3" in cli("history", site.url).out
    assert cli("history", site.url, "--show", 3).raw == FIRST
    assert ["x-served-by", "edge"] in cli(
        "history", site.url, "--show", 1, "--format", "json"
    ).json["headers"]
    assert [cli("history", site.url, "--diff", 1, other).code for other in (2, 3, 4)] == [1, 0, 2]
    assert query("SELECT count(*) FROM bodies", "data/maycrawl/history.db") == [(2,)]


def test_a_version_1_database_opens_whole(cli):
    shutil.copy(VERSION_1, "h.db")
    [site] = cli("history", "--db", "h.db", "--format", "json").json["sites"]
    timeline = cli("history", site, "--db", "h.db", "--format", "json").json
    assert [version["status"] for version in timeline["versions"]] == [200, 200, 503, None, 200]
    kinds = [
        "baseline",
        "access-changed",
        "server-error",
        "unreachable",
        "recovered",
        "access-changed",
    ]
    assert [event["kind"] for event in timeline["events"]] == kinds
    assert cli("history", site, "--db", "h.db", "--show", 1).raw == FIRST
    assert query("SELECT count(*) FROM deliveries WHERE delivered IS NULL") == [(5,)]


@pytest.mark.parametrize("fixture", ["history-v2.db", "history-v3.db"])
def test_a_later_database_opens_whole(cli, fixture):
    shutil.copy(VERSION_1.with_name(fixture), "h.db")
    [site] = cli("history", "--db", "h.db", "--format", "json").json["sites"]
    timeline = cli("history", site, "--db", "h.db", "--format", "json").json
    assert [version["status"] for version in timeline["versions"]] == [200, 200, 200, 503]
    kinds = ["baseline", "access-changed", "expectations-failed", "server-error"]
    assert [event["kind"] for event in timeline["events"]] == kinds
    assert cli("history", site, "--db", "h.db", "--show", 2).raw == FIRST + b"\n# 2"
    assert query("SELECT attempts FROM deliveries WHERE delivered IS NULL") == [(2,), (2,), (1,)]


def test_a_read_only_database_of_an_earlier_version_opens_unchanged(cli, monkeypatch):
    shutil.copy(VERSION_1, "h.db")
    monkeypatch.setattr(schema.os, "access", lambda path, mode: False)  # root may write anything
    assert len(cli("history", "--db", "h.db", "--format", "json").json["sites"]) == 1
    assert cli.read("h.db") == VERSION_1.read_bytes()


def test_too_old_an_sqlite_is_named(cli, site, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 7, 17))
    assert "needs SQLite 3." in cli("watch", site.url, "--once").err


@pytest.mark.parametrize(
    "template",
    ["# made at {}\n" + star("Disallow: /a # {}"), "<!doctype html>\n<script nonce={}></script>"],
)
def test_a_run_of_edits_to_comments_keeps_its_first_and_latest_silently(cli, site, template):
    bodies = [template.replace("{}", str(number)).encode() for number in range(6)]
    for body in bodies:
        site.serve("/robots.txt", body)
        run = cli("watch", site.url, "--once", "--db", "h.db")
        assert (run.out + run.err == "") == (body != bodies[0])
    assert query("SELECT bytes FROM bodies ORDER BY rowid") == [(bodies[0],), (bodies[-1],)]
    site.serve("/robots.txt", CLOSED)
    assert cli("watch", site.url, "--once", "--db", "h.db").code == 1
    assert cli("history", site.url, "--db", "h.db", "--show", 2).raw == bodies[-1]


def test_a_comment_that_pushes_rules_past_the_size_limit_is_a_change(cli, new_site):
    site = new_site("User-agent: *\nDisallow: /a")
    cli("watch", site.url, "--once")
    site.serve("/robots.txt", "User-agent: *\n".ljust(511_988, "#") + "\nDisallow: /a")
    assert "access-changed" in cli("watch", site.url, "--once").out


def test_a_later_migration_runs_once_and_a_failed_one_changes_nothing(cli, monkeypatch):
    shutil.copy(VERSION_1, "h.db")
    released = schema.MIGRATIONS
    monkeypatch.setattr(schema, "MIGRATIONS", (*released, ("CREATE TABLE extra (a)", "nonsense")))
    assert (cli("history", "--db", "h.db").code, cli.read("h.db")) == (2, VERSION_1.read_bytes())
    monkeypatch.setattr(schema, "MIGRATIONS", (*released, ("CREATE TABLE extra (a)",)))
    assert [cli("history", "--db", "h.db").code for _ in range(2)] == [0, 0]
    assert query("PRAGMA user_version") == [(len(released) + 1,)]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda db: query("PRAGMA user_version = 99"), "newer maycrawl"),
        (lambda db: query("PRAGMA application_id = 1"), "not a maycrawl history"),
        (lambda db: db.write_bytes(b"not a database" * 99), "damaged"),
        (lambda db: db.write_bytes(db.read_bytes()[:-8192] + b"\xff" * 8192), "damaged"),
    ],
)
def test_a_newer_or_damaged_database_is_refused_untouched(cli, site, spoil, cause):
    shutil.copy(VERSION_1, "h.db")
    spoil(cli.folder / "h.db")
    before = cli.read("h.db")
    run = cli("watch", site.url, "--once", "--db", "h.db")
    assert (run.code, cause in run.err, cli.read("h.db")) == (2, True, before)


def test_a_watcher_killed_at_any_statement_loses_nothing(cli, new_site, webhook):
    site = new_site(FIRST)
    args = ["watch", site.url, "--once", "--db", "h.db", "--notify", webhook.notify]
    cli(*args)
    baseline = cli.read("h.db")
    site.serve("/robots.txt", CLOSED)
    processes = multiprocessing.get_context("forkserver")  # which loads the libraries only once
    processes.set_forkserver_preload(["maycrawl.cli.watch", "maycrawl.gather.net.http", "apprise"])
    for statement in range(5, 200):
        cli.write("h.db", baseline)
        webhook.requests.clear()
        killed = processes.Process(target=exec, args=(DYING, {"left": statement, "args": args}))
        killed.start()
        killed.join()
        if killed.exitcode != 9:
            break
        assert cli(*args).code == 1, statement
        assert query("PRAGMA integrity_check") == [("ok",)]
        assert query("SELECT version, kind FROM events") == [(1, "baseline"), (2, "access-changed")]
        assert len(webhook.requests) in (1, 2), "twice only if killed between sending and noting it"
    assert (killed.exitcode, statement > 20) == (1, True)


def test_two_watchers_tell_each_event_once(cli, new_site, webhook):
    sites, dice = [new_site() for _ in range(5)], random.Random(1)
    for site in sites:
        site.routes["/robots.txt"] = lambda handler: (
            time.sleep(dice.random() / 5) or (200, {}, CLOSED)
        )
    command = [
        MAYCRAWL,
        "watch",
        *(site.url for site in sites),
        "--once",
        "--db",
        "h.db",
        "--notify",
        webhook.notify,
    ]
    watchers = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert sorted(watcher.wait() for watcher in watchers) == [0, 1]
    assert len(webhook.requests) == 5
    assert query("SELECT count(*) FROM snapshots") == [(5,)]


def test_it_keeps_polling(cli, site):
    answers = iter([FIRST])
    site.routes["/robots.txt"] = lambda handler: (200, {}, next(answers, CLOSED))
    command = [MAYCRAWL, "watch", site.url, "--every", "1s", "--db", "h.db", "--format", "json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as watcher:
        first, second = watcher.stdout.readline(), watcher.stdout.readline()
        watcher.kill()
    assert "baseline" in first and "access-changed" in second


def test_a_version_that_an_event_speaks_of_is_never_replaced(cli, site):
    for number in range(3):
        site.serve("/robots.txt", f"# {number}\n" + star())
        cli("watch", site.url, "--once", "--db", "h.db")
        cli.write("maycrawl.toml", f'site = "{site.url}"\n[[expect]]\ncrawlers = "*"\nblock = "/a"')
    assert query("SELECT version, kind FROM events")[1] == (2, "expectations-failed")
    assert cli("history", site.url, "--db", "h.db", "--show", 2).out.startswith("# 1")


@pytest.mark.parametrize("fixture", ["history-v1.db", "history-v2.db"])
@pytest.mark.parametrize("scheme", ["http://", ""])
def test_a_password_that_format_1_stored_leaves_the_file(cli, fixture, scheme):
    shutil.copy(VERSION_1.with_name(fixture), "h.db")
    name = f"allow {scheme}me:s3cret@a.test/b for @search"
    with closing(sqlite3.connect("h.db")) as database, database:
        database.execute("PRAGMA secure_delete = OFF")
        for times in (400, 1):  # the longer rows stay behind in free pages
            database.execute("UPDATE events SET details = ?", [json.dumps([name] * times)])
            database.execute("UPDATE sites SET failing = ?", [json.dumps([name] * times)])
    overview = cli("history", "--db", "h.db", "--format", "json")
    shown = cli("history", overview.json["sites"][0], "--db", "h.db").words
    assert f"allow {scheme}a.test/b for @search" in shown
    assert "s3cret" not in shown + overview.out + cli.read("h.db").decode("latin-1")
