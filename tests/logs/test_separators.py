"""Servers leave the separator of a given format as it is in URLs, referrers and User-Agents."""

from itertools import permutations, product

import pytest
from shop_logs import AGENTS, BROWSER
from support import star

from maycrawl.gather.readers.logs.format_string import parser_for
from maycrawl.gather.readers.logs.hit import AGENT, REFERRER, STATUS, TARGET

TARGETS = ["/a", "/s?f=a|b&sort=1", "/a|b/c?d=1|2|", "/s?ids=200|404", "/s?a||b"]
REFERRERS = ["-", "https://a.test/", "https://a.test/?q=a|b"]
USER_AGENTS = [AGENTS["Googlebot"], BROWSER, "Googlebot-Image/1.0", "Mozilla/5.0(a|bingbot/2.0)"]
VARIABLES = ["$request_uri", "$status", "$http_referer", "$http_user_agent"]


@pytest.mark.parametrize(("separator", "end"), list(product("|,;", ["", "|$request_time"])))
def test_in_each_order_of_fields(separator, end):
    for order in permutations(VARIABLES):
        log_format = ("|".join(order) + end).replace("|", separator)
        parse = parser_for(log_format)
        for target, referrer, agent in product(TARGETS, REFERRERS, USER_AGENTS):
            texts = [text.replace("|", separator) for text in (target, "301", referrer, agent)]
            line = log_format.replace("$request_time", "0.004")
            for variable, text in zip(VARIABLES, texts, strict=True):
                line = line.replace(variable, text)
            hit = parse(f"{line}\n")
            assert hit and [hit[n] for n in (TARGET, STATUS, REFERRER, AGENT)] == texts, line


@pytest.mark.parametrize(
    ("log_format", "line", "target", "agent"),
    [
        ("%U%q|%>s|%{User-Agent}i", "/a|b?c=d|e|200|GPTBot/1.2", "/a|b?c=d|e", "GPTBot/1.2"),
        ("%U%q|%>s|%{User-Agent}i", "/a|200|GPTBot/1.2", "/a", "GPTBot/1.2"),
        ("$uri$is_args$args|$http_user_agent", "/a?b|c|GPTBot/1.2", "/a?b|c", "GPTBot/1.2"),
        ("$uri|$args|$http_user_agent", "/a|b=c|d|GPTBot/1.2", "/a?b=c|d", "GPTBot/1.2"),
        ("[$request_uri] [$http_user_agent]", "[/a?b[]=1] [GPTBot/1.2]", "/a?b[]=1", "GPTBot/1.2"),
        ("$request_uri|$http_user_agent", "/a|b|-", "/a|b", "-"),
        ("$request_uri|$http_user_agent", "/a|ia_archiver", "/a", "ia_archiver"),
        ("$host$request_uri|$ua", "a.test/a?b|c|GPTBot/1.2", "/a?b|c", "GPTBot/1.2"),
        ('"$scheme://$host$request_uri" $ua', '"https://a.test/a?b" GPTBot', "/a?b", "GPTBot"),
        ('"$uri$is_args$args" $ua', '"/a" GPTBot', "/a", "GPTBot"),
        ("%V%U%q %{User-Agent}i", "a.test/a?b GPTBot", "/a?b", "GPTBot"),
        ("$uri|$args|$ua", "/a|b.pdf|-|GPTBot/1.2", "/a|b.pdf", "GPTBot/1.2"),
        ("$uri|$referer|$ua", "/a?u=|https://b.test/|-|Abot", "/a?u=|https://b.test/", "Abot"),
        ("$request_uri|$ua", r"/a|b|\x22GPTBot/1.2\x22", "/a|b", r"\x22GPTBot/1.2\x22"),
        ("%U%q|%>s|%{User-Agent}i", "/a?b|200|ia_archiver", "/a?b", "ia_archiver"),
        ("$uri;$ua;$msec", "/a;DuckDuckBot/1.1; (+a.test);1", "/a", "DuckDuckBot/1.1; (+a.test)"),
        ("$remote_user [$msec] $uri $ua", "Jo Doe [1] /a GPTBot/1.2", "/a", "GPTBot/1.2"),
        ("$ua|$request_uri|$rest", "GPTBot/1.2|/a|1|2", "/a", "GPTBot/1.2"),
        ("$request_uri|$ua|$rest", "/a|b|GPTBot/1.2|HTTP/2|-", "/a|b", "GPTBot/1.2"),
    ],
)
def test_other_layouts(log_format, line, target, agent):
    hit = parser_for(log_format)(f"{line}\n")
    assert (hit[TARGET], hit[AGENT]) == (target, agent)


def test_a_url_whose_end_nothing_shows_is_not_guessed_at():
    assert parser_for("$request_uri|$http_user_agent")("/s?f=a|b&sort=1|ia_archiver") is None


def test_a_forbidden_fetch_is_seen_behind_the_separator(cli):
    log = cli.write("a.log", f"200|/s?f=a|b&sort=1|{AGENTS['Googlebot']}\n")
    robots = cli.write("robots.txt", star("Disallow: /*&sort="))
    given = ["--log-format", "$status|$request_uri|$http_user_agent"]
    run = cli("logs", log, "--robots", robots, *given, "--format=json")
    assert [one["blocked_hits"] for one in run.json["crawlers"]] == [1]
