import json
import subprocess

import pytest
from support import SHOP, pretend_fetcher, star

from maycrawl.gather.net.refetch import ask_otherwise, sibling_origins
from maycrawl.gather.net.robots_file import load_robots
from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.judge.auditing.run import findings_in
from maycrawl.site.site import Site

DRAFT = SHOP / "robots-draft.txt"
MESSY = b"\xef\xbb\xbfUser-agent: *\r\nDisallow: /a/ # \xe9\r\nDisallow: /a/b/\r\nDisallow: blog"


def severities(run):
    return {finding["id"]: finding["severity"] for finding in run.json["findings"]}


def test_the_report_opens_with_who_gets_in(cli):
    run = cli("audit", "-", stdin=DRAFT.read_text() + "Content-Signal: ai-train=no\n")
    assert run.out.splitlines()[2] == "Who gets in"
    assert "GPTBot and Google-Extended are blocked" in run.words
    assert "blocked Google-Extended (own group, line 16)" in cli("audit", DRAFT, "--verbose").words
    assert "Line 22: Content-Signal: ai-train=no" in run.words
    assert "> 17 | User-agent: Claude-Bot" in run.words
    assert "/blogroll" not in run.words and "/blogroll" in cli("audit", DRAFT, "--verbose").words
    assert "Other kinds All 115" in run.words and "AdsBot-Google" in run.words
    access = {
        row["token"]: row["access"]
        for row in cli("audit", DRAFT, "--format", "json").json["crawlers"]
    }
    tokens = ("AdsBot-Google", "Bingbot", "GPTBot", "__usage_ai-training")
    assert [access[token] for token in tokens] == [
        "open",
        "partly blocked",
        "blocked",
        "no preference",
    ]


def test_exit_status_and_ignoring(cli):
    closed = cli.write("robots.txt", star("Disallow: /"))
    assert [cli("audit", DRAFT).code, cli("audit", DRAFT, "--fail-on", "warning").code] == [0, 1]
    assert [cli("audit", closed).code, cli("audit", closed, "--ignore", "site-blocked").code] == [
        1,
        0,
    ]
    assert 'Did you mean "site-blocked"' in cli("audit", closed, "--ignore", "site-bloked").err
    cli.write("maycrawl.toml", 'robots = "robots.txt"\nignore = ["site-blocked"]')
    assert cli("audit").code == 0


def test_formats(cli):
    name = cli.write("my site/robots.txt", DRAFT.read_text() + "Disallow: <script>x</script>\n")
    [run] = json.loads(cli("audit", name, "--format", "sarif").out)["runs"]
    result = run["results"][0]
    assert (result["ruleId"], result["level"]) == ("path-never-matches", "error")
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20site/robots.txt"},
        "region": {"startLine": 22, "startColumn": 11, "endColumn": 29},
    }
    assert cli("audit", name, "--format", "github").out.startswith(
        "::error file=my site/robots.txt,line=22,"
    )
    assert "Worth fixing: 3. Images, styles" in cli("audit", name, "--format", "markdown").out
    page = cli("audit", name, "--format", "html").out
    assert "&lt;script&gt;" in page and "<script" not in page and "<link" not in page


@pytest.mark.parametrize(
    ("status", "headers", "id", "severity"),
    [
        (503, {}, "server-error", "error"),
        (429, {}, "rate-limited", "error"),
        (403, {}, "access-denied", "warning"),
        (404, {}, "rules-not-served", "warning"),
        (301, {"location": "/robots.txt"}, "redirected", "warning"),
        (301, {"location": "/v2/robots.txt"}, "redirected", "info"),
        (200, {"content_type": "text/html"}, "content-type", "warning"),
        (200, {"cache_control": "public, max-age=604800"}, "long-cache", "warning"),
    ],
)
def test_how_a_live_file_is_served(cli, site, status, headers, id, severity):
    body = star("Sitemap: https://a.example/s.xml")
    site.serve("/v2/robots.txt", body)
    site.serve("/robots.txt", body, status, **headers)
    assert severities(cli("audit", site.url, "--file-only", "--format", "json")) == {id: severity}


def test_a_file_below_the_root_and_a_managed_block(cli, site):
    site.serve("/blog/robots.txt", "# BEGIN Cloudflare Managed content\n" + star())
    found = severities(cli("audit", f"{site.url}/blog/robots.txt", "--format", "json"))
    assert (found["not-at-root"], found["cdn-managed"]) == ("error", "info")


def test_as_crawlers(cli, site):
    site.routes["/robots.txt"] = lambda handler: (
        403 if "GPTBot" in handler.headers["User-Agent"] else 200,
        {},
        star(),
    )
    words = cli("audit", site.url, "--as-crawlers").words
    assert "Asked as GPTBot, the site answers HTTP 403" in words and "impostors" in words
    assert "Asked as Googlebot" not in words


def test_variants(site):
    site.routes["/robots.txt"] = lambda handler: (
        200,
        {},
        star("Disallow: /" * ("www" in handler.headers["Host"])),
    )
    fetcher = pretend_fetcher(
        {"shop.test": "127.0.0.1", "www.shop.test": "127.0.0.1"}, headers=["X-Key: k"]
    )
    fetcher.credentials.name_sites([f"http://shop.test:{site.port}"])
    file = load_robots(f"http://shop.test:{site.port}", fetcher)
    [finding] = findings_in(
        AuditedFile(
            file.robots,
            Site(
                file.origins,
                file.served,
                comparisons=ask_otherwise(file, fetcher, True, False, None),
            ),
        ),
        only="variants-differ",
    )
    assert "www.shop.test" in finding.message and "/ is blocked" in finding.message
    assert [request.headers["X-Key"] for request in site.requests] == ["k", None]
    assert sibling_origins("https://www.a.test") == [
        "https://a.test",
        "http://www.a.test",
        "http://a.test",
    ]


