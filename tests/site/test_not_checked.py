"""What a crawl did not look at is never an all-clear."""

import random
import time

import pytest
from support import star

HTML = {"Content-Type": "text/html"}


def crawl(cli, site, *args):
    return cli("crawl", getattr(site, "url", site), "--rate", 0, "--format", "json", *args)


def gaps(run):
    return {gap["code"]: gap for gap in run.json["not_checked"]}


def urlset(*urls):
    return f"<urlset>{''.join(f'<url><loc>{url}</loc></url>' for url in urls)}</urlset>"


@pytest.mark.parametrize("output", ["text", "markdown", "html", "sarif", "github", "json"])
def test_a_file_alone_never_stands_for_its_site(cli, output):
    run = cli("audit", cli.write("robots.txt", star("Disallow: /cart/")), "--format", output)
    assert run.code == 0 and "pages, and the files that they load" in run.words
    assert "No fault was found." not in run.words


@pytest.mark.parametrize("command", ["check /a --robots", "diff robots.txt", "test", "audit"])
def test_each_verdict_says_where_it_ends(cli, command):
    args = [*command.split(), cli.write("robots.txt", star())]
    [gap] = cli(*args, "--format", "json").json["not_checked"]
    assert gap["code"] == ("site" if command == "audit" else "server")
    assert cli(*args).out.count("Not checked: ") == 1


@pytest.mark.parametrize("opened_by", ["draft", "own group"])
def test_pages_that_are_open_to_google_and_closed_to_us(cli, new_site, opened_by):
    own_group = "User-agent: Googlebot\nDisallow: /js/\n" * (opened_by == "own group")
    site = new_site(star("Disallow: /shop/") + own_group)
    site.page("/", "<p>", "/shop/0")
    for n in range(20):
        site.page(
            f"/shop/{n}",
            f"<p>{n}" + "<script src=/js/a.js></script>" * (n == 19),
            f"/shop/{min(n + 1, 19)}",
        )
    draft = ["--robots", cli.write("r.txt", star("Disallow: /js/"))] if not own_group else []
    run = crawl(cli, site, *draft, "--save", "a.crawl")
    assert (run.code, run.json["complete"], "/shop/0" in site.paths) == (2, False, False)
    assert "--fetch-blocked" in gaps(run)["blocked"]["message"]
    saved = cli("audit", "r.txt" if draft else site.url, "--crawl", "a.crawl", "--format", "json")
    assert (saved.code, gaps(saved)["blocked"]["examples"]) == (2, [f"{site.url}/shop/0"])
    run = crawl(cli, site, *draft, "--fetch-blocked")
    assert (run.code, len(run.json["pages"]), "resource-blocked" in run.findings) == (1, 21, True)


def test_pages_that_are_closed_to_all_leave_the_crawl_complete(cli, new_site):
    site = new_site(star("Disallow: /cart/"))
    site.page("/", "<p>", "/cart/")
    run = crawl(cli, site)
    assert (run.code, run.json["complete"], gaps(run)["blocked"]["count"]) == (0, True, 1)


@pytest.mark.parametrize(
    "address",
    ["/story.php?sid={}", "/index.php?option=com_content&id={}", "/a?ref=p{}", "/a?session=s{}"],
)
def test_a_parameter_that_chooses_the_page_is_no_noise(cli, new_site, address):
    site, paths = (
        new_site(star("Disallow: /js/"), keep_alive=True),
        list(map(address.format, range(70))),
    )
    site.page("/", "<p>", *paths[:10])
    for n, path in enumerate(paths):
        script = "<script src=/js/a.js></script>" * (n == 69)
        site.page(path, f"<p>Story {n}{script}", *paths[n + 1 : n + 11])
    run = crawl(cli, site)
    assert (run.code, len(run.json["pages"])) == (1, 71)


@pytest.mark.parametrize(
    "answer",
    [
        (405, {}, ""),
        (406, {}, ""),
        (451, {}, ""),
        (200, {"cf-mitigated": "challenge", **HTML}, "<p>"),
    ],
)
def test_one_page_behind_a_firewall(cli, new_site, answer):
    site = new_site(star())
    site.page("/", "<p>", "/a", "/b", "/c")
    site.page("/a"), site.page("/b")
    site.routes["/c"] = answer
    run = crawl(cli, site)
    assert (run.code, run.json["complete"]) == (2, False)
    assert gaps(run)["refused"]["examples"] == [f"{site.url}/c"]


