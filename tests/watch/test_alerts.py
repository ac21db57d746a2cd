"""Every alert arrives, says what is still wrong, and waits for no other."""

import json
import os
import subprocess
import threading
import time
from datetime import timedelta
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support import MAYCRAWL, free_port, star

from maycrawl.app.watch import courier, events, fetching, targets
from maycrawl.app.watch.digest import Digest
from maycrawl.app.watch.records import Event

RULES = star("Disallow: /cart/")
CLOSED = star("Disallow: /")


def watch(cli, *args):
    run = cli("watch", *args, "--once", "--db", "h.db", "--format", "json")
    return [event for event in run.json["events"] if event["alert"]]


def kinds(cli, *args):
    return [event["kind"] for event in watch(cli, *args)]


def test_a_restored_file_with_an_old_date_is_seen(cli):
    handler = partial(SimpleHTTPRequestHandler, directory=cli.folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        cli.write("robots.txt", RULES)
        watch(cli, url)
        os.utime(cli.write("robots.txt", CLOSED), (time.time() - 86_400,) * 2)
        assert kinds(cli, url) == ["access-changed"]
        server.shutdown()


def test_an_etag_is_trusted_only_for_a_while(cli, site, monkeypatch):
    body = RULES
    site.routes["/robots.txt"] = lambda handler: (
        (304, {}, "") if handler.headers["If-None-Match"] else (200, {"ETag": '"v1"'}, body)
    )
    args = (site.url, "--header", "X-Preview: 1")
    watch(cli, *args)
    body = CLOSED
    assert kinds(cli, *args) == []
    monkeypatch.setattr(fetching, "_ETAG_TRUSTED_FOR", timedelta())
    assert kinds(cli, *args) == ["access-changed"]


def test_a_run_by_hand_takes_no_alert_from_a_webhook(cli, new_site, webhook):
    site, other = new_site(RULES), new_site()
    other.serve("/hook")
    second = ("--notify", f"json://127.0.0.1:{other.port}/hook")
    watch(cli, site.url, "--notify", webhook.notify)
    site.serve("/robots.txt", CLOSED)
    assert kinds(cli, site.url) == ["access-changed"]
    for notify in (second, ("--notify", webhook.notify)) * 2:
        watch(cli, site.url, *notify)
    assert (len(webhook.requests), len(other.requests)) == (1, 1)


@pytest.mark.parametrize(
    ("url", "limit", "counts_title"),
    [
        (f"discord://{'1' * 18}/{'a' * 64}", 2000, True),
        ("pover://user@token", 1024, False),
        (f"twilio://AC{'a' * 32}:{'b' * 32}@15551234567/15551234568", 160, True),
    ],
)
def test_a_message_fits_its_service_with_the_worst_first(url, limit, counts_title):
    """Only the text is made here; nothing is sent."""
    details = [f"Newly blocked: /{number}/{'ü' * 200}" for number in range(8)]
    worst = Event("access-changed", True, "All crawlers lose access to /products/.", details)
    other = Event("expectations-failed", True, "8 expectations began to fail.", details)
    digest = Digest("https://www.example.com/robots.txt", [worst, other], [])
    title, body = targets.Target(url, 1).message(digest)
    assert len(body) + (len(title) + 2 if counts_title else 0) <= limit
    assert "lose access to /products/" in body
    assert limit < 1000 or "began to fail" in body


def test_a_backlog_leads_with_what_is_still_wrong(cli, new_site, webhook):
    site, args = new_site(RULES), ("--notify", webhook.notify)
    watch(cli, site.url, *args)
    webhook.serve("/t0ps3cret", status=500)
    blocked = RULES + "Disallow: /products/\n"
    story = [
        (blocked + "Disallow: /undone/", 200),
        *[(blocked, 200), ("", 503)] * 5,
        (blocked, 200),
    ]
    for body, status in story:
        site.serve("/robots.txt", body, status)
        watch(cli, site.url, *args)
    webhook.serve("/t0ps3cret")
    watch(cli, site.url, *args)
    sent = json.loads(webhook.requests[-1].body)
    assert sent["type"] == "warning" and "/products/" in sent["message"].splitlines()[1]
    assert "5 server-error events" in sent["message"] and "/undone/" not in sent["message"]


def test_a_backlog_that_is_all_over_is_good_news(cli, new_site, webhook):
    site = new_site(RULES)
    for body in (RULES, CLOSED, RULES):
        site.serve("/robots.txt", body)
        watch(cli, site.url)
    watch(cli, site.url, "--notify", webhook.notify)
    [sent] = [json.loads(request.body) for request in webhook.requests]
    assert (sent["type"], "Over now: 2 access-changed" in sent["message"]) == ("success", True)


def test_refused_messages_starve_no_other_site(cli, new_site, webhook):
    *refused, last = (new_site(CLOSED).url for _ in range(8))
    webhook.routes["/t0ps3cret"] = lambda h: (200 if f"{last}/".encode() in h.body else 400, {}, "")
    run = cli("watch", *refused, last, "--once", "--notify", webhook.notify)
    assert ("7 alerts to notification URL 1 (HTTP 400)" in run.err, len(webhook.requests)) == (
        True,
        8,
    )


def test_when_time_runs_out_the_untried_go_first_next_time(cli, new_site, webhook, monkeypatch):
    monkeypatch.setattr(courier, "_TIME_OUTS_A_POLL", 1e-9)
    webhook.serve("/t0ps3cret", status=500)
    urls = [new_site(CLOSED).url for _ in range(3)]
    for _ in urls:
        watch(cli, *urls, "--notify", webhook.notify)
    assert sorted(m.splitlines()[0] for m in webhook.messages()) == sorted(
        f"{u}/robots.txt" for u in urls
    )


def test_a_webhook_that_trickles_holds_up_nothing(cli, new_site, webhook):
    def trickle(handler):
        handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
        while not ended.wait(0.2):
            handler.wfile.write(b" ")

    slow, ended = new_site(), threading.Event()
    slow.routes["/hook"] = trickle
    notify = ["--notify", f"json://127.0.0.1:{slow.port}/hook", "--notify", webhook.notify]
    command = [MAYCRAWL, "watch", new_site(CLOSED).url, "--once", "--timeout", "3", *notify]
    try:
        run = subprocess.run(command, capture_output=True, text=True, timeout=60)
    finally:
        ended.set()
    assert "Could not deliver 1 alert to notification URL 1" in run.stderr
    assert (run.returncode, len(webhook.requests)) == (1, 1)


def test_a_slow_site_holds_up_no_other_sites_alert(cli, new_site, webhook):
    slow, alerted = new_site(), threading.Event()
    webhook.routes["/t0ps3cret"] = lambda handler: alerted.set() or (200, {}, "")
    slow.routes["/robots.txt"] = lambda handler: (200, {}, RULES if alerted.wait(15) else CLOSED)
    assert len(watch(cli, slow.url, new_site(CLOSED).url, "--notify", webhook.notify)) == 1


def test_a_site_that_exhausts_memory_is_told_of_and_stops_no_other(cli, new_site, monkeypatch):
    def diff(old, new):
        if b"heavy" in new.body:
            raise MemoryError
        return real_diff(old, new)

    real_diff, heavy, light = events.diff, new_site(RULES), new_site(RULES)
    watch(cli, heavy.url, light.url)
    monkeypatch.setattr(events, "diff", diff)
    heavy.serve("/robots.txt", CLOSED + "Disallow: /heavy")
    light.serve("/robots.txt", CLOSED)
    assert kinds(cli, heavy.url, light.url) == ["undecided", "site-blocked", "access-changed"]


def test_no_connection_is_a_server_error_to_crawlers(cli):
    [event] = watch(cli, f"http://127.0.0.1:{free_port()}")
    assert "stop crawling" in event["message"] and "our side" in event["message"]


def test_when_every_site_fails_at_once_one_message_says_so(cli, new_site, webhook):
    sites = [new_site(RULES) for _ in range(3)]
    args = (*(site.url for site in sites), "--notify", webhook.notify)
    watch(cli, *args)
    for site in sites:
        site.routes["/robots.txt"] = lambda handler: None
    assert ["any of the 3 watched sites" in e["message"] for e in watch(cli, *args)] == [True] * 3
    assert (watch(cli, *args), len(webhook.requests)) == ([], 1)
    for site in sites[1:]:
        site.serve("/robots.txt", RULES)
    assert kinds(cli, *args) == ["unreachable", "recovered", "recovered"]
    _, own_fault, back = webhook.messages()
    assert "stop crawling" in own_fault and "2 sites can be reached again" in back


def expecting(cli, site, claim, name="maycrawl.toml"):
    return cli.write(name, f'site = "{site.url}"\n[[expect]]\ncrawlers = ["Googlebot"]\n{claim}\n')


@pytest.mark.parametrize("claim", ["allow-sitemaps = true", 'allow-urls = ["urls.txt"]'])
def test_lists_are_checked_whenever_the_file_changes(cli, new_site, claim):
    declared = "Sitemap: /map.txt\n"
    site = new_site(RULES + declared)
    site.serve("/map.txt", cli.read(cli.write("urls.txt", f"{site.url}/blog/a\n")))
    expecting(cli, site, claim)
    assert kinds(cli) == kinds(cli) == []
    assert site.paths.count("/map.txt") <= 1
    site.serve("/robots.txt", RULES + "Disallow: /blog/\n" + declared)
    assert (kinds(cli), kinds(cli)) == (["access-changed", "expectations-failed"], [])


def test_a_list_that_cannot_be_read_is_told_once_and_tried_again(cli, new_site):
    site = new_site(RULES + "Sitemap: /map.txt\n")
    expecting(cli, site, "allow-sitemaps = true")
    assert (kinds(cli), kinds(cli)) == (["undecided"], [])
    site.serve("/map.txt", f"{site.url}/cart/a\n")
    assert kinds(cli) == ["expectations-failed"]


def test_an_undecided_expectation_hides_no_blocked_site(cli, new_site):
    hard = ["Disallow: /x" + "*a" * 30, "Disallow: /x" + "*b" * 40 + "*", "Allow: /x" + "*b" * 40]
    site = new_site(star("Disallow: /$") + "User-agent: Googlebot\n" + "\n".join(hard))
    expecting(cli, site, f'block-all = ["/x{"*a" * 30}"]')
    assert kinds(cli) == ["site-blocked", "undecided"]


def test_two_configurations_repeat_none_of_each_others_alerts(cli, new_site, webhook):
    site, other = new_site(RULES), new_site()
    other.serve("/hook")
    first = (
        "--config",
        expecting(cli, site, 'block = ["/a"]', "a.toml"),
        "--notify",
        webhook.notify,
    )
    second = ("--config", expecting(cli, site, 'block = ["/b"]', "b.toml"))
    second += ("--notify", f"json://127.0.0.1:{other.port}/hook")
    told = [kinds(cli, *args) for args in (first, second) * 3]
    assert told == [["expectations-failed"]] * 2 + [[]] * 4
    assert (len(webhook.requests), len(other.requests)) == (1, 1)
    assert b"block /b" in other.requests[0].body and b"block /a" not in other.requests[0].body


def test_a_fault_while_fetching_one_site_is_an_error_and_stops_no_other(cli, new_site, monkeypatch):
    def fetch(url, *args):
        if url.startswith(f"{broken.url}/"):
            raise MemoryError
        return fetching.fetch_snapshot(url, *args)

    broken = new_site(RULES)
    monkeypatch.setattr("maycrawl.app.watch.poll.fetch_snapshot", fetch)
    run = cli("watch", broken.url, new_site(CLOSED).url, "--once")
    assert (run.code, "site-blocked" in run.out, "was not checked" in run.err) == (2, True, True)


@pytest.mark.parametrize(
    ("told", "untold", "claim", "news"),
    [
        ([RULES, CLOSED], [RULES, CLOSED], None, "lose access to the whole site"),
        ([CLOSED], [f"<html><pre>\n{CLOSED}"], None, "still blocked"),
        ([CLOSED, RULES, 503], [RULES], 'block-all = ["/"]', "Still failing: 1 expectation"),
    ],
)
def test_no_message_is_good_news_while_something_is_wrong(
    cli, site, webhook, told, untold, claim, news
):
    if claim:
        expecting(cli, site, claim)
    for number, body in enumerate([*told, *untold]):
        site.serve("/robots.txt", *(("", body) if body == 503 else (body,)))
        watch(cli, site.url, *(["--notify", webhook.notify] if number < len(told) else []))
    watch(cli, site.url, "--notify", webhook.notify)
    sent = json.loads(webhook.requests[-1].body)
    assert (sent["type"], news in sent["message"]) == ("warning", True)


def test_a_slow_webhook_has_the_whole_time_out(cli, new_site, webhook):
    webhook.routes["/t0ps3cret"] = lambda handler: time.sleep(4.3) or (200, {}, "")
    assert cli("watch", new_site(CLOSED).url, "--once", "--notify", webhook.notify).err == ""


def test_a_message_that_is_too_long_is_sent_again_in_brief(cli, new_site, webhook):
    webhook.routes["/t0ps3cret"] = lambda handler: (413 if len(handler.body) > 600 else 200, {}, "")
    site = new_site(RULES)
    watch(cli, site.url)
    site.serve("/robots.txt", star(*(f"Disallow: /{letter * 100}" for letter in "abcde")))
    assert cli("watch", site.url, "--once", "--db", "h.db", "--notify", webhook.notify).err == ""
    assert len(webhook.requests) == 2 and "lose access" in webhook.messages()[1]


def test_a_refused_password_is_no_silent_baseline(cli, site):
    site.serve("/robots.txt", status=401)
    assert (kinds(cli, site.url), kinds(cli, site.url)) == (["undecided"], [])


def test_a_failing_list_that_gets_much_worse_is_told_again(cli, new_site):
    site = new_site()
    expecting(cli, site, "allow-sitemaps = true")
    for blocked, expected in ((2, 1), (3, 0), (500, 1)):
        site.serve("/robots.txt", f"{RULES}Disallow: /cart/{blocked}\nSitemap: /map.txt")
        site.serve("/map.txt", "".join(f"{site.url}/cart/x{n}\n" for n in range(blocked)))
        assert len(kinds(cli)) == expected


def test_a_second_site_that_fails_later_is_no_general_outage(cli, new_site):
    site, dead = new_site(RULES), f"http://127.0.0.1:{free_port()}"
    watch(cli, site.url, dead)
    site.routes["/robots.txt"] = lambda handler: None
    assert "stop crawling" in watch(cli, site.url, dead)[0]["message"]


@pytest.mark.parametrize("last", ["yes", "no"])
def test_a_backlog_tells_of_a_preference_only_if_it_is_still_changed(cli, new_site, webhook, last):
    signal = "Content-Signal: ai-train={}\n".format
    site = new_site(RULES + signal("no"))
    webhook.serve("/t0ps3cret", status=500)
    for body in (RULES + signal("no"), RULES + signal("yes"), CLOSED, RULES + signal(last)):
        site.serve("/robots.txt", body)
        cli("watch", site.url, "--once", "--db", "h.db", "--notify", webhook.notify)
    webhook.serve("/t0ps3cret")
    cli("watch", site.url, "--once", "--db", "h.db", "--notify", webhook.notify)
    assert ("ai-train goes from no to yes" in webhook.messages()[-1]) == (last == "yes")


def test_a_change_of_access_does_not_hide_a_lost_sitemap(cli, new_site):
    site = new_site(RULES + "Sitemap: https://a.example/s.xml\n")
    watch(cli, site.url)
    site.serve("/robots.txt", "".join(f"User-agent: b{n}\nDisallow: /{n}\n" for n in range(30)))
    [event] = watch(cli, site.url)
    assert any("s.xml is gone" in detail for detail in event["details"])


@pytest.mark.parametrize(
    ("told", "untold", "over"),
    [
        ([RULES, CLOSED], [404, CLOSED, 404], ["is blocked", "answers again"]),
        ([RULES, 404], [CLOSED, 404], ["lose access", "answers again"]),
        ([RULES, 503], [RULES, 503], ["answers again"]),
    ],
)
def test_a_backlog_gives_no_past_state_as_the_present(cli, site, webhook, told, untold, over):
    for number, body in enumerate([*told, *untold]):
        site.serve("/robots.txt", *(("", body) if isinstance(body, int) else (body,)))
        watch(cli, site.url, *(["--notify", webhook.notify] if number < len(told) else []))
    watch(cli, site.url, "--notify", webhook.notify)
    message = webhook.messages()[-1]
    assert f"HTTP {untold[-1]}" in message and not [words for words in over if words in message]


def test_a_mended_list_is_not_said_to_be_still_failing(cli, site, webhook):
    expecting(cli, site, f'allow-urls = ["{cli.write("urls.txt", "/b/1")}"]')
    for body in (star(), star("Disallow: /b"), star()):
        site.serve("/robots.txt", body)
        watch(cli, site.url, "--notify", webhook.notify)
    assert "gain access" in webhook.messages()[-1] and "Still" not in webhook.messages()[-1]


def test_the_end_of_a_general_outage_names_what_still_fails(cli, new_site, webhook):
    sites = [new_site(star("Disallow: /b")), new_site(star())]
    urls = json.dumps([site.url for site in sites])
    cli.write("maycrawl.toml", f'sites = {urls}\n[[expect]]\ncrawlers = ["*"]\nallow = ["/b"]\n')
    served = [site.routes["/robots.txt"] for site in sites]
    for routes in (served, [lambda handler: None] * 2, served):
        webhook.requests.clear()
        for site, route in zip(sites, routes, strict=True):
            site.routes["/robots.txt"] = route
        watch(cli, "--notify", webhook.notify)
    assert any("Still failing" in message for message in webhook.messages())
