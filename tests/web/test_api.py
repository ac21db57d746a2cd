import base64
import contextvars
import http.client
import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from support import PUBLIC_STAND_IN, SHOP, pretend_fetcher, project_of, star, validator

from maycrawl import diff, parse
from maycrawl.abandonment import AbandonedError, abandoned
from maycrawl.advice import Advice
from maycrawl.judge.auditing.registry import CHECKS
from maycrawl.site.served import Reach
from maycrawl.web.advice_words import PAGE_WORDS
from maycrawl.web.app import ROUTES
from maycrawl.web.requests import AddressRequest
from maycrawl.web.routes import documents

DRAFT = {"text": star("Disallow: /a")}


def post(url, route, body, **headers):
    reply = httpx2.post(f"{url}api/{route}", json=body, headers=headers, timeout=30)
    if not reply.is_success:
        validator("api-replies", "error").validate(reply.json())
    elif not route.startswith("download/"):
        validator("api-replies", route).validate(reply.json())
    return reply


def test_foreign_hosts_origins_and_forms_are_refused(serve):
    url = serve()
    assert url.startswith("http://127.0.0.1:")
    page = httpx2.get(url)
    assert "default-src 'none'; script-src 'self'" in page.headers["content-security-policy"]
    assert httpx2.get(url, headers={"host": "evil.test"}).status_code == 403
    for origin in ("http://evil.test", "null", "http://127.0.0.1:1"):
        assert post(url, "start", {}, origin=origin).status_code == 403
    assert post(url, "start", {}, origin=url.rstrip("/")).status_code == 200
    assert (
        httpx2.post(
            f"{url}api/start", content="{}", headers={"content-type": "text/plain"}
        ).status_code
        == 415
    )


def test_bad_requests_get_plain_errors(serve):
    url = serve()
    wide, narrow = "Disallow: /" + "*a" * 30, "Allow: /" + "*b" * 40
    heavy = {"old": {"text": star(wide, narrow + "*")}, "robots": {"text": star(wide, narrow)}}
    for route, body, status, cause in [
        ("check", [], 400, "Expected `object`"),
        ("check", {"urls": ["/"]}, 400, "missing required field `robots`"),
        ("check", {"robots": DRAFT, "urls": [1]}, 400, "$.urls[0]"),
        ("check", {"robots": DRAFT, "urls": ["/"], "weights": ["x"]}, 400, "$.weights[0]"),
        ("check", {"robots": DRAFT, "urls": ["/"], "weights": [1, 2]}, 400, "one number"),
        ("check", {"robots": DRAFT, "agents": ["a"] * 501}, 400, "length <= 500"),
        ("history/version", {"site": "a.test", "version": True}, 400, "$.version"),
        ("audit", {"robots": {"base64": "!"}}, 400, "base64"),
        ("audit", {"robots": {"text": "#" * 3_000_000}}, 400, "larger than the limit"),
        ("audit", {"junk": "#" * 51_000_000}, 413, "larger than the limit"),
        ("diff", heavy, 422, "Undecided"),
    ]:
        reply = post(url, route, body)
        assert (reply.status_code, cause in reply.json()["error"]) == (status, True), reply.text


@pytest.mark.parametrize("route", ["load", "page", "crawl", "sitemap"])
def test_no_request_names_a_local_file(serve, route):
    url = serve()
    for path in (str(SHOP / "sitemap.xml"), (SHOP / "sitemap.xml").as_uri(), "-"):
        assert post(url, route, {"url": path}).status_code == 400


def test_an_uploaded_index_does_not_reach_files_beside_its_name(serve, site):
    body = f"<sitemapindex><sitemap><loc>{site.url}/sitemap.xml</loc></sitemap></sitemapindex>"
    upload = {"name": str(SHOP / "index.xml"), "base64": base64.b64encode(body.encode()).decode()}
    assert "HTTP 404" in post(serve(), "upload", upload).json()["error"]