@pytest.mark.parametrize("fault", ["failing", "refused", "cut off", "too large"])
def test_a_declared_sitemap_that_was_not_read_whole(cli, new_site, fault):
    from maycrawl.gather.crawling.walk import Itinerary

    site = new_site(star("Sitemap: /s.xml"))
    site.page("/")
    whole = urlset(*(f"{site.url}/?{n}" for n in range(3))) + " " * 70_000_000 * (
        fault == "too large"
    )
    assert len(whole) > Itinerary().sitemap_limit or fault != "too large"
    status = {"failing": 500, "refused": 403}.get(fault, 200)
    site.serve("/s.xml", whole[:-30] if fault == "cut off" else whole, status)
    site.otherwise = (200, HTML, "<p>")
    run = crawl(cli, site)
    code = "refused-sitemaps" if fault == "refused" else "unread-sitemaps"
    assert (run.code, run.json["complete"], code in gaps(run)) == (2, False, True)


def test_every_script_is_asked_whether_it_redirects(cli, new_site):
    site = new_site(star("Disallow: /old/"))
    site.page("/", "<p>" + "".join(f"<script src=/js/{n}.js></script>" for n in range(9)))
    for n in range(9):
        site.serve(f"/js/{n}.js")
    site.redirect("/js/7.js", "/old/7.js")
    run = crawl(cli, site)
    assert (run.code, run.findings["resource-blocked"]["example"]) == (1, f"{site.url}/old/7.js")


def test_a_faceted_site_gives_one_result_however_its_answers_arrive(cli, new_site):
    site, dice = new_site(star("Disallow: /js/"), keep_alive=True), random.Random(1)
    facets = [f"{name}={value}" for name in ("color", "size", "brand", "fit") for value in "abc"]

    def answer(handler):
        time.sleep(dice.random() / 300)
        chosen = set(handler.path.partition("?")[2].split("&")) - {""}
        links = ("/c?" + "&".join(sorted(chosen | {facet})) for facet in facets)
        script = "<script src=/js/a.js></script>" * (len(chosen) == 2 and "fit=b" in chosen)
        return (
            200,
            HTML,
            f"<p>{handler.path}{script}" + "".join(f'<a href="{u}">x</a>' for u in links),
        )

    site.otherwise = answer
    site.serve("/sitemap.xml", status=404)
    first, *others = (crawl(cli, site) for _ in range(8))
    assert {(run.code, run.out) for run in others} == {(first.code, first.out)}
    assert first.json["complete"] and gaps(first)["traps"]["examples"][0].startswith(
        f"{site.url}/c?"
    )


@pytest.mark.parametrize(
    ("link", "rule", "code"),
    [
        ("/b?countrycode=de", "/*countrycode=de", 1),
        ("/b?key=running-shoes", "/*key=running", 1),
        ("/b?token=Zq81kQx0Lm", "/*token=Zq", 2),
        ("/b?token=Zq81kQx0Lm", "/*token=", 1),
        ("/b?token=Zq81kQx0Lm", "/other", 0),
    ],
)
def test_a_saved_crawl_never_passes_on_a_value_that_it_lost(cli, new_site, link, rule, code):
    site = new_site(star())
    site.page("/", "<p>", link)
    site.page(link)
    crawl(cli, site, "--save", "a.crawl")
    assert b"Zq81" not in cli.read("a.crawl")
    draft = cli.write("draft.txt", star(f"Disallow: {rule}"))
    for command in (["test", draft], ["check", "--robots", draft], ["diff", site.url, draft]):
        run = cli(*command, "--crawl", "a.crawl", "--format", "json")
        assert run.code == (code or int(command[0] == "diff")), command
        assert ("masked" in gaps(run)) == (code == 2)


def test_a_page_that_redirects_to_a_blocked_url_of_another_host(cli, new_site):
    site, other = new_site(star()), new_site(star("Disallow: /shop/"))
    site.page("/", "<p>", "/buy")
    site.redirect("/buy", f"{other.url}/shop/")
    assert crawl(cli, site).findings["redirect-blocked"]["example"] == f"{other.url}/shop/"
    assert other.paths == ["/robots.txt"]


@pytest.mark.parametrize("name", ["linked/a.html", "B.HTM", "c.xhtml"])
def test_every_page_of_a_build_folder_is_read(cli, name):
    cli.write("dist/robots.txt", star("Disallow: /js/"))
    cli.write("dist/index.html", "<p>")
    (cli.folder / "elsewhere").mkdir()
    (cli.folder / "dist/linked").symlink_to(cli.folder / "elsewhere")
    (cli.folder / "elsewhere/back").symlink_to(cli.folder / "dist")
    cli.write(f"dist/{name}", "<p>Text<script src=/js/a.js></script>")
    run = crawl(cli, "dist")
    assert (run.code, len(run.json["pages"])) == (1, 2)


def test_the_note_on_side_effects_stays_beside_a_list(cli, new_site):
    run = cli("audit", new_site(star()).url, "--as-crawlers", "--urls", cli.write("u.txt", "/a"))
    assert "Also asked as Googlebot" in run.err


