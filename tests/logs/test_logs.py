"""What `logs` says of crawlers."""

import sqlite3
from contextlib import closing
from datetime import datetime

import pytest
from shop_logs import BROWSER, line
from support import star

from maycrawl.catalogue.entries import catalogue_of
from maycrawl.gather.readers.logs.meanings import claim_of
from maycrawl.gather.traffic import counts


def logs(cli, lines, *options):
    return cli("logs", cli.write("a.log", "".join(lines)), *options, "--format", "json")


def test_hits_by_section_and_parameter_stand_beside_clicks(cli):
    paths = ["/shop/a?sort=1&sort=2&size=m", "/shop/", "/de/shop/a?size=s", "/about", "/de/"]
    urls = cli.write("p.csv", "Page,Clicks\n/shop/a,5\n/shop/b?size=m,2\n/about,1\n")
    found = logs(cli, [*map(line, paths), line("/shop/", BROWSER)], "--urls", urls).json
    assert {(s["prefix"], s["hits"], s["weights"]["clicks"]) for s in found["sections"]} == {
        ("/shop/", 2, 7),
        ("/de/shop/", 1, 0),
        ("/de/", 1, 0),
        ("/", 1, 1),
    }
    assert [(p["name"], p["hits"], p["weights"]) for p in found["parameters"]] == [
        ("size", 2, {"clicks": 2}),
        ("sort", 1, {"clicks": 0}),
    ]
    [google] = found["crawlers"]
    assert (found["requests"], google["verified"], google["blocked_hits"]) == (6, None, None)


@pytest.mark.parametrize(
    ("agent", "status", "expected", "code"),
    [
        ("Googlebot", 503, [("robots-txt-failed", "error")], 1),
        ("Googlebot", 429, [("robots-txt-failed", "error")], 1),
        ("Bingbot", 429, [("robots-txt-refused", "warning")], 0),
        ("GPTBot/1.2", 500, [("robots-txt-failed", "warning")], 0),
        ("GPTBot/1.2", 403, [("robots-txt-refused", "warning")], 0),
        ("Googlebot", 404, [], 0),
        (BROWSER, 503, [], 0),
    ],
)
def test_what_a_crawler_got_for_robots_txt(cli, agent, status, expected, code):
    run = logs(cli, [line("/robots.txt", agent, status), line("/a", status=500)])
    assert ([(f["id"], f["severity"]) for f in run.json["findings"]], run.code) == (expected, code)


def test_only_served_requests_break_the_rules(cli):
    lines = [line("/cart/a", status=status) for status in (200, 301, 404, 403, 444, 429)]
    robots = cli.write("r.txt", star("Disallow: /", "Allow: /shop/"))
    run = logs(cli, [*lines, line("/robots.txt"), line("/shop/", status=403)], "--robots", robots)
    [google] = run.json["crawlers"]
    assert (google["blocked_hits"], google["refused_hits"]) == (3, 3)
    assert run.findings["rules-ignored"]["lines"] == [2]
    assert "judged by today's file, r.txt" in cli("logs", "a.log", "--robots", robots).words
    assert "obey was not checked" in cli("logs", "a.log").words
    checked = cli("check", "--robots", robots, "--log", "a.log", "--agent", "Googlebot")
    assert "Googlebot: 3 hits on 1 URL" in checked.out


@pytest.fixture
def watched(cli, site):
    """/a is blocked from some time on 9 December, and /b until then. Later the site was down."""
    for body, status in ((star("Disallow: /b"), 200), (star("Disallow: /a"), 200), ("", 503)):
        site.serve("/robots.txt", body, status)
        cli("watch", site.url, "--once", "--db", "h.db")
    with closing(sqlite3.connect(cli.folder / "h.db")) as database, database:
        for version, days in enumerate([(5, 9), (10, 20), (21, 22)], 1):
            times = [f"2026-12-{day:02}T00:00:00Z" for day in days]
            query = "UPDATE snapshots SET first_seen = ?, last_seen = ? WHERE version = ?"
            assert database.execute(query, (*times, version)).rowcount == 1
    site.serve("/robots.txt", star("Disallow: /a"))
    return site.url


@pytest.mark.parametrize(
    ("day", "blocked", "by_history"),
    [(1, ["/a"], 0), (7, ["/b"], 3), (9, [], 3), (10, [], 3), (11, ["/a"], 3), (21, ["/a"], 3)],
)
def test_a_request_is_judged_by_the_version_of_its_time(cli, watched, day, blocked, by_history):
    lines = [line(path, time=datetime(2026, 12, day, 12)) for path in ("/a", "/b", "/c")]
    found = logs(cli, lines, "--site", watched, "--db", "h.db").json
    assert [one["example"] for one in found["crawlers"][0]["blocked_by"]] == blocked
    assert found["judged_by"] == {"history": by_history, "today": 3 - by_history}


