import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import free_port, star

from maycrawl.client import AsyncRobotsCache, RobotsCache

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


@pytest.mark.parametrize("bound", [{"max_origins": 2}, {"max_bytes": 2 * len(RULES)}])
def test_the_least_recently_used_origin_goes_first(new_site, bound):
    cache, (a, b, c) = RobotsCache("ShopBot", **bound), (new_site(RULES) for _ in range(3))
    for site in (a, b, a, c, a, b):
        cache.allows(site.url)
    assert (len(cache), [len(site.requests) for site in (a, b, c)]) == (2, [1, 2, 1])


def test_public_only(new_site):
    site = new_site(RULES)
    assert not RobotsCache("ShopBot", public_only=True).allows(site.url + "/b")
    assert not site.requests
