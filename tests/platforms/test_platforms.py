"""Real platforms: no false warning, each accident caught once, and rules that save a crawl."""

import re
import subprocess
import sys
from collections import Counter

import pytest
from selectolax.lexbor import LexborHTMLParser
from support import chromium, star

from maycrawl import parse

from . import servers

SITEMAPS = {
    "wordpress": "/wp-sitemap.xml",
    "mediawiki": "/sitemap-index-wiki.xml",
    "nextjs": "/sitemap.xml",
}
STYLES = {"wordpress": "/wp-includes/", "mediawiki": "/w/", "nextjs": "/_next/"}
ARTICLES = {"wordpress": "/mug-", "mediawiki": "/wiki/Tea_", "nextjs": "/products/"}
WASTE = {
    "wordpress": r"replytocom=|wp-login",
    "mediawiki": r"action=|oldid=|diff=|printable=|Special(:|%3A)",
    "nextjs": r"sort=",
}
# These are true of a stock wiki, and of a rendered crawl that is cut short.
TRUE_NOTICES = r"with no file, every URL is allowed|Stopped at the limit of 15 pages"


def on(*names):
    return pytest.mark.parametrize("running", names, indirect=True, scope="session")


def name_of(platform):
    return platform.folder.name.rstrip("0123456789")


def sitemap_of(platform):
    return platform.url + SITEMAPS[name_of(platform)]


def deploy(platform, *rules):
    platform.file.write_text(star(*rules, f"Sitemap: {sitemap_of(platform)}"))


def faults(run):
    return [one for one in run.json["findings"] if one["severity"] != "info"]


def crawl(cli, platform, *args):
    return cli("crawl", platform.url, "--rate", 0, "--format", "json", *args)


def render(cli, platform, *args):
    return crawl(cli, platform, "--render", "--max-pages", 15, *args)


def inspect(cli, platform):
    return cli("inspect", "--sitemap", sitemap_of(platform), "--rate", 0, "--format", "json")


@on(*SITEMAPS)
@pytest.mark.parametrize("has_preset", [False, True])
def test_a_sound_site_gets_no_warning(cli, platform, has_preset):
    if has_preset:
        preset = ["--preset", name_of(platform), "--sitemap", sitemap_of(platform)]
        platform.file.write_text(cli("generate", *preset).out)
    audit, inspected = cli("audit", platform.url, "--format", "json"), inspect(cli, platform)
    assert re.sub(r"\W", "", audit.json["platform"].lower()) == name_of(platform)
    assert (inspected.code, len(inspected.json["results"]) > 8) == (0, True)
    for run in (audit, crawl(cli, platform), render(cli, platform), inspected):
        notices = run.json["warnings"] + run.json["errors"]
        assert [one for one in notices if not re.search(TRUE_NOTICES, one)] == []
        assert run is inspected or faults(run) == []


@on(*SITEMAPS)
def test_the_file_of_staging_goes_live(cli, platform):
    deploy(platform, "Disallow: /")
    assert [one["id"] for one in faults(cli("audit", platform.url, "--format", "json"))] == [
        "site-blocked"
    ]
    assert cli("test", "--live", "--site", platform.url).code == inspect(cli, platform).code == 1
    deploy(platform, "Disallow:")
    assert cli("test", "--live", "--site", platform.url).code == inspect(cli, platform).code == 0


@on(*SITEMAPS)
def test_the_header_of_staging_goes_live(cli, platform):
    (platform.folder / "noindex").touch()
    for run in (
        cli("audit", platform.url, "--format", "json"),
        crawl(cli, platform, "--max-pages", 20),
    ):
        assert [one["id"] for one in faults(run)] == ["home-page-noindex"]
    (platform.folder / "noindex").unlink()
    assert cli("audit", platform.url).code == 0


@on(*SITEMAPS)
def test_the_styles_are_blocked_and_the_fix_opens_them(cli, platform):
    deploy(platform, f"Disallow: {STYLES[name_of(platform)]}")
    [fault] = faults(crawl(cli, platform, "--fetch-blocked", "--save", "site.crawl"))
    assert (fault["id"], fault["lines"]) == ("resource-blocked", [2])
    evidence = ["--site", platform.url, "--crawl", "site.crawl"]
    cli("audit", platform.file, *evidence, "--fix", fault["id"])
    # The rule may still block what such sites usually have and this one lacks, such as fonts.
    for guess in faults(crawl(cli, platform)):
        assert (guess["id"], guess["basis"]) == ("assets-blocked", "typical")
        cli("audit", platform.file, "--fix", guess["id"])
    assert "**" not in platform.file.read_text()
    assert faults(crawl(cli, platform)) == []


