import base64
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from support import SHOP, star

DRAFT = {"text": star("Disallow: /a")}


def post(url, route, body, **headers):
    return httpx2.post(f"{url}api/{route}", json=body, headers=headers, timeout=30)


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
        ("check", [], 400, "JSON object"),
        ("check", {"urls": ["/"]}, 400, '"robots" is missing'),
        ("check", {"robots": DRAFT, "urls": [1]}, 400, "list of texts"),
        ("check", {"robots": DRAFT, "urls": ["/"], "weights": ["x"]}, 400, "one number"),
        ("audit", {"robots": {"base64": "!"}}, 400, "base64"),
        ("audit", {"robots": {"text": "#" * 3_000_000}}, 400, "larger than the limit"),
        ("audit", {"junk": "#" * 51_000_000}, 413, "larger than the limit"),
        ("diff", heavy, 422, "Undecided"),
    ]:
        reply = post(url, route, body)
        assert (reply.status_code, cause in reply.json()["error"]) == (status, True), reply.text


@pytest.mark.parametrize("route", ["load", "page", "sitemap"])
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
