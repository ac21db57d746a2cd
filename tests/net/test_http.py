import gzip
import ssl
import threading
import time
import tracemalloc

import pytest
import trustme
from support import COMPRESSORS, PUBLIC_STAND_IN, free_port, pretend_fetcher, star

from maycrawl.errors import FetchError, InputError
from maycrawl.gather.net import pool
from maycrawl.gather.net.addresses import reach_needed
from maycrawl.gather.net.fetcher import Fetcher
from maycrawl.gather.net.messages import FetchSettings, Request
from maycrawl.gather.net.robots_file import load_robots
from maycrawl.site.served import Reach

RULES = star("Disallow: /private")


def load(url, headers=(), **settings):
    with Fetcher(FetchSettings(**settings), headers) as fetcher:
        fetcher.credentials.name_sites([url])
        return load_robots(url, fetcher)


@pytest.mark.parametrize(
    ("status", "google", "others", "warning"),
    [
        (404, True, True, "HTTP 404"),
        (410, True, True, "HTTP 410"),
        (401, True, True, "may be served something else"),
        (403, True, True, "may be served something else"),
        (429, False, True, "HTTP 429"),
        (500, False, False, "HTTP 500"),
        (503, False, False, "HTTP 503"),
        (301, True, True, "counts as not found"),
    ],
)
def test_a_status_decides_and_its_body_is_not_parsed(site, status, google, others, warning):
    site.serve("/robots.txt", star("Allow: /", "Disallow: /a"), status)
    file = load(site.url)
    assert (
        file.robots.allows("/a", "Googlebot") == file.robots.allows("/", "AdsBot-Google") == google
    )
    assert file.robots.allows("/a", "GPTBot") == others
    assert warning in file.problems()[0].message


@pytest.mark.parametrize(("hops", "found"), [(1, True), (5, True), (6, False)])
def test_five_redirects_are_followed_and_bind_the_first_origin(site, new_site, hops, found):
    other = new_site()
    site.redirect("/robots.txt", f"{other.url}/1")
    for hop in range(1, hops):
        other.redirect(f"/{hop}", f"/{hop + 1}", 302)
    other.serve(f"/{hops}", RULES)
    file = load(site.url + "/some/page")
    assert file.origin == site.url
    assert file.robots.allows("/private", "Foo") != found


def test_a_redirect_loop_counts_as_not_found(site):
    site.redirect("/robots.txt", "/robots.txt")
    assert load(site.url).robots.explain("/", "Foo").reason == "no-file"


def test_headers_and_passwords_stay_with_their_origin(site, new_site):
    other = new_site(RULES)
    site.redirect("/robots.txt", "/moved")
    site.redirect("/moved", other.url + "/robots.txt")
    fetcher = Fetcher(headers=["X-Key: k3y"])
    fetcher.credentials.name_sites([site.url])
    file = load_robots(site.url.replace("//", "//ann:s3cret@"), fetcher)
    assert [request.headers["X-Key"] for request in site.requests] == ["k3y", "k3y"]
    assert site.requests[0].headers["Authorization"] == "Basic YW5uOnMzY3JldA=="
    assert not {"x-key", "authorization"} & set(map(str.lower, other.requests[0].headers))
    assert other.requests[0].headers["User-Agent"].startswith("maycrawl/")
    assert "s3cret" not in file.label


def test_a_malformed_header_is_refused_without_being_shown():
    with pytest.raises(InputError) as refusal:
        Fetcher(headers=["Authorization: s3cret\r\nX: y"])
    assert "s3cret" not in str(refusal.value)


def test_no_connection_is_no_answer():
    with pytest.raises(FetchError, match="no connection"):
        load(f"http://127.0.0.1:{free_port()}")


def test_an_unknown_name_is_no_answer():
    with pytest.raises(FetchError, match="did not resolve"):
        load_robots("https://nowhere.test", pretend_fetcher({}))


def test_tls_is_checked_against_the_name(new_site, monkeypatch):
    authority, server = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("shop.test").configure_cert(server)
    port = new_site(RULES, tls=server).port
    fetcher = pretend_fetcher({"shop.test": "127.0.0.1", "other.test": "127.0.0.1"})
    with pytest.raises(FetchError, match="TLS failed"):
        load_robots(f"https://shop.test:{port}", fetcher)
    client = ssl.create_default_context()
    authority.configure_trust(client)
    monkeypatch.setattr(pool, "tls_context", lambda: client)
    fetcher.close()
    assert load_robots(f"https://shop.test:{port}", fetcher).robots.body == RULES.encode()
    with pytest.raises(FetchError, match=r"TLS failed.*other\.test"):
        load_robots(f"https://other.test:{port}", fetcher)


