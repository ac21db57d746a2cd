"""Situations from public reports, rebuilt on loopback. The default output must show the cause."""

import re

import pytest
from support import cases

# What each case's `expected` comes to: the exit status, and words that the output holds.
SHOWS = {
    "magento-page-cache-serves-old-file": (1, r"/catalogsearch/.* from a cache, 14 hours old.*HIT"),
    "prestashop-second-shop-gets-first-sitemap": (0, r"warning urls-of-another-site.* and none of"),
    "docs-only-stable-draft": (
        0,
        r"every folder but /stable.* stay listed.* noindex or a canonical",
    ),
    "forge-allow-beats-wildcard-blocks": (1, r"on line 3 is longer than .* blocks nothing there"),
    "forum-flood-under-browser-names": (0, r"no declared crawler.* sid=.* robots.txt cannot stop"),
    "wiki-parameter-only-after-ampersand": (0, r"misses /\?oldid=1.* misses /\?diff=1"),
    "waf-refuses-ai-crawler-on-allowed-path": (0, r"Not checked:.* whether a firewall lets"),
    "waf-refuses-only-the-tester": (0, r"^(?!.*sitemap-dead).*403.* may apply only to maycrawl"),
    "production-sends-x-robots-none": (1, r"error home-page-noindex.* X-Robots-Tag header"),
    "sitemap-lists-noindex-pages": (0, r"warning sitemap-noindex.* /help/installer"),
    "indexed-though-blocked-login-links": (
        0,
        r"lines? 2.* only if the block is lifted and a noindex",
    ),
    "rules-served-with-status-404": (
        0,
        r"warning rules-not-served.* holds rules but has status 404",
    ),
    "moved-urls-are-blocked": (1, r"on line 2. That hides its redirect to /about"),
    "crawler-needs-its-crawl-delay": (0, r"ALLOWED.* asks AcmeFetcher for 10 seconds"),
}
CASES = {case["id"]: case for case in cases("sites")}


def serve(site, routes, fill):
    def answer(route, handler):
        theirs = route.get("by_user_agent", {}).items()
        route = next((its for name, its in theirs if name in handler.headers["User-Agent"]), route)
        headers = {name: fill(value) for name, value in route.get("headers", {}).items()}
        return route["status"], headers, fill(route.get("body", ""))

    for path, route in routes.items():
        site.routes[path] = lambda handler, route=route: answer(route, handler)


def run_case(cli, new_site, case, *command):
    sites = {"site": new_site(), "site2": new_site()}

    def fill(text):
        return text.replace("{SITE}", sites["site"].url).replace("{SITE2}", sites["site2"].url)

    for name, site in sites.items():
        serve(site, case.get(name, {}), fill)
    for name, text in {"robots.txt": case["robots"], **case.get("files", {})}.items():
        cli.write(name, fill(text))
    return cli(*map(fill, command or case["command"]))


@pytest.mark.parametrize("name", CASES)
def test_the_cause_is_shown(cli, new_site, name):
    run, (code, words) = run_case(cli, new_site, CASES[name]), SHOWS[name]
    assert (run.code, bool(re.search(words, run.words))) == (code, True), run.words
    if line := CASES[name].get("warns"):
        findings = run_case(cli, new_site, CASES[name], *CASES[name]["command"], "--format", "json")
        assert any(
            line in f["lines"] and f["severity"] != "info" for f in findings.json["findings"]
        )