def test_the_quick_look_says_that_it_is_one(cli, new_site):
    site = new_site(star("Sitemap: /s.xml"))
    site.page("/", "<p>", "/a", "/b")
    site.serve("/s.xml", status=403)
    run = cli("audit", site.url, "--format", "json")
    assert run.code == 0 and "sitemap-dead" not in run.findings
    assert {"other-pages", "refused-sitemaps", "scripts", "firewall"} <= gaps(run).keys()
    assert gaps(run)["other-pages"]["examples"] == [f"{site.url}/a", f"{site.url}/b"]


ENVIRONMENTS = """
site = "{}"
[evidence]
urls = ["urls.txt"]
[env.staging]
site = "https://staging.example.com"
robots = "staging.txt"
[[env.staging.expect]]
crawlers = ["*"]
closed = true
"""


def test_a_file_that_is_meant_to_close_staging_may_close_no_other_site(cli, new_site):
    site = new_site(star())
    site.page("/")
    cli.write("maycrawl.toml", ENVIRONMENTS.format(site.url))
    cli.write("urls.txt", "/a\n")
    cli.write("staging.txt", star("Disallow: /"))
    assert cli("audit", "staging.txt").code == 0
    for run in (
        crawl(cli, site, "--robots", "staging.txt"),
        cli("audit", "staging.txt", "--site", site.url, "--format", "json"),
        cli("audit", site.url, "--draft", f"{site.url}=staging.txt", "--format", "json"),
    ):
        assert (run.code, run.findings["site-blocked"]["severity"]) == (1, "error")


@pytest.mark.parametrize("command", ["audit", "diff r.txt", "test --env staging"])
@pytest.mark.parametrize("cause", ["--urls other.txt", "--site https://preview.example.com"])
def test_evidence_that_is_left_aside_is_named(cli, command, cause):
    config = ENVIRONMENTS.format("https://example.com")
    cli.write("maycrawl.toml", config.partition("[env.staging]")[0] + "[env.staging]")
    cli.write("other.txt", "/a\n")
    args = [*command.split(), cli.write("r.txt", star()), *cause.split(), "--format", "json"]
    assert "[evidence]" in gaps(cli(*args))["evidence"]["message"]


def test_no_gate_or_rule_rests_on_a_crawl_that_failed(cli, new_site):
    site = new_site(star("Sitemap: /s.xml"))
    site.page("/", "<p>", "/a", "/b")
    site.serve("/s.xml", status=500)
    crawl(cli, site, "--save", "failed.crawl")
    site.serve("/s.xml", urlset(f"{site.url}/a"))
    crawl(cli, site, "--save", "sample.crawl", "--max-pages", 1)
    cli.write("r.txt", star())
    hit = '1.2.3.4 - - [10/Dec/2026:00:00:00 +0000] "GET /?sort=a HTTP/1.1" 200 1 "-" "Googlebot"'
    for command in (["test"], ["suggest", "--log", cli.write("log", hit)]):
        assert cli(*command, "r.txt", "--crawl", "failed.crawl").code == 2
        assert cli(*command, "r.txt", "--crawl", "sample.crawl").code == 0


def test_files_on_other_hosts_are_judged_or_named(cli, new_site):
    site, cdn = new_site(star("Disallow: /cart")), new_site(star("Disallow: /"))
    site.page("/", f"<link rel=stylesheet href={cdn.url}/a.css><p>", "/cart")
    crawl(cli, site, "--save", "a.crawl")
    given = [cli.write("r.txt", star()), "--crawl", "a.crawl"]
    assert cli("test", *given, "--agent", "Googlebot").code == 1
    checked = cli("check", "--robots", *given, "--format", "json")
    assert f"{cdn.url}/a.css" in gaps(checked)["other-hosts"]["examples"]
    draft = ["--draft", f"{cdn.url}=cdn.txt"]
    cli.write("cdn.txt", "<!doctype html><html><body>Not found</body></html>")
    assert cli("test", *given, *draft).code == 2
    cli.write("cdn.txt", star("Disallow: /a"))
    assert f"line 2 of the draft for {cdn.url}" in cli("audit", *given, *draft).words
    both = cli("audit", site.url, "--crawl", "a.crawl", "--format", "json")
    assert len(both.findings["link-blocked"]["diagnostics"]) == 1


def test_a_block_for_a_set_names_the_members_that_get_in(cli):
    cli.write("maycrawl.toml", '[[expect]]\ncrawlers = ["@all"]\nblock-all = ["/"]\n')
    run = cli("test", cli.write("a.txt", "User-agent: *\nDisallow: /\n"))
    assert (run.code, "Not checked: AdsBot-Google" in run.words) == (0, True)
    cli.write("b.txt", cli("generate", "--from", "a.txt", "--block", "@all").out)
    assert "skipping the * group" not in cli("test", "b.txt").words