@pytest.mark.parametrize("opening", [b"HTTP/1.0 200 OK\r\n\r\n", b"HTTP/1.0 200 OK\r\nX: "])
def test_one_deadline_covers_a_trickle(site, opening):
    def trickle(handler):
        handler.wfile.write(opening)
        for _ in range(200):
            handler.wfile.write(b"#")
            time.sleep(0.05)

    site.routes["/robots.txt"] = trickle
    with pytest.raises(FetchError, match=r"timed out after 0\.3"):
        load(site.url, timeout=0.3)


def test_the_deadline_covers_the_name_look_up():
    release = threading.Event()
    fetcher = pretend_fetcher({"slow.test": lambda: release.wait(30) and []}, timeout=0.2)
    with pytest.raises(FetchError, match="timed out"):
        load_robots("http://slow.test", fetcher)
    release.set()


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (b"not gzip", {"content_encoding": "gzip"}),
        (gzip.compress(RULES.encode())[:-12], {"content_encoding": "gzip"}),
        (RULES, {"content_encoding": "br"}),
        (b"\x1f\x9d", {"content_encoding": "compress"}),
        (b"", {"content_encoding": "gzip," * 6}),
        (b"User-agent: *\nDisallow: /", {"content_length": 500}),
    ],
    ids=[
        "garbage",
        "cut gzip",
        "garbage br",
        "a compression that is not read",
        "too many layers",
        "cut body",
    ],
)
def test_a_damaged_body_is_no_answer(site, body, headers):
    site.serve("/robots.txt", body, **headers)
    with pytest.raises(FetchError, match=r"would not decode|connection broke"):
        load(site.url)


@pytest.mark.parametrize(
    ("encoding", "is_packed"),
    [("aws-chunked", False), ("binary", False), ("X-Gzip", True), ("gzip, aws-chunked", True)],
)
def test_content_encodings_are_read_as_browsers_read_them(site, encoding, is_packed):
    body = RULES.encode()
    site.serve("/robots.txt", gzip.compress(body) if is_packed else body, content_encoding=encoding)
    assert load(site.url).robots.body == body


@pytest.mark.parametrize("encoding", [*COMPRESSORS, "gzip, br", "zstd, gzip"])
def test_each_compression_is_read_whole_or_not_at_all(site, encoding):
    body = RULES.encode()
    for name in encoding.split(", "):
        body = COMPRESSORS[name](body)
    site.serve("/robots.txt", body, content_encoding=encoding)
    assert load(site.url).robots.body == RULES.encode()
    for length in range(1, len(body), 4):
        site.serve("/robots.txt", body[:length], content_encoding=encoding)
        with pytest.raises(FetchError, match="would not decode"):
            load(site.url)
    site.serve("/robots.txt", b"", content_encoding=encoding)
    assert load(site.url).robots.body == b""


@pytest.mark.parametrize("tail", [b"\n", b"\r\n", b"\0\0", b"<!-- cached in 0.1 s -->\n"])
def test_what_follows_the_end_of_gzip_is_ignored(site, tail):
    halves = gzip.compress(RULES[:9].encode()) + gzip.compress(RULES[9:].encode())
    site.serve("/robots.txt", halves + tail, content_encoding="gzip")
    assert load(site.url).robots.body == RULES.encode()


@pytest.mark.parametrize("encoding", COMPRESSORS)
def test_reading_stops_just_past_the_limit(site, encoding):
    packed = COMPRESSORS[encoding](RULES.encode() + b"#" * 50_000_000)
    site.serve("/robots.txt", packed, content_encoding=encoding)
    load(site.url)  # so that nothing is imported below
    tracemalloc.start()
    try:
        file = load(site.url)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(file.robots.body) == 512_001 and peak < 8_000_000
    assert not file.robots.allows("/private", "Foo")


def test_a_layer_that_unpacks_to_padding_is_not_read_to_its_end(site):
    inner = gzip.compress(RULES.encode()) + bytes(20_000_000)
    site.serve("/robots.txt", gzip.compress(inner), content_encoding="gzip, gzip")
    with pytest.raises(FetchError, match="megabytes of padding"):
        load(site.url)


@pytest.mark.parametrize("target", ["127.0.0.1", "inside.test", "0x7f.1"])
def test_a_public_site_cannot_redirect_to_a_private_address(new_site, target):
    public, private = new_site(host=PUBLIC_STAND_IN), new_site(RULES)
    public.redirect("/robots.txt", f"http://{target}:{private.port}/robots.txt")
    fetcher = pretend_fetcher({"shop.test": PUBLIC_STAND_IN, "inside.test": "127.0.0.1"})
    with pytest.raises(FetchError, match="private address"):
        load_robots(f"http://shop.test:{public.port}", fetcher)
    assert not private.requests


