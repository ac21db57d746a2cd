"""Pauses are asserted only from below, which no busy machine can break."""

import time
from itertools import pairwise

import pytest
from support import star

from maycrawl.gather.crawling.actions import acts
from maycrawl.gather.crawling.pace import Pace
from maycrawl.site.served import Reach, Served


@pytest.fixture
def small(new_site):
    site = new_site(star())
    site.page("/", "<p>", "/a", "/b")
    site.page("/a")
    site.page("/b")
    return site


def seconds(site):
    return site.requests[-1].time - site.requests[0].time


def test_by_default_it_is_slow_and_says_who_it_is(cli, small):
    assert cli("crawl", small.url).code == 0
    assert sorted(small.paths) == ["/", "/a", "/b", "/robots.txt", "/sitemap.xml"]
    assert seconds(small) >= 1
    assert {(one.method, one.headers["User-Agent"][:9]) for one in small.requests} == {
        ("GET", "maycrawl/")
    }


def test_crawl_delay_holds_even_without_a_rate_limit(crawl, small):
    small.serve("/robots.txt", star("Crawl-delay: 0.3"))
    crawl(small)
    assert seconds(small) >= 1.2


def test_under_a_crawl_delay_a_slow_answer_is_awaited_before_the_next_request(crawl, small):
    small.serve("/robots.txt", star("Crawl-delay: 0.01"))
    page = small.routes["/a"]
    small.routes["/a"] = small.routes["/b"] = lambda handler: time.sleep(0.4) or page
    crawl(small)
    first, second = (one.time for one in small.requests if one.path in ("/a", "/b"))
    assert second - first >= 0.4


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_is_obeyed_and_the_page_is_tried_again(crawl, small, status):
    answers = [(status, {"Retry-After": "1"}, ""), small.routes["/a"]]
    small.routes["/a"] = lambda handler: answers.pop(0)
    assert crawl(small).code == 0
    first, second = (one.time for one in small.requests if one.path == "/a")
    assert second - first >= 1


def test_a_site_that_asks_for_a_long_pause_is_left_alone(crawl, small):
    small.serve("/a", status=429, retry_after="Fri, 31 Dec 2999 23:59:59 GMT")
    run = crawl(small)
    assert (run.code, "asked for a pause" in run.words, small.paths.count("/a")) == (2, True, 1)


def test_pauses_double_while_a_site_fails():
    pace, pauses = Pace(), []
    for _ in range(4):
        pace.note(Served("", 502, [], b"", [], False, Reach.ANY))
        pauses.append(pace.seconds_to_wait)
    assert all(later > 1.5 * earlier for earlier, later in pairwise(pauses))
    assert pace.at_once == 1


ACTIONS = """/logout /users/sign_out /account/LogOff.aspx /wp-login.php?action=logout
/?add-to-cart=7 /cart/add?id=1 /checkout/cart/add/product/3/ /posts/3/delete
/index.php?act=remove&id=2 /newsletter/unsubscribe?u=1 /vote?_wpnonce=ab /%6Cogout""".split()
PAGES = """/blog/how-to-logout-of-slack /cart /cartoons/add-ons /deleted-scenes /docs/removed
/products/address-book /?action=view /signs/outdoor""".split()


def test_links_that_act_are_told_from_pages():
    assert [url for url in ACTIONS + PAGES if acts(url)] == ACTIONS


def test_links_that_act_are_judged_and_never_followed(cli, crawl, new_site):
    site = new_site(star())
    marked = (
        "<a href=/1 data-method=post>Go</a><a href=/2>Log out</a><a href=/3 rel=nofollow>Go</a>"
    )
    site.page("/", f"<p>{marked}<img src=/logout>", *ACTIONS, "/moved")
    site.redirect("/moved", "/signout")
    run = crawl(site, "--fetch-blocked", "--robots", cli.write("a.txt", star("Disallow: /cart")))
    assert sorted(site.paths) == ["/", "/moved", "/robots.txt", "/sitemap.xml"]
    assert [row["url"] for row in run.json["resources"]] == [f"{site.url}/cart/add?id=1"]


def test_rules_for_our_own_name_are_obeyed(crawl, small):
    small.serve("/robots.txt", "User-agent: maycrawl\nDisallow: /a\nDisallow: /*.css\n")
    small.page("/b", "<p><link rel=stylesheet href=/b.css>")
    crawl(small)
    assert {"/a", "/b.css"}.isdisjoint(small.paths)
