"""Sites that never end, break or point inward."""

import re
import signal
import subprocess
import threading

import pytest
from support import MAYCRAWL, PUBLIC_STAND_IN, pretend_fetcher, project_of, star

from maycrawl.app.crawl import CrawlOptions
from maycrawl.app.crawl import crawl as crawl_site
from maycrawl.app.walking import Look

HTML = {"Content-Type": "text/html"}


def endless(site, links_of):
    def answer(handler):
        links = "".join(f'<a href="{link}">On</a>' for link in links_of(handler.path))
        return 200, HTML, f"<p>Text{links}"

    site.otherwise = answer
    site.serve("/sitemap.xml", status=404)


def next_month(path):
    year, month = map(int, re.findall(r"\d+", path))
    return [f"/events/{year + month // 12}/{month % 12 + 1:02}/"]


TRAPS = {
    "calendar": ("/events/2026/01/", next_month),
    "counter": ("/list?from=1", lambda path: [f"/list?from={int(path[11:]) + 1}"]),
    "filters": ("/mugs?a=1", lambda path: [f"{path}&{name}=1" for name in "bcdefgh"]),
    "relative link": ("/docs/", lambda path: ["docs/"]),
    "two relative links": ("/docs/", lambda path: ["a/", "b/"]),
}


@pytest.mark.parametrize("trap", TRAPS)
def test_a_trap_ends_and_the_rest_is_read(crawl, new_site, trap):
    site, (start, links_of) = new_site(star(), keep_alive=True), TRAPS[trap]
    endless(site, links_of)
    site.page("/", "<p>", start, "/about")
    site.page("/about", "<p>", "/team")
    site.page("/team")
    run = crawl(site)
    assert (run.code, run.json["complete"], "/team" in site.paths) == (0, True, True)
    assert "endless calendar, filter or loop" in run.json["warnings"][0]


def test_a_new_session_or_campaign_makes_no_new_page(crawl, new_site):
    site = new_site(star())
    endless(
        site, lambda path: [f"/a?{name}={len(site.requests)}" for name in ("PHPSESSID", "utm_id")]
    )
    run = crawl(site)
    assert len(run.json["pages"]) < 20 and run.json["complete"]
    assert "copies" in [gap["code"] for gap in run.json["not_checked"]]


def test_a_long_run_of_real_pages_is_no_trap(crawl, new_site):
    site = new_site(star(), keep_alive=True)
    for number in range(80):
        site.page(f"/blog/page/{number}/", "<p>", f"/blog/page/{min(number + 1, 79)}/")
    run = crawl(f"{site.url}/blog/page/0/")
    assert (len(run.json["pages"]), run.json["warnings"]) == (80, [])


def test_redirects_that_never_end(crawl, new_site):
    site = new_site(star())
    site.otherwise = lambda handler: (302, {"Location": f"{handler.path}x"}, "")
    site.serve("/sitemap.xml", status=404)
    site.page("/", "<p>", "/a", "/on")
    site.redirect("/a", "/b")
    site.redirect("/b", "/a")
    run = crawl(site)
    assert (run.code, len(site.requests) < 15) == (0, True)
    assert ["redirects in a loop" in warning for warning in run.json["warnings"]] == [True, True]


def stream(kind, start=b""):
    def answer(handler):
        handler.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: %s\r\n\r\n%s" % (kind, start))
        while True:
            handler.wfile.write(b"more " * 20_000)

    return answer


def test_of_a_huge_or_endless_page_the_start_is_read(crawl, new_site):
    site = new_site(star("Disallow: /x"))
    site.page("/", "<p>", "/huge", "/endless")
    site.page("/huge", "<img src=/x1>" + "word " * 2_000_000)
    site.routes["/endless"] = stream(b"text/html", b"<img src=/x2>")
    run = crawl(site)
    assert len(run.json["resources"]) == 2
    assert ["only its start" in warning for warning in run.json["warnings"]] == [True, True]


def test_a_link_to_a_file_is_judged_and_not_downloaded(crawl, new_site):
    site = new_site(star("Disallow: /*.pdf$"))
    site.page("/", "<p>", "/a.pdf", "/b.zip", "/download", "mailto:a@b.example", "javascript:go()")
    site.routes["/download"] = stream(b"application/octet-stream")
    run = crawl(site)
    assert [row["url"] for row in run.json["resources"]] == [f"{site.url}/a.pdf"]
    assert (run.json["warnings"], run.json["errors"], "/b.zip" in site.paths) == ([], [], False)