@on(*SITEMAPS)
def test_the_articles_are_blocked(cli, platform):
    deploy(platform, f"Disallow: {ARTICLES[name_of(platform)]}")
    [fault] = faults(crawl(cli, platform))
    assert (fault["id"], fault["lines"]) == ("sitemap-urls-blocked", [2])
    assert {row["action"] for row in inspect(cli, platform).json["results"]} == {"none", "unblock"}
    deploy(platform, "Disallow:")
    assert faults(crawl(cli, platform)) == []


@on("wordpress")
def test_search_engines_are_discouraged(cli, platform):
    servers.discourage_search_engines(platform, True)
    try:
        audit = cli("audit", platform.url, "--format", "json")
        gate = cli("test", "--live", "--site", platform.url)
    finally:
        servers.discourage_search_engines(platform, False)
    assert [one["id"] for one in faults(audit)] == ["home-page-noindex"]
    assert (gate.code, "Discourage search engines" in gate.words) == (1, True)
    assert cli("test", "--live", "--site", platform.url).code == 0


@on("nextjs")
@pytest.mark.parametrize("rule", ["/members", "/*?_rsc="])
def test_a_prefetch_is_not_needed(cli, platform, rule):
    deploy(platform, f"Disallow: {rule}")
    for more in ([], ["--fetch-blocked"]):
        run = crawl(cli, platform, "--render", "--max-pages", 3, *more)
        assert (faults(run), run.json["warnings"]) == ([], [])


@on("nextjs")
def test_the_built_file_is_found(cli, platform):
    run = cli("test", platform.folder / "project")
    assert (run.code, "robots.txt.body" in run.words) == (0, True)


@on(*SITEMAPS)
def test_suggest_on_a_real_crawlers_log(cli, platform):
    deploy(platform, "Disallow: /wp-admin/")
    platform.log.write_text("")
    settings = {
        "USER_AGENT": "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)",
        "ROBOTSTXT_OBEY": True,
        "CLOSESPIDER_PAGECOUNT": 600,
        "TELNETCONSOLE_ENABLED": False,
        "COOKIES_ENABLED": False,
    }
    spider = [sys.executable, "-m", "scrapy", "runspider", servers.HERE / "spider.py"]
    options = [f"-s{name}={value}" for name, value in settings.items()]
    subprocess.run([*spider, "-a", f"site={platform.url}", *options], check=True)
    cli.write("week.log", platform.log.read_bytes())
    paths = re.findall(r'"GET (\S+)', platform.log.read_text())
    evidence = ["--log", "week.log", "--sitemap", sitemap_of(platform), "--site", platform.url]
    assert cli("suggest", platform.file, *evidence, "--write").code == 0
    robots = parse(platform.file.read_bytes())
    blocked = [path for path in paths if not robots.allows(path, "Googlebot")]
    waste = list(filter(re.compile(WASTE[name_of(platform)]).search, paths))
    print(f"{len(blocked)} of {len(paths)} hits saved, and {len(waste)} are waste")
    assert len(set(waste) & set(blocked)) >= 0.9 * len(set(waste)) > 5
    assert (inspect(cli, platform).code, faults(crawl(cli, platform))) == (0, [])


def pages_before_the_appendix(html):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium()).new_page()
        page.set_content(html)
        page.locator(".appendix, .appendix ~ *").evaluate_all("all => all.map((e) => e.remove())")
        margins = dict.fromkeys(("top", "right", "bottom", "left"), "2cm")
        return len(re.findall(rb"/Type /Page\b", page.pdf(format="A4", margin=margins)))


@on(*SITEMAPS)
def test_the_report_for_a_client_is_short_and_starts_with_the_real_fault(cli, platform):
    name = name_of(platform)
    deploy(platform, "Allow: /")
    platform.log.write_text("")
    pages = [one["url"] for one in crawl(cli, platform, "--save", "site.crawl").json["pages"]]
    export = "".join(f"{url},{n + 1}\n" for n, url in enumerate(pages) if ARTICLES[name] in url)
    log = re.sub(r'"maycrawl/[^"]*"', '"Googlebot/2.1"', platform.log.read_text())
    rules = [STYLES[name], ARTICLES[name], "/cart/", "/*?s=", "tmp/"]
    deploy(platform, *(f"Disallow: {rule}" for rule in rules), "User-agent: GPT-Bot", "Disallow: /")
    evidence = ["--crawl", "site.crawl", "--sitemaps", "--log", cli.write("week.log", log)]
    evidence += ["--urls", cli.write("Pages.csv", f"Page,Clicks\n{export}")]
    html = cli("audit", platform.url, *evidence, "--format", "html").out
    body = LexborHTMLParser(html.partition('class="appendix"')[0])
    assert ARTICLES[name] in body.css_first("article h3").text()
    said = Counter(one.text() for one in body.css("p:not(.aside), li, h3"))
    assert max(said.values()) == 1 and pages_before_the_appendix(html) <= 3
