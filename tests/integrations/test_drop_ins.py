import pickle
import urllib.robotparser
from urllib.error import URLError

import pytest
from support import free_port, star

from maycrawl.robotparser import RobotFileParser

BODY = star(
    "Crawl-delay: 3", "Request-rate: 2/10", "Disallow: /a/", "Sitemap: https://a.example/s.xml"
)


def answers(parser):
    urls = ["https://a.example/a/b", "/b", "", "b", "//a.example/a/"]
    agent = "Foo/1.0"
    fetchable = [parser.can_fetch(name, url) for name in (agent, "*") for url in urls]
    return (
        fetchable,
        parser.crawl_delay(agent),
        parser.request_rate(agent),
        parser.site_maps(),
        bool(parser.mtime()),
    )


def test_it_agrees_with_the_standard_library_where_that_is_right(new_site):
    parsers = [kind() for kind in (RobotFileParser, urllib.robotparser.RobotFileParser)]
    assert {name for name in dir(type(parsers[1])) if name[0] != "_"} <= set(dir(parsers[0]))
    assert answers(parsers[0]) == answers(parsers[1])
    for parser in parsers:
        parser.set_url(new_site(BODY).url + "/robots.txt")
        parser.read()
    assert answers(pickle.loads(pickle.dumps(parsers[0]))) == answers(parsers[1])


def test_where_it_differs_on_purpose(site):
    parser = RobotFileParser(site.url + "/robots.txt")
    parser.parse(
        ["User-agent: bot\n", "Disallow: /\n", "User-agent: *", "Disallow: /a", "Allow: /a/*.css$"]
    )
    assert [parser.can_fetch("Googlebot", url) for url in ("/", "/a/b", "/a/b.css")] == [
        True,
        False,
        True,
    ]
    for status, allowed in ((403, True), (503, False)):
        site.serve("/robots.txt", status=status)
        parser.read()
        assert parser.can_fetch("Foo", "/") == allowed
    with pytest.raises(URLError):
        RobotFileParser(f"http://127.0.0.1:{free_port()}/robots.txt").read()


def test_a_password_goes_to_its_own_origin_alone(site, new_site):
    other = new_site(BODY)
    site.redirect("/robots.txt", other.url + "/robots.txt")
    parser = RobotFileParser(site.ask_for_password() + "/robots.txt")
    parser.read()
    assert not parser.can_fetch("Foo", "/a/")
    assert [request.headers["Authorization"] for request in other.requests] == [None]
