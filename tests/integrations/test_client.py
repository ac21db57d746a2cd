import asyncio
import gc
import subprocess
import sys
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from support import free_port, star

from maycrawl import client, parse

# The test sites are on loopback.
RobotsCache = partial(client.RobotsCache, public_only=False)
AsyncRobotsCache = partial(client.AsyncRobotsCache, public_only=False)
RULES = star("Disallow: /a", "Crawl-delay: 2")


class Clock:
    now = 0

    def __call__(self):
        return self.now


@pytest.fixture
def slow_site(site):
    site.routes["/robots.txt"] = lambda handler: time.sleep(0.2) or (200, {}, RULES)
    return site


def test_threads_share_one_fetch(slow_site):
    cache = RobotsCache("ShopBot/1.0")
    with ThreadPoolExecutor(20) as pool:
        assert (
            list(pool.map(cache.allows, [slow_site.url + "/a", slow_site.url + "/b"] * 10))
            == [False, True] * 10
        )
    assert cache.crawl_delay(slow_site.url) == 2
    assert [request.headers["User-Agent"] for request in slow_site.requests] == ["ShopBot/1.0"]


def test_tasks_share_one_fetch_that_outlives_a_cancelled_caller(slow_site):
    async def ask():
        cache = AsyncRobotsCache("ShopBot")
        first, *rest = (asyncio.create_task(cache.allows(slow_site.url + "/a")) for _ in range(50))
        await asyncio.sleep(0.05)
        first.cancel()
        return await asyncio.gather(*rest)

    assert asyncio.run(ask()) == [False] * 49
    assert len(slow_site.requests) == 1


@pytest.mark.parametrize(
    ("header", "life"),
    [("public", 86_400), ("max-age=600", 600), ("max-age=0", 60), ("max-age=999999", 86_400)],
)
def test_a_copy_lives_a_day_or_its_max_age(site, header, life):
    site.serve("/robots.txt", RULES, cache_control=header)
    clock = Clock()
    cache = RobotsCache("ShopBot", clock=clock)
    for clock.now, fetches in ((0, 1), (life - 1, 1), (life, 2)):
        cache.allows(site.url)
        assert len(site.requests) == fetches


def test_an_outage_blocks_all_unless_there_is_a_good_copy(site):
    clock = Clock()
    cache = RobotsCache("ShopBot", clock=clock)
    assert not cache.allows(f"http://127.0.0.1:{free_port()}/b")
    for status, a_and_b in (
        (503, [False, False]),
        (200, [False, True]),
        (503, [False, True]),
        (404, [True, True]),
    ):
        site.serve("/robots.txt", RULES, status)
        clock.now += 100_000
        assert [cache.allows(site.url + path) for path in ("/a", "/b")] == a_and_b
    assert len(site.requests) == 4


@pytest.mark.parametrize("bound", [{"max_origins": 2}, {"max_bytes": 7000}])
def test_the_least_recently_used_origin_goes_first(new_site, bound):
    cache, (a, b, c) = RobotsCache("ShopBot", **bound), (new_site(RULES) for _ in range(3))
    for site in (a, b, a, c, a, b):
        cache.allows(site.url)
    assert (len(cache), [len(site.requests) for site in (a, b, c)]) == (2, [1, 2, 1])


@pytest.fixture(params=["threads", "asyncio"])
def allows(request):
    if request.param == "threads":
        return RobotsCache("ShopBot").allows
    cache = AsyncRobotsCache("ShopBot")
    return lambda url: asyncio.run(cache.allows(url))


def test_each_login_gets_the_file_that_the_site_shows_it(new_site, allows):
    site = new_site(RULES)
    right, wrong = site.ask_for_password(), site.url.replace("//", "//ann:guess@")
    for _ in range(2):
        assert [allows(url + "/a") for url in (site.url, wrong, right)] == [True, True, False]
    assert allows(site.url + "/a?mail=ann@shop.example")
    assert len(site.requests) == 3


def test_a_password_goes_to_its_own_origin_alone(site, new_site, allows):
    other = new_site(RULES)
    site.redirect("/robots.txt", "/moved")
    site.redirect("/moved", other.url + "/robots.txt")
    assert not allows(site.ask_for_password() + "/a")
    assert not allows(other.url + "/a")
    assert [request.headers["Authorization"] for request in other.requests] == [None, None]