def test_a_server_that_others_can_reach_fetches_nothing_private(serve, new_site):
    site, url = new_site(star()), serve("--allow-host", "tester.test")
    for route in ("load", "page", "sitemap"):
        assert (
            "private address"
            in post(url, route, {"url": site.url}, host="tester.test").json()["error"]
        )
    assert not site.requests


@pytest.mark.parametrize("reach", [Reach.PUBLIC, Reach.ANY])
def test_a_shared_server_reads_the_file_only(new_site, reach):
    site = new_site(star(), host=PUBLIC_STAND_IN)
    site.serve("/", "<a href=/shop>Shop</a>", content_type="text/html")
    with pretend_fetcher({}, reach=reach) as fetcher:
        seen = documents.load(AddressRequest(site.url), project_of(fetcher))["live"]["seen"]
    if reach is Reach.PUBLIC:
        assert (seen, site.paths) == (None, ["/robots.txt"])
    else:
        assert "/shop" in seen


def test_a_draft_from_a_public_site_cannot_point_its_sitemap_inward(serve, site):
    reply = post(serve(), "sitemap", {"robots": {"text": f"Sitemap: {site.url}/s.xml"}})
    assert "private address" in reply.json()["error"] and not site.requests


def test_a_slow_site_holds_up_no_other_request(serve, site):
    url, asked, release = serve(), threading.Event(), threading.Event()
    site.routes["/robots.txt"] = lambda handler: (
        (asked.set(), release.wait(30)) and (200, {}, star())
    )
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(post, url, "load", {"url": site.url})
        asked.wait(30)
        [result] = post(url, "check", {"robots": DRAFT, "urls": ["/a"], "agents": ["Foo"]}).json()[
            "results"
        ]
        assert (result["line"], slow.done()) == (2, False)
        release.set()
    assert slow.result().status_code == 200


@pytest.mark.own_server
def test_every_route_answers_as_its_schema_says(serve, new_site, cli, tmp_path):
    site = new_site(star("Disallow: /a", "Disalow: /a", "Sitemap: /map.txt"))
    site.serve("/map.txt", f"{site.url}/a\n")
    site.serve("/", "<img src=/a.png>", content_type="text/html")
    cli("watch", site.url, "--once", "--db", tmp_path / "history.db")
    url = serve(SHOP / "robots.txt")
    loaded = post(url, "load", {"url": site.url}).json()
    draft = {"robots": loaded["robots"], "site": loaded["site"], "live": loaded["live"]}
    grid = draft | {"urls": ["/a", "/b"], "weights": [3, -1.5], "unit": "revenue"}
    asked = {
        "start": {},
        "open": draft,
        "check": grid,
        "explain": draft | {"url": "/a"},
        "audit": draft,
        "diff": grid | {"old": {"text": ""}},
        "fix": draft,
        "generate": draft | {"block": ["GPTBot"]},
        "history": {},
        "history/version": {"site": site.url, "version": 1},
        "load": {"url": site.url},
        "page": {"url": site.url},
        "join": {"lists": [{"urls": ["/a"], "weights": [3], "unit": "clicks"}, {"urls": ["/b"]}]},
        "upload": {"base64": base64.b64encode(b"URL,Clicks\n/a,3").decode()},
        "sitemap": draft | {"private": True},
        "allow": draft | {"proposals": [{"allow": "Allow: /a.png", "url": "/a.png", "agent": "*"}]},
        "history/diff": {"site": site.url, "old": 1, "new": 1},
        "watched": {},
        "load/address": {"url": site.url},
        "load/given": {"url": site.url, "robots": {"base64": ""}},
        "stop": {"job": "ended"},
        "crawl": {"url": site.url},
        "inspect": grid | {"private": True},
        "survey": {"sites": [site.url]},
    }
    asked |= {f"download/{name}": grid for name in ("robots", "results", "config", "audit")}
    asked["download/diff"] = asked["diff"]
    for route, body in asked.items():
        assert post(url, route, body).status_code == 200, route
    files = {
        "log": (SHOP / "week.log").read_bytes(),
        "crawl": base64.b64decode(post(url, "crawl", asked["crawl"]).json()["saved"]),
    }
    with_files = ("logs", "suggest", "crawl/judge")
    for route in with_files:
        reply = httpx2.post(f"{url}api/{route}", data={"request": json.dumps(grid)}, files=files)
        assert reply.status_code == 200, reply.text
        validator("api-replies", route).validate(reply.json())
    assert {*asked, *with_files} == set(ROUTES)


