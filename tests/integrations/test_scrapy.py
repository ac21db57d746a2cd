"""Real crawls, each in a process of its own. `.ci/run` repeats them with the oldest Scrapy."""

import json
import subprocess
import sys
from importlib.util import find_spec

import pytest
import scrapy
from support import star

SPIDER = """
import json, sys, scrapy
from scrapy.crawler import CrawlerProcess

class Links(scrapy.Spider):
    name, start_urls, allowed_domains = "links", sys.argv[2:], ["127.0.0.1"]

    def parse(self, response):
        yield from response.follow_all(css="a")

process = CrawlerProcess({
    "USER_AGENT": "Mozilla/5.0 (compatible; ShopBot/1.0)",
    "TELNETCONSOLE_ENABLED": False,
    "LOG_LEVEL": "WARNING",
    **json.loads(sys.argv[1]),
})

def tell(robotparser, request, response):
    print(request.url, response.url, response.status, robotparser.allowed("/a/x", "ShopBot"))

crawler = process.create_crawler(Links)
if crawler.settings.getbool("TELL_OF_FILES"):
    crawler.signals.connect(tell, scrapy.signals.robots_parsed)
process.crawl(crawler)
process.start()
"""
ADDON = {"ADDONS": {"maycrawl.integrations.scrapy.Addon": 100}}
PARSER = {"ROBOTSTXT_OBEY": True, "ROBOTSTXT_PARSER": "maycrawl.integrations.scrapy.RobotParser"}
RULES = star("Disallow: /") + "User-agent: ShopBot\nDisallow: /a/\nAllow: /a/*.html$\n"
LINKS = "".join(f'<a href="{path}">x</a>' for path in ("/a/x", "/a/y.html", "/b"))
with_passwords = pytest.mark.skipif(
    not find_spec("scrapy.downloadermiddlewares.uriuserinfo"),
    reason="this Scrapy cannot download a URL that holds a password",
)


def run_spider(settings, *starts):
    command = [sys.executable, "-c", SPIDER, json.dumps(settings), *starts]
    run = subprocess.run(command, check=True, timeout=90, capture_output=True, text=True)
    # Scrapy frowns on the old reactor itself, which is the user's choice and none of our code.
    said = [line for line in run.stderr.splitlines() if "TWISTED_REACTOR" not in line]
    assert not any("Traceback" in line or "Deprecat" in line for line in said), run.stderr
    return run


def crawl(settings, *sites):
    for site in sites:
        site.serve("/", LINKS, content_type="text/html")
    run_spider(settings, *(site.url + path for site in sites for path in ("/", "/b")))
    return [sorted(set(site.paths) - {"/robots.txt"}) for site in sites]


@pytest.mark.parametrize(
    "settings",
    [PARSER, ADDON, ADDON | {"TWISTED_REACTOR": "twisted.internet.selectreactor.SelectReactor"}],
)
def test_the_rules_are_obeyed_and_fetched_once(new_site, settings):
    site = new_site(RULES)
    assert crawl(settings, site) == [["/", "/a/y.html", "/b"]]
    assert site.paths.count("/robots.txt") == 1


def test_the_addon_gives_each_status_its_meaning(new_site):
    down, silent, missing, looping, moved = sites = [new_site() for _ in range(5)]
    down.serve("/robots.txt", star("Allow: /"), 503)
    silent.routes["/robots.txt"] = lambda handler: None
    missing.serve("/robots.txt", star("Disallow: /"), 404)
    looping.redirect("/robots.txt", "/robots.txt")
    moved.redirect("/robots.txt", new_site(RULES, host="127.0.0.2").url + "/robots.txt")
    everything = ["/", "/a/x", "/a/y.html", "/b"]
    assert crawl(ADDON, *sites) == [[], [], everything, everything, ["/", "/a/y.html", "/b"]]


@with_passwords
def test_the_file_behind_a_password_is_obeyed(new_site):
    site = new_site(RULES)
    url = site.ask_for_password()
    site.redirect("/moved", "/a/moved")
    run = run_spider(ADDON | {"LOG_LEVEL": "DEBUG"}, url + "/a/x", url + "/b", url + "/moved")
    assert sorted(site.paths) == ["/b", "/moved", "/robots.txt"]
    ours = [line for line in run.stderr.splitlines() if "[maycrawl]" in line]
    assert len(ours) == 2 and "s3cr" not in "".join(ours)


@with_passwords
def test_a_refusal_without_the_password_does_not_answer_for_a_url_with_it(new_site, tmp_path):
    site = new_site(RULES)
    url = site.ask_for_password()
    site.page("/a/open", "<p>", url + "/a/x", url + "/b")
    cached = {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": str(tmp_path)}
    run_spider(ADDON | cached, site.url + "/a/open")
    assert site.paths == ["/robots.txt", "/a/open", "/robots.txt", "/b"]


@with_passwords
def test_a_password_goes_to_its_own_origin_alone(site, new_site):
    holder, linked = new_site(RULES), new_site(RULES)
    site.redirect("/robots.txt", "/moved")
    site.redirect("/moved", holder.url + "/robots.txt")
    url = site.ask_for_password()
    site.redirect("/away", linked.url + "/b")
    run_spider(ADDON, url + "/a/x", url + "/away")
    assert site.paths == ["/robots.txt", "/moved", "/away"]
    assert [(one.path, one.headers["Authorization"]) for one in holder.requests] == [
        ("/robots.txt", None)
    ]
    assert linked.paths == ["/robots.txt", "/b"]
    assert linked.requests[0].headers["Authorization"] is None


@pytest.mark.skipif(scrapy.version_info < (2, 18), reason="this Scrapy has no such signal")
def test_the_signal_tells_of_each_response(new_site):
    site, silent = new_site(RULES), new_site()
    silent.routes["/robots.txt"] = lambda handler: None
    run = run_spider(ADDON | {"TELL_OF_FILES": True}, site.url + "/b", silent.url + "/b")
    assert run.stdout.split() == [site.url + "/b", site.url + "/robots.txt", "200", "False"]