def test_a_password_that_a_broken_server_echoes_is_not_logged(site, allows, caplog):
    def echo(handler):
        handler.wfile.write(handler.headers["Authorization"].encode() + b"\r\n\r\n")

    site.routes["/robots.txt"] = echo
    with caplog.at_level("INFO", "maycrawl"):
        assert not allows(site.url.replace("//", "//ann:s3cret@"))
    assert "***" in caplog.text and "YW5u" not in caplog.text and "s3cret" not in caplog.text


def test_private_hosts_are_refused_by_default_and_the_log_says_why(new_site, caplog):
    site = new_site(RULES)
    assert not client.RobotsCache("ShopBot").allows(site.url + "/b")
    assert not site.requests
    assert "private address" in caplog.text and "public_only=False" in caplog.text


FEW_FILES = """
import asyncio, os, resource, sys
from maycrawl.client import AsyncRobotsCache

async def main(spare, *urls):
    cache = AsyncRobotsCache("ShopBot", public_only=False)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))
    hogs = []
    while spare == "none":
        try:
            hogs.append(os.dup(0))
        except OSError:
            break
    print(sum(await asyncio.gather(*map(cache.allows, urls))))
    list(map(os.close, hogs))
    print(sum(await asyncio.gather(*map(cache.allows, urls))))

asyncio.run(main(*sys.argv[1:]))
"""


@pytest.mark.parametrize(
    ("spare", "origins", "allowed"), [("some", 400, "400 400"), ("none", 3, "0 3")]
)
def test_our_own_shortage_of_files_is_never_kept_as_the_sites_answer(spare, origins, allowed):
    async def answer(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        await asyncio.sleep(0.1 if origins < 10 else 0.3)
        writer.write(b"HTTP/1.0 404 Not Found\r\n\r\n")
        writer.close()

    async def run():
        servers = [await asyncio.start_server(answer, "127.0.0.1") for _ in range(origins)]
        urls = [f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/" for server in servers]
        command = [sys.executable, "-c", FEW_FILES, spare, *urls]
        done = await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True)
        for server in servers:
            server.close()
        return done

    done = asyncio.run(run())
    assert done.stdout.split() == allowed.split(), done.stderr
    assert ("not remembered" in done.stderr) == (spare == "none")


@pytest.mark.parametrize(
    "line",
    [
        "Disallow:/{}",
        "Disallow: /*/{}/*.js$",
        "User-agent: a{}\nAllow:",
        "#",
        "Allow: /é{}" + "é" * 80,
    ],
)
def test_a_files_memory_is_never_counted_too_low(line):
    body = star("Crawl-delay: 1", *map(line.format, range(1500))).encode()
    parse(star("Disallow: /a")).policy("ShopBot").compile()
    tracemalloc.start()
    try:
        robots = parse(bytearray(body))
        for step in (
            lambda: robots.allows("/a", "ShopBot"),
            lambda: robots.explain("/a", "ShopBot"),
            lambda: robots.policy("ShopBot").compile(),
            lambda: robots.crawl_delay("ShopBot"),
        ):
            step()
            gc.collect()
            assert tracemalloc.get_traced_memory()[0] <= robots.memory + 20_000
    finally:
        tracemalloc.stop()


def test_a_file_that_grows_in_use_pushes_others_out(new_site):
    body = star(*(f"Disallow: /{number}/" for number in range(1000)))
    cache, sites = RobotsCache("ShopBot", max_bytes=1_200_000), [new_site(body) for _ in range(4)]
    for site in sites:
        cache.allows(site.url)
    assert len(cache) == 4
    for site in sites:
        for number in range(150):
            cache.allows(f"{site.url}/{number}/")
    assert len(cache) == 1


def test_only_so_many_files_are_fetched_at_once(new_site):
    def answer(handler):
        under_way.append(1)
        peaks.append(len(under_way))
        time.sleep(0.05)
        under_way.pop()
        return 200, {}, RULES

    under_way, peaks, sites = [], [], [new_site() for _ in range(8)]
    for site in sites:
        site.routes["/robots.txt"] = answer
    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(RobotsCache("ShopBot", max_fetches=2).allows, [s.url for s in sites]))
    assert max(peaks) <= 2