def test_after_the_last_poll_todays_file_may_have_been_live(cli, watched):
    lines = [line("/a", time=datetime(2026, 12, day)) for day in (15, 25)]
    found = logs(cli, lines, "--robots", cli.write("r.txt", star()), "--db", "h.db").json
    assert [(b["version"], b["hits"]) for b in found["crawlers"][0]["blocked_by"]] == [(2, 1)]


def test_an_outage_today_does_not_make_past_requests_forbidden(cli, site):
    site.serve("/robots.txt", "", 503)
    run = logs(cli, [line("/a")], "--robots", site.url)
    assert (run.code, run.json["crawlers"][0]["blocked_hits"]) == (2, None)


def test_one_crawler_alone(cli):
    lines = [line("/a"), line("/b", "Bingbot")]
    found = logs(cli, lines, "--agent", "bingbot").json
    assert (found["requests"], [one["agent"] for one in found["sections"]]) == (2, ["Bingbot"])
    assert "No request claims to be GPTBot" in logs(cli, lines, "--agent", "GPTBot").err


def test_past_the_limit_totals_stay_right_and_it_is_said(cli, monkeypatch):
    monkeypatch.setattr(counts, "_MOST_KEYS", 50)
    run = logs(cli, [line(f"/s{n % 2 and n}/a") for n in range(10_000)])
    sections = run.json["sections"]
    assert (sections[0]["hits"], sum(one["hits"] for one in sections)) == (5000, 10_000)
    assert len(sections) < 3000 and "may be too low" in run.err


def test_text_from_a_log_stays_text(cli):
    hostile = line(r"/<script>\x1b[2J/a?<b>=1&##[error]=2", "<i>\x1bbot/1") + line(
        "/?::stop=1&'<b>=1"
    )
    log = cli.write("a.log", hostile)
    page, text = cli("logs", log, "--format", "html").out, cli("logs", log).out
    assert "<script" not in page and "<i>" not in page and "<code>%27%3Cb%3E</code>" in page
    assert "\x1b" not in text and not any(row.strip().startswith("::") for row in text.split("\n"))


@pytest.mark.parametrize(
    ("user_agent", "agents"),
    [
        ("Mozilla/5.0 (compatible; Yahoo! Slurp; http://help.yahoo.com/slurp)", ["Slurp"]),
        ("Mozilla/5.0 (Linux; Android 10; CUBOT_X30) AppleWebKit/537.36 Chrome/90.0", []),
        ("Mozilla/5.0 (Linux; Android 7.0;) Safari/537.36 (compatible; PetalBot;+x)", ["PetalBot"]),
        ("Mozilla/5.0 (compatible; Baiduspider-render/2.0; +http://b.example/)", ["Baiduspider"]),
        (
            "Mozilla/5.0 (compatible; MSIE 9.0; Windows NT 6.1; Trident/5.0); 360Spider",
            ["360Spider"],
        ),
        ("Mozilla/5.0 (compatible; Wombat Research Bot/1.0)", ["Wombat Research Bot"]),
        ("Mozilla/5.0 (compatible; 42bot/1.0)", ["42bot"]),
        ("Mozilla/5.0 (compatible; MSIE 9.0; Windows NT 6.1; Trident/5.0; 360SE)", []),
        ("Mozilla%2F5.0+%28compatible%3B+Kangaroo+Bot%2F1.0%29", ["Kangaroo Bot"]),
    ],
)
def test_who_is_a_crawler(cli, user_agent, agents):
    assert [one["agent"] for one in logs(cli, [line("/", user_agent)]).json["crawlers"]] == agents


@pytest.mark.parametrize(
    "shape",
    [
        "{}/1.0",
        "Mozilla/5.0 (compatible; {}/1.0; +http://a.example/)",
        "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko) {}/1.0",
        BROWSER + "; {}",
    ],
)
def test_every_crawler_of_the_catalogue_is_known_by_its_name(shape):
    tokens = [entry.token for entry in catalogue_of()]
    assert [claim_of(catalogue_of(), shape.format(token)) for token in tokens] == tokens


def test_a_search_engine_that_the_server_fails(cli):
    robots = ["--robots", cli.write("r.txt", star("Disallow: /cart/"))]
    lines = [line("/a", status=500), line("/a", "Bingbot", 403), line("/a")] * 10
    assert logs(cli, lines, *robots).findings["crawler-failing"]["agents"] == ["Googlebot"]
    assert "Bingbot was refused" in logs(cli, lines, *robots).out
    assert not logs(cli, [line("/cart/", status=403)] * 30, *robots).findings