def test_an_upload_past_the_limit_is_refused_unread(serve):
    address = httpx2.URL(serve("--allow-host", "tester.test"))
    client = http.client.HTTPConnection(address.host, address.port, timeout=30)
    headers = {"content-type": "multipart/form-data; boundary=x", "content-length": 2**28 + 1}
    client.request("POST", "/api/logs", headers=headers)
    assert "limit of 256 MiB" in client.getresponse().read().decode()
    client.close()


def test_an_allow_line_that_would_not_work_is_refused(serve):
    proposal = {"allow": "Allow: /", "url": "/a.png", "agent": "Googlebot"}
    reply = post(serve(), "allow", {"robots": DRAFT, "proposals": [proposal]})
    assert (reply.status_code, "would not open" in reply.text) == (422, True)


def test_no_remedy_names_a_flag_as_if_the_page_had_it():
    assert PAGE_WORDS.keys() == set(Advice)
    for words in [*PAGE_WORDS.values(), *(check.remedy for check in CHECKS.values())]:
        assert not re.search(r"(?<!command line's) --[a-z]", words), words


def test_generate_tells_its_true_effect_and_refuses_as_the_command_does(serve):
    url = serve()
    effect = post(url, "generate", {"robots": {"text": ""}, "disallow": ["/blog/"]}).json()[
        "effect"
    ]
    assert (effect["equivalent"], effect["changes"][0]["example"]) == (False, "/blog/")
    for robots, more, cause in [
        ({"base64": "", "status": 503}, {"block": ["GPTBot"]}, "no file to edit"),
        ({"text": "<html><p>Hello"}, {"block": ["GPTBot"]}, "HTML page"),
        (DRAFT, {"disallow": ["/blog/"]}, "for a new one"),
    ]:
        assert cause in post(url, "generate", {"robots": robots, **more}).json()["error"]


def test_the_api_holds_to_the_commands_rule_about_hosts(serve):
    url = serve()
    grid = {
        "robots": DRAFT,
        "old": {"text": ""},
        "urls": ["https://a.test/a", "https://b.test/a", "https://b.test/c", "https://a.test/a"],
        "weights": [1, 100, 10, 2],
        "unit": "clicks",
    }
    apart = post(url, "check", grid).json()["summaries"]
    assert [(s["site"], s["urls"], s["blocked_weights"]) for s in apart] == [
        ("https://b.test", 2, {"clicks": 100}),
        ("https://a.test", 1, {"clicks": 3}),
    ]
    grid["site"] = "https://a.test"
    own = post(url, "check", grid).json()
    assert (own["summary"]["weight"], len(own["summaries"])) == (3, 1)
    assert "Left out 2 URLs on https://b.test" in own["warnings"][0]
    assert post(url, "diff", grid).json()["changes"][0]["weights"] == {"clicks": 3}
    assert "(3 clicks)" in post(url, "audit", grid).json()["findings"][0]["message"]


def test_a_list_that_was_read_in_part_stays_marked(serve):
    url, grid = serve(), {"robots": DRAFT, "urls": ["/b"], "incomplete": ["One sitemap is gone."]}
    assert post(url, "check", grid).json()["errors"] == ["One sitemap is gone."]
    assert b"One sitemap is gone." in post(url, "download/results", grid).content
    assert b"One sitemap is gone." in post(url, "download/diff", grid | {"old": DRAFT}).content
    assert post(url, "download/config", grid).status_code == 400