def test_evidence_shows_what_a_rule_really_catches(cli):
    run = cli("audit", DRAFT, "--sitemap", SHOP / "sitemap.xml", "--format", "json")
    found = {finding["id"]: finding for finding in run.json["findings"]}
    assert found["prefix-without-slash"]["severity"] == "warning"
    assert found["prefix-without-slash"]["example"] == "/blog-gift-guide"
    assert "blocks 2 of 6 sitemap URLs" in found["sitemap-urls-blocked"]["message"]
    run = cli("audit", DRAFT, "--urls", "-", "--format", "json", stdin="/blog/a\n/blog?p=2\n")
    assert severities(run)["prefix-without-slash"] == "info"


def test_fix_keeps_every_other_byte_and_settles(cli):
    path = cli.folder / cli.write("real.txt", MESSY)
    path.chmod(0o640)
    (cli.folder / "robots.txt").symlink_to("real.txt")
    assert "Every crawler treats every URL the same" in cli("audit", "--fix", "robots.txt").out
    safely = MESSY.replace(b"Disallow: /a/b/\r\n", b"")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (safely, 0o640)
    assert "Nothing to fix" in cli("audit", "robots.txt", "--fix").out
    run = cli("audit", "robots.txt", "--fix", "path-never-matches")
    assert (run.code, "lose access to URLs that start with /blog" in run.words) == (0, True)
    assert path.read_bytes() == safely.replace(b": blog", b": /blog")
    assert sorted(file.name for file in cli.folder.iterdir()) == ["real.txt", "robots.txt"]


def test_dry_run_prints_a_patch_that_applies(cli):
    cli.write("robots.txt", MESSY)
    patch = cli("audit", "robots.txt", "--fix", "path-never-matches", "--dry-run").raw
    assert cli.read("robots.txt") == MESSY
    subprocess.run(["git", "apply", "-p0"], input=patch, check=True, capture_output=True)
    assert cli.read("robots.txt") == MESSY.replace(b": blog", b": /blog")


def test_nothing_is_written_if_the_proof_fails(cli):
    # One character longer, the rule would beat an Allow that ties with it today.
    body = star("Disallow: /entert", "Allow: /*.webp").encode()
    run = cli("audit", cli.write("robots.txt", body), "--fix", "prefix-without-slash")
    assert (run.code, cli.read("robots.txt")) == (2, body)
    assert "Nothing was written" in run.err


def test_explain(cli):
    assert "--fix assets-blocked" in cli("explain", "assets-blocked").words
    assert cli("explain", "asset-blocked").code == 2


@pytest.mark.parametrize(
    "lines",
    [
        ["Crawl delay: 2", "Crawl-delay: 10"],
        ["Crawl-delay 2"],
        ["Sitemap https://a.example/s.xml"],
        ["Content-Signl: ai-train=no"],
    ],
)
def test_a_safe_fix_changes_nothing_that_a_crawler_acts_on(cli, lines):
    body = star(*lines, "Disallow: /a/").encode()
    cli("audit", cli.write("robots.txt", body), "--fix")
    assert cli.read("robots.txt") == body


def test_every_case_of_a_finding_can_be_seen_with_its_own_place(cli):
    name = cli.write("robots.txt", star(*(f"  Disallow: page{n} # old" for n in range(5))))
    [finding] = cli("audit", name, "--ignore", "no-sitemap", "--format", "json").json["findings"]
    places = [(d["line"], d["column"], d["end_column"]) for d in finding["diagnostics"]]
    assert places == [(line, 13, 18) for line in range(2, 7)]
    assert 'page4" matches no URL' not in cli("audit", name).words
    for args in (["--verbose"], ["--verbose", "--format", "markdown"], ["--format", "html"]):
        assert "Line 6: " in cli("audit", name, *args).words


@pytest.mark.parametrize(
    ("ours", "words"), [(200, "Our own gets HTTP 200"), (403, "our own User-Agent too")]
)
def test_as_crawlers_also_asks_for_the_home_page(cli, new_site, ours, words):
    def home(handler):
        agent = handler.headers["User-Agent"]
        return ours if "maycrawl" in agent else 403 if "Claude" in agent else 200, {}, "<p>"

    site = new_site("User-agent: ClaudeBot\nDisallow: /")
    site.routes["/"] = home
    findings = cli("audit", site.url, "--as-crawlers", "--format", "json").json["findings"]
    [found] = [finding for finding in findings if finding["id"] == "home-page-refused"]
    assert (found["agents"], words in found["message"]) == (
        ["Claude-SearchBot", "Claude-User"],
        True,
    )


def test_a_relative_licence_is_mended_where_the_site_is_known(cli):
    name = cli.write("robots.txt", "License: license.xml\n" + star("Allow: /"))
    cli("audit", name, "--site", "https://shop.test", "--fix", "license-not-a-url")
    assert cli.read(name).startswith(b"License: https://shop.test/license.xml\n")


@pytest.mark.parametrize(
    ("path", "theirs", "words"),
    [
        ("/", (302, {"Location": "/captcha"}, ""), "redirects to /captcha"),
        ("/", (200, {"cf-mitigated": "challenge"}, ""), "a firewall's challenge"),
        (
            "/robots.txt",
            (200, {}, star("Content-Signal: search=no")),
            "search goes from not stated",
        ),
    ],
)
def test_as_crawlers_sees_a_firewall_that_answers_200(cli, site, path, theirs, words):
    site.serve("/captcha")
    site.serve("/robots.txt", star())
    site.routes[path] = lambda h: (
        theirs if "GPTBot" in h.headers["User-Agent"] else (200, {}, star())
    )
    assert words in cli("audit", site.url, "--as-crawlers").words