@pytest.fixture
def short_pauses(monkeypatch):
    monkeypatch.setattr("maycrawl.gather.crawling.pace._FIRST_PAUSE", 0.001)


@pytest.mark.usefixtures("short_pauses")
@pytest.mark.parametrize("death", [lambda handler: None, (500, {}, "")], ids=["silent", "500"])
def test_a_site_that_dies_half_way_gives_the_results_so_far(crawl, new_site, death):
    site = new_site(star("Disallow: /x"))

    def last_page(handler):
        site.routes.clear()
        site.otherwise = death
        return 200, HTML, "<img src=/x>" + "".join(f"<a href=/p{n}>On</a>" for n in range(300))

    site.page("/", "<p>", "/last")
    site.routes["/last"] = last_page
    run = crawl(site)
    assert (run.code, run.json["complete"], len(run.json["resources"])) == (2, False, 1)
    assert "Stopped early" in run.words and len(site.requests) < 50


@pytest.mark.usefixtures("short_pauses")
def test_a_run_of_broken_pages_does_not_end_the_crawl(crawl, new_site):
    site = new_site(star())
    site.otherwise = (500, {}, "")
    site.page("/", "<p>", *(f"/broken-{name}" for name in "abcdefghij"), "/sound")
    site.page("/sound", "<p>", "/last")
    site.page("/last")
    run = crawl(site)
    assert (run.code, "/last" in site.paths, "Stopped early" in run.words) == (2, True, False)


def test_the_page_limit_gives_an_incomplete_result(crawl, new_site):
    site = new_site(star())
    endless(site, lambda path: [f"{path}{digit}" for digit in "123"])
    run = crawl(site, "--max-pages", 7)
    assert (run.code, run.json["complete"], len(run.json["pages"])) == (2, False, 7)


def test_ctrl_c_gives_and_saves_the_results_so_far(cli, new_site):
    site, is_waiting, is_over = new_site(star("Disallow: /x")), threading.Event(), threading.Event()
    site.page("/", "<img src=/x>", "/slow")
    site.routes["/slow"] = lambda handler: is_waiting.set() or (is_over.wait(30) and None)
    process = subprocess.Popen(
        [MAYCRAWL, "crawl", site.url, "--rate", "0", "--save", "a.crawl"],
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    assert is_waiting.wait(30)
    process.send_signal(signal.SIGINT)
    out = process.communicate()[0]
    is_over.set()
    assert (process.returncode, "Disallow: /x" in out, "incomplete" in out) == (2, True, True)
    assert (
        "The crawl in a.crawl: Interrupted"
        in cli("check", "--crawl", "a.crawl", "--robots", site.url).words
    )


def test_a_public_site_cannot_lead_to_a_private_address(new_site):
    private, public = new_site(star()), new_site(star(), host=PUBLIC_STAND_IN)
    inside = f"http://intranet.test:{private.port}"
    public.serve("/robots.txt", star(f"Sitemap: {inside}/sitemap.xml"))
    files = f"<link rel=stylesheet href={inside}/a.css><script src=/a.js></script>"
    public.page("/", f"<p>{files}", f"{inside}/", "/moved")
    public.redirect("/moved", f"{inside}/page")
    public.redirect("/a.js", f"{private.url}/a.js")
    fetcher = pretend_fetcher({"intranet.test": "127.0.0.1"})
    outcome = crawl_site(project_of(fetcher), public.url, None, Look(), CrawlOptions(rate=0))
    assert any("private address" in problem.message for problem in outcome.problems)
    assert not private.requests


@pytest.mark.parametrize(("refused", "code"), [(1, 0), (8, 2)])
def test_a_site_that_refuses_many_pages_is_not_complete(crawl, new_site, refused, code):
    site = new_site(star())
    site.page("/", "<p>", "/open", *(f"/p{number}" for number in range(refused)))
    site.page("/open")
    site.otherwise = (403, {}, "")
    run = crawl(site)
    assert (run.code, f"refused {refused} URL" in run.words) == (code, True)