def test_work_for_a_client_that_has_gone_is_dropped(serve, site):
    url, asked, has_left = serve(), threading.Event(), threading.Event()
    index = f"<sitemapindex><sitemap><loc>{site.url}/child</loc></sitemap></sitemapindex>"
    site.routes["/index"] = lambda handler: (asked.set(), has_left.wait(30)) and (200, {}, index)
    address = httpx2.URL(url)
    client = http.client.HTTPConnection(address.host, address.port)
    body = json.dumps({"url": f"{site.url}/index"})
    client.request("POST", "/api/sitemap", body, {"content-type": "application/json"})
    asked.wait(30)
    client.close()
    post(url, "start", {})  # by its answer, the server has seen the other connection close
    has_left.set()
    post(url, "load", {"url": site.url})
    post(url, "load", {"url": site.url})
    assert "/child" not in site.paths


def test_a_proof_stops_when_its_work_is_abandoned():
    def prove():
        abandoned.set(has_gone := threading.Event())
        has_gone.set()
        diff(parse(""), parse(star("Disallow: /a")))

    with pytest.raises(AbandonedError):
        contextvars.copy_context().run(prove)


def test_a_fault_of_ours_is_a_refusal_in_json(monkeypatch):
    from starlette.testclient import TestClient

    from maycrawl.web import app, settings

    monkeypatch.delenv("MAYCRAWL_DEBUG")
    monkeypatch.setattr(documents, "notices", lambda file: 1 / 0)
    client = TestClient(app.make_app(settings.Settings()), base_url="http://127.0.0.1")
    reply = client.post("/api/open", json={"robots": DRAFT})
    validator("api-replies", "error").validate(reply.json())
    assert (reply.status_code, reply.json()["problems"][0]["code"]) == (500, "internal-error")


def test_a_links_secret_is_masked_and_the_users_own_url_is_not(serve, site):
    url, link = serve(), "/a?token=Zq8tok3nXw"
    site.page("/", "<p>A page.", link)
    crawled = post(url, "crawl", {"url": site.url, "robots": DRAFT})
    assert "/a?token=***" in crawled.text and "Zq8" not in crawled.text
    assert post(url, "check", {"robots": DRAFT, "urls": [link]}).json()["results"][0]["url"] == link


def test_what_an_upload_shows_to_matter_comes_back_with_it(serve):
    def upload(text, **how):
        body = {"base64": base64.b64encode(text.encode()).decode(), **how}
        return post(url, "upload", body).json()

    url = serve()
    table = upload("Page,Clicks,Revenue\n/a,500,0\n/b,0,0\n/c,1,9", weight="Revenue")
    assert (table["weights"], table["more_weights"], table["matters"]) == ([0, 0, 9], {}, [0])
    image = '<i:image xmlns:i="http://g.test/i"><i:loc>/a.png?size=2</i:loc></i:image>'
    sitemap = upload(f"<urlset><url><loc>/a</loc>{image}</url></urlset>")
    assert (sitemap["urls"], sitemap["needed"]) == (["/a"], ["/a.png?size=2"])


def test_the_look_at_a_loaded_site_keeps_no_secret_and_an_earlier_one_still_counts(serve, new_site):
    site, url = new_site(star()), serve()
    site.page("/", "<script src=/x/app.js></script>", "/a?token=Zq81kQx0Lm", "/echo/s3cr%40t")
    reply = post(url, "load", {"url": site.ask_for_password()})
    assert "Zq81" not in reply.text and "s3cr" not in reply.text
    live, earlier = reply.json()["live"], [[["/x/app.js", "script"]], ["/a"], [], [], [], []]
    for seen in (live["seen"], earlier):
        body = {"robots": {"text": star("Disallow: /x/")}, "live": live | {"seen": seen}}
        assert post(url, "audit", body).json()["findings"][0]["id"] == "resource-blocked"


def test_a_list_that_a_public_site_may_have_made_reaches_no_private_address(serve, site):
    reply = post(serve(), "inspect", {"robots": {"text": ""}, "urls": [site.url]}).json()
    assert (reply["results"][0]["outcome"], site.requests) == ("unknown", [])
