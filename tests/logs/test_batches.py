"""A long log is read a few lines at a time, and gives what it would give if read whole."""

import json
import random

import pytest
from shop_logs import BROWSER, line
from support import star

from maycrawl.gather.readers.logs import combined, parsing
from maycrawl.gather.readers.logs.hit import ExpressionParser
from maycrawl.gather.traffic import tally


def logs(cli, lines, *options):
    return cli("logs", cli.write("a.log", "".join(lines)), *options, "--format", "json").json


@pytest.fixture
def a_line_at_a_time(monkeypatch):
    monkeypatch.setattr(parsing, "_CHARACTERS_AT_ONCE", 1)
    monkeypatch.setattr(parsing, "_LINES_TO_LEARN_FROM", 20)


def test_a_later_format_is_learnt_from_more_than_its_first_line(cli, a_line_at_a_time):
    def with_host(host):
        return f'{line("/a")[:-1]} "{host}"\n'

    lines = [line("/a")] * 25 + [with_host("-")] + [with_host("b.example")] * 30
    robots = cli.write("r.txt", star())
    found = logs(cli, lines, "--robots", robots, "--site", "a.example")
    assert found["requests"] == 26


def test_a_later_header_names_the_columns_anew(cli, a_line_at_a_time):
    lines = ["#Fields: cs-uri-stem cs(User-Agent) x-a\n", *["/a Googlebot/2.1 -\n"] * 25]
    # It has as many words as the earlier rows, and so could pass for one.
    lines += ["#Fields: cs(User-Agent) cs-uri-stem\n", *["bingbot/2.0 /a\n"] * 30]
    hits = {one["agent"]: one["hits"] for one in logs(cli, lines)["crawlers"]}
    assert hits == {"Googlebot": 25, "Bingbot": 30}


@pytest.mark.parametrize(("pages", "is_flood"), [(1000, False), (30_000, True)])
def test_a_page_is_not_new_just_because_its_batch_is(cli, pages, is_flood):
    found = logs(cli, [line(f"/page-{n % pages}", BROWSER) for n in range(30_000)])
    assert ("browser-flood" in [one["id"] for one in found["findings"]]) == is_flood


def test_a_flood_has_only_the_addresses_that_use_browsers_names(cli):
    lines = [line(f"/page-{n}", BROWSER, address=f"192.0.2.{n % 7}") for n in range(300)]
    [flood] = logs(cli, [*lines, line("/page-1", "curl/8.5", address="192.0.2.99")])["findings"]
    assert "come from 7 addresses" in flood["message"]


def test_crawlers_past_the_limit_are_counted_as_one_and_not_judged(cli, monkeypatch):
    monkeypatch.setattr(tally, "_MOST_CRAWLERS", 2)
    agents = ["Abot/1", "Bbot/1", "Cbot/1", "Googlebot", "Dbot/1", "Abot/1"]
    robots = cli.write("r.txt", "User-agent: *\nDisallow: /a\n\nUser-agent: Bbot\nDisallow: /b\n")
    found = logs(cli, [line("/a", agent) for agent in agents], "--robots", robots)
    assert {one["agent"]: (one["hits"], one["blocked_hits"]) for one in found["crawlers"]} == {
        "Abot": (2, 2),
        "Bbot": (1, 0),
        "Googlebot": (1, 1),
        "(other)": (2, 0),
    }


def test_an_unreadable_time_between_sound_ones_is_noticed(cli):
    days = ["01/Dec/2026", "02/Dez/2026", "03/Dec/2026"]
    found = logs(cli, [line("/a").replace("01/Dec/2026", day) for day in days])
    assert "count on no day: 1 of 3" in str(found["problems"])
    assert found["crawlers"][0]["days"] == {"2026-12-01": 1, "2026-12-03": 1}


def test_a_cut_line_does_not_hide_the_docker_records_after_it(cli):
    records = [json.dumps({"log": line("/a"), "stream": "stdout"}) + "\n"] * 30
    assert logs(cli, [records[0][-9:], *records])["requests"] == 30


@pytest.mark.parametrize("layout", ["{}", "a.example:443 {}", '{} "203.0.113.9" a.example'])
def test_a_line_gives_the_same_hit_among_others_as_alone(layout):
    dice = random.Random(layout)
    sound = [layout.format(line(f"/{n}", address=f"192.0.2.{n}").strip()) for n in range(9)]
    parser = combined.learn(sound)

    def perhaps_damaged(text):
        cut = dice.randrange(len(text))
        damaged = ["", text[:cut], text[cut:], f'{text[:cut]}"{text[cut:]}', f"{text}\n"]
        return dice.choice(damaged) if dice.random() < 0.3 else text

    for _ in range(2000):
        lines = [perhaps_damaged(text) for text in dice.sample(sound, dice.randrange(5))]
        assert parser.each(lines) == ExpressionParser._hits(parser, lines, text="")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_joined_files_keep_their_lines_and_numbers(cli, a_line_at_a_time, end):
    lines = [f"\ufeff{line('/a')}", line("/b")] * 20 + ["no request\n", line("/c").strip()]
    found = logs(cli, [one.replace("\n", end) for one in lines])
    assert found["requests"] == 41 and "(line 41)" in str(found["problems"])