def test_a_name_that_turns_private_is_not_followed_there(new_site):
    public, private = new_site(host=PUBLIC_STAND_IN), new_site(RULES)
    public.redirect("/robots.txt", f"http://a.test:{private.port}/robots.txt")
    answers = iter([[PUBLIC_STAND_IN], ["127.0.0.1"]])
    with pytest.raises(FetchError, match="private address"):
        load_robots(
            f"http://a.test:{public.port}", pretend_fetcher({"a.test": lambda: next(answers)})
        )
    assert not private.requests


def test_fetches_from_one_host_share_a_connection_and_a_look_up(new_site):
    site, look_ups = new_site(RULES, keep_alive=True), []
    with pretend_fetcher({"a.test": lambda: look_ups.append(1) or ["127.0.0.1"]}) as fetcher:
        for number in range(100):
            path = "/robots.txt" if number % 2 else "/missing/robots.txt"
            assert (
                load_robots(f"http://a.test:{site.port}{path}", fetcher).robots.exists == number % 2
            )
    assert (len(site.requests), len(site.client_ports), len(look_ups)) == (100, 1, 1)


def test_a_connection_that_the_server_dropped_is_no_failure(new_site):
    site, fetcher = new_site(keep_alive=True), Fetcher()
    answers = iter([(200, {}, RULES), None, (200, {}, RULES)])

    def answer(handler):
        reply = next(answers)
        handler.close_connection = reply is None
        return reply

    site.routes["/robots.txt"] = answer
    assert [load_robots(site.url, fetcher).robots.status for _ in range(2)] == [200, 200]


def test_a_public_site_inherits_no_connection_to_a_private_host(new_site):
    private, public = new_site(RULES, keep_alive=True), new_site(host=PUBLIC_STAND_IN)
    public.redirect("/robots.txt", f"{private.url}/robots.txt")
    with pretend_fetcher({}) as fetcher:
        load_robots(private.url, fetcher)
        with pytest.raises(FetchError, match="private address"):
            load_robots(public.url, fetcher)
    assert len(private.requests) == 1


def test_the_next_address_is_tried(site):
    site.serve("/robots.txt", RULES)
    fetcher = pretend_fetcher({"dev.test": lambda: ["127.0.0.3", "127.0.0.1"]})
    assert load_robots(f"http://dev.test:{site.port}", fetcher).robots.exists
    assert site.requests[0].headers["Host"] == f"dev.test:{site.port}"


def test_a_proxy_from_the_environment_is_used(site, monkeypatch):
    monkeypatch.setenv("http_proxy", site.url)
    site.serve("http://shop.test/robots.txt", RULES)
    assert load_robots("http://shop.test", pretend_fetcher({})).robots.body == RULES.encode()


def test_addresses_are_classified_without_being_contacted():
    private = ["127.0.0.1", "10.0.0.1", "100.64.0.1", "0.0.0.0", "::1", "::", "fd00::1", "fec0::1"]
    private += ["::ffff:127.0.0.1", "64:ff9b::a00:1", "2002:7f00:1::"]
    assert {reach_needed(address) for address in private} == {Reach.PRIVATE}
    assert {reach_needed(address) for address in ("169.254.0.1", "fe80::1")} == {Reach.ANY}
    assert {reach_needed(address) for address in ("1.2.3.4", "2a00::1")} == {Reach.PUBLIC}


def test_a_literal_private_address_is_refused_before_any_connection(site):
    with (
        pretend_fetcher({}, reach=Reach.PUBLIC) as fetcher,
        pytest.raises(FetchError, match="private"),
    ):
        fetcher.get(Request(site.url, 100))
    assert site.requests == []


def test_a_url_is_sent_as_written_and_long_headers_are_read(site):
    site.redirect("/a%2Fb?", "/caf\xe9")
    site.serve("/caf%E9", "ok", content_security_policy="x" * 30_000, set_cookie=["a=1"] * 200)
    with Fetcher() as fetcher:
        assert fetcher.get(Request(f"{site.url}/a%2Fb?", 100)).body == b"ok"
        fetcher.get(Request(f"{site.url}/caf%E9", 100))
    assert [request.headers["Cookie"] for request in site.requests] == [None] * 3


def test_connections_are_kept_for_only_a_few_hosts(new_site):
    sites = [new_site(RULES, keep_alive=True) for _ in range(14)]
    with Fetcher() as fetcher:
        for site in [*sites, sites[-1], sites[0]]:
            load_robots(site.url, fetcher)
    assert [len(site.client_ports) for site in (sites[0], sites[-1])] == [2, 1]
