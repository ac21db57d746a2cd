"""A server that others reach, also through real nginx."""

import httpx2
import pytest
from playwright.sync_api import expect
from support import SHOP, free_port, nginx_serving, star


@pytest.fixture
def proxy(tmp_path):
    """With nginx's defaults, which rewrite Host."""

    def start(port, target):
        server = f"listen 127.0.0.1:{port}; access_log off; location /x/ {{ proxy_pass {target}; }}"
        return nginx_serving(tmp_path, port, f"server {{ {server} }}")

    return start


@pytest.mark.parametrize(
    "name", ["tester.test", "Tester.test:{port}", "http://tester.test:{port}/x/"]
)
@pytest.mark.needs_server
def test_the_page_works_behind_nginx(new_tab, serve, proxy, name):
    port = free_port()
    with proxy(port, serve("--allow-host", name.format(port=port))):
        tab = new_tab(f"http://tester.test:{port}/x/")
        tab.open(star("Disallow: /"))
        expect(tab.page.get_by_label("Blocked: Googlebot, /,")).to_be_visible()
        tab.view("Whole site")
        expect(tab("#no-crawling")).to_be_visible()
        expect(tab("#crawl-form")).to_be_hidden()
        tab.view("Crawler logs")
        tab.pick("#logs-file", "week.log", (SHOP / "week.log").read_bytes())
        tab.shows("#logs-result", "Googlebot")
        tab.pick("#urls-file", "long.txt", "/a\n" * 400_000)
        tab.shows("#notice", "client_max_body_size")


@pytest.mark.needs_server
def test_a_proxy_that_is_not_allowed_is_explained(new_tab, serve, proxy):
    port = free_port()
    with proxy(port, serve("--allow-host", f"tester.test:{port + 1}")):
        tab = new_tab(f"http://tester.test:{port}/x/", settles=False)
        tab.shows("#notice", f"--allow-host tester.test:{port}")


@pytest.mark.needs_server
def test_the_page_goes_on_when_its_server_is_back(new_tab, serve):
    port = str(free_port())
    tab = new_tab(serve("--port", port))
    tab.open(b"\xef\xbb\xbfUser-agent: *\r\n")
    serve.stop()
    tab.editor.fill(star("Disallow: /"))
    expect(tab("#no-server")).to_be_visible()
    expect(tab(".grid")).to_be_hidden()
    assert tab.download("robots.txt") == b"\xef\xbb\xbfUser-agent: *\r\nDisallow: /\r\n"
    serve("--port", port)
    expect(tab.page.get_by_label("Blocked: Googlebot, /,")).to_be_visible()
    expect(tab("#no-server")).to_be_hidden()
    tab.lacks("#glance", "does not answer")


def test_only_a_typed_db_is_shown_to_others(serve, site, watch, tmp_path, monkeypatch):
    watch(site, star())
    monkeypatch.setenv("MAYCRAWL_DB", str(tmp_path / "history.db"))
    shared = ("--allow-host", "tester.test")
    for options, db, is_shown in [((), False, True), (shared, False, False), (shared, True, True)]:
        url = serve(*options, db=db)
        for route in ("history", "watched"):
            assert (site.url in httpx2.post(f"{url}api/{route}", json={}).text) == is_shown


def test_a_shared_server_is_no_crawler_unless_that_is_asked_for(serve, site):
    asks = [
        ("crawl", {"url": site.url}),
        ("page", {"url": site.url, "render": True}),
        ("crawl/judge", {"robots": {"text": ""}}),
    ]
    for options, is_refused in (((), True), (("--allow-crawl",), False)):
        url = serve("--allow-host", "tester.test", *options)
        for route, body in asks:
            reply = httpx2.post(f"{url}api/{route}", json=body, timeout=30)
            assert ("--allow-crawl" in reply.json()["error"]) == is_refused, route
        sites = [f"{site.url}/{number}" for number in range(101)]
        reply = httpx2.post(f"{url}api/survey", json={"sites": sites}, timeout=30)
        assert ("limit of 100 sites" in reply.text) == is_refused
    assert not site.requests  # it is private


def test_a_request_uses_nothing_of_the_servers_own(serve, site, watch, cli, tmp_path):
    site.serve("/robots.txt", star("Disallow: /"))
    cli("watch", site.url, "--once")  # into the default history
    cli.write("maycrawl.toml", f'site = "{site.url.replace("//", "//me:secret@")}"')
    url = serve("--allow-host", "tester.test", db=False)
    line = '1.2.3.4 - - [01/Dec/2099:09:00:00 +0000] "GET /a HTTP/1.1" 200 1 "-" "Googlebot/2.1"\n'
    asked = {"request": f'{{"robots": {{"text": ""}}, "site": "{site.url}"}}'}
    reply = httpx2.post(f"{url}api/logs", data=asked, files={"log": ("../a.log", line)}).json()
    assert reply["judged_by"] == {"history": 0, "today": 1}
    site.requests.clear()
    httpx2.post(f"{serve()}api/survey", json={"sites": [site.url]}, timeout=30)
    assert [request.headers["Authorization"] for request in site.requests] == [None]


def test_a_name_that_could_never_match_is_refused(cli):
    assert "needs one name" in cli("serve", "--allow-host", "*.example.com").err


def test_a_shared_server_reads_no_blocked_page(serve, site):
    url = serve("--allow-host", "tester.test", "--allow-crawl")
    reply = httpx2.post(f"{url}api/crawl", json={"url": site.url, "fetch_blocked": True})
    assert "reads no page that a site's file blocks" in reply.json()["error"]
