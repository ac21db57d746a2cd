"""Is a crawler who it claims? The lists are on loopback, and the resolver is a fake."""

import json
import os
import socket

import pytest
from shop_logs import BROWSER, line
from support import PUBLIC_STAND_IN, pretend_fetcher, project_of, star

from maycrawl.app.logs import LogsOptions, logs
from maycrawl.catalogue.addresses import IDENTITIES
from maycrawl.catalogue.entries import catalogue_of
from maycrawl.gather.sources import UrlSources

LIST = json.dumps(
    {
        "creationTime": "2026-12-30T15:46:01.000000",
        "prefixes": [{"ipv4Prefix": "66.249.66.0/27"}, {"ipv6Prefix": "2001:4860:4801::/48"}],
    }
)
REAL, STRANGER, CLOUDFLARE = "66.249.66.1", "203.0.113.9", "162.158.1.1"


def forwarded(address, chain, **more):
    return line("/", address=address, **more).strip() + f' "{chain}"\n'


def offline(cli, lines, *options, ranges=LIST):
    log, saved = cli.write("a.log", "".join(lines)), cli.write("g.json", ranges)
    return cli("logs", log, "--ranges", f"Googlebot={saved}", *options, "--format", "json")


def numbers(run):
    return {one["agent"]: (one["verified"], one["unverified"]) for one in run.json["crawlers"]}


def test_every_crawler_with_an_identity_is_in_the_catalogue():
    assert [token for token in IDENTITIES if catalogue_of().entry(token).token != token] == []


def test_storebot_goes_by_the_list_of_special_crawlers(cli):
    log = cli.write("a.log", line("/", "Storebot-Google/1.0", address="66.249.90.1"))
    common, special = cli.write("c.json", LIST), cli.write("s.txt", "66.249.90.0/27")
    options = ["logs", log, "--format", "json", "--ranges", f"Googlebot={common}"]
    assert numbers(cli(*options)) == {"Storebot-Google": (None, None)}
    run = cli(*options, "--ranges", f"AdsBot-Google={special}")
    assert numbers(run) == {"Storebot-Google": (1, 0)}


@pytest.mark.parametrize(
    "ranges",
    [
        LIST,
        LIST.encode("utf-16"),
        f"<html><p>Updated 15:46:01<pre>{LIST.replace(chr(34), '&quot;')}</pre>",
        "# not 203.0.113.9\r\nRange;Note\r\n66.249.66.0/27;crawl\r\n\r\n2001:4860:4801::/48\r\n",
    ],
)
def test_a_saved_list_verifies_with_no_look_up(cli, monkeypatch, ranges):
    for name in ("getaddrinfo", "getnameinfo"):
        monkeypatch.delattr(socket, name)
    real = [REAL, "::ffff:66.249.66.31", "2001:4860:4801:10::1"]
    lines = [line("/", address=a) for a in (*real, "66.249.66.32", STRANGER)]
    lines += [line("/", "Googlebot-Image/1.0", address=REAL), line("/", "Bingbot")]
    run = offline(cli, lines, ranges=ranges)
    assert numbers(run) == {"Googlebot": (3, 2), "Googlebot-Image": (1, 0), "Bingbot": (None, None)}
    assert "today" in run.findings["crawler-unverified"]["message"]


@pytest.mark.parametrize(
    ("ranges", "cause"),
    [("{}", "g.json holds no address"), ("1.2.3.4\n66.249.300.0/24", "g.json, line 2")],
)
def test_a_list_that_is_none(cli, ranges, cause):
    run = offline(cli, [line("/")], ranges=ranges)
    assert run.code == 2 and cause in run.err


@pytest.mark.parametrize(("address", "named"), [(CLOUDFLARE, "Cloudflare"), ("10.0.0.5", "proxy")])
def test_a_cdn_is_no_crowd_of_impostors(cli, address, named):
    run = offline(cli, [line("/", address=address)] * 3)
    assert (numbers(run), run.json["findings"]) == ({"Googlebot": (None, None)}, [])
    assert named in run.json["warnings"][0]


def test_an_unknown_cdn_shows_by_the_addresses_that_people_share(cli):
    lines = [
        line("/", a, address=f"198.51.100.{n}") for n in range(30) for a in ("Googlebot", BROWSER)
    ]
    run = offline(cli, lines)
    assert numbers(run) == {"Googlebot": (None, None)} and "a CDN or proxy" in run.err
    lines = [text.strip() + f' "{REAL}"\n' for text in lines]
    assert numbers(offline(cli, lines)) == {"Googlebot": (30, 0)}


def test_a_forwarded_address_counts_only_from_a_proxy(cli):
    honest = [forwarded(CLOUDFLARE, REAL), forwarded("10.0.0.5", f"{REAL}, {CLOUDFLARE}")]
    forged = [forwarded(STRANGER, REAL), forwarded(CLOUDFLARE, f"{REAL}, {STRANGER}")]
    fakes = [forwarded(CLOUDFLARE, STRANGER), forwarded(STRANGER, f"{STRANGER}, {CLOUDFLARE}")]
    run = offline(cli, honest + forged * 2 + fakes)
    assert numbers(run) == {"Googlebot": (2, 2)}
    assert "For 4 hits the last address that can be trusted is that of what may be" in run.words


def google_balancer(visitor, n, **more):
    return forwarded(f"35.191.3.{n}", f"{visitor},34.120.10.10", **more)


def cloudfront_and_alb(visitor, n, **more):
    return forwarded("10.0.0.5", f"{visitor}, 130.176.{n}.7", **more)


def cloudfront_and_google(visitor, n, **more):
    return forwarded("35.191.3.1", f"{visitor},+130.176.{n}.7,+34.120.10.10", **more)


def two_unknown_proxies(visitor, n, **more):
    return forwarded("198.51.100.4", f"{visitor},%20130.176.{n}.7", **more)


def no_forwarded_field(visitor, n, **more):
    return line("/", address=f"130.176.{n}.7", **more)


CHAINS = [google_balancer, cloudfront_and_alb, cloudfront_and_google, two_unknown_proxies]


def outage(through):
    """The real Googlebot gets only 503."""
    lines = [through(REAL, n, status=503) for n in range(100, 130)]
    return [lines[0].replace("GET / ", "GET /robots.txt "), *lines[1:]]


def named(run):
    return [one["address"] for one in run.json["crawlers"][0]["unverified_addresses"]]


@pytest.mark.parametrize("through", CHAINS)
def test_behind_two_proxies_the_real_crawler_and_an_impostor_are_told_apart(cli, through):
    people = [through(f"81.2.69.{n}", n, agent=BROWSER) for n in range(12)]
    run = offline(cli, [*people, *outage(through), through(STRANGER, 200)])
    assert (numbers(run), named(run), run.code) == ({"Googlebot": (30, 1)}, [STRANGER], 1)


@pytest.mark.parametrize("direct", [[], [line("/robots.txt", address=REAL)]])
@pytest.mark.parametrize("through", CHAINS)
def test_with_no_people_to_learn_from_no_proxy_is_named_and_the_error_stays(cli, through, direct):
    run = offline(cli, outage(through) + direct)
    assert (named(run), run.code, "crawler-failing" in run.findings) == ([], 1, True)


def test_googles_balancer_needs_no_people(cli):
    assert numbers(offline(cli, [google_balancer(REAL, 1)])) == {"Googlebot": (1, 0)}


def test_a_few_people_with_proxies_of_their_own_make_no_forger_trusted(cli):
    proxied = [forwarded(f"203.0.113.{n}", "192.168.1.2", agent=BROWSER) for n in range(20, 32)]
    direct = [forwarded(f"81.2.69.{n}", "-", agent=BROWSER) for n in range(12)]
    for people in (proxied + direct, proxied[:3]):
        run = offline(cli, [*people, forwarded(STRANGER, REAL)])
        assert numbers(run) == {"Googlebot": (None, None)}


def test_a_log_with_no_verified_hit_names_nobody_and_keeps_its_error(cli):
    run = offline(cli, outage(no_forwarded_field))
    assert (numbers(run), run.code) == ({"Googlebot": (None, None)}, 1)
    assert "30 hits could not be verified" in run.words


def test_an_address_that_is_private_or_that_people_use_is_never_named(cli):
    lines = [line("/", address=a) for a in (REAL, "10.0.0.5", "198.51.100.4", STRANGER)]
    assert named(offline(cli, [*lines, line("/", BROWSER, address="198.51.100.4")])) == [STRANGER]


def test_a_list_that_is_out_of_date_hides_nothing(cli):
    lines = [line("/a", status=503, address=STRANGER)] * 20 + [line("/cart/", address=STRANGER)]
    lines += [line("/robots.txt", status=503, address=STRANGER)]
    lines += [line("/", "Googlebot-Image/1.0", address=REAL)]
    run = offline(cli, lines, "--robots", cli.write("r.txt", star("Disallow: /cart/")))
    assert {name: finding["severity"] for name, finding in run.findings.items()} == {
        "robots-txt-failed": "error",
        "crawler-failing": "warning",
        "rules-ignored": "warning",
        "crawler-unverified": "info",
    }


def test_what_only_strangers_did_is_not_held_against_the_crawler(cli):
    lines = [line("/cart/", address=STRANGER), line("/robots.txt", status=503, address=STRANGER)]
    robots = ["--robots", cli.write("r.txt", star("Disallow: /cart/"))]
    run = offline(cli, [*lines, line("/", address=REAL)], *robots)
    assert run.code == 1 and "no verified request that got the file" in run.out
    run = offline(cli, [*lines, line("/robots.txt", address=REAL)], *robots)
    assert (run.code, {finding["severity"] for finding in run.json["findings"]}) == (0, {"info"})
    run = offline(cli, [text.replace(STRANGER, REAL) for text in lines] + lines, *robots)
    assert (run.code, run.findings["rules-ignored"]["severity"]) == (1, "warning")


class World:
    """Google's list, and the names that addresses have."""

    def __init__(self, cli, site):
        self.cli, self.site, self.asked = cli, site, []
        self.names, self.addresses = {}, {}

    def reverse(self, address):
        self.asked.append(address)
        name = self.names.get(address, socket.gaierror(socket.EAI_NONAME, "unknown"))
        if isinstance(name, OSError):
            raise name
        return name

    def run(self, lines, verify=True):
        sources = UrlSources(logs=[self.cli.write("a.log", "".join(lines))])
        with pretend_fetcher(self.addresses, reverse_resolver=self.reverse) as fetcher:
            return logs(project_of(fetcher), sources, LogsOptions(verify=verify))


@pytest.fixture
def world(cli, new_site, monkeypatch):
    site = new_site(host=PUBLIC_STAND_IN)
    site.serve("/list.json", LIST)
    own = IDENTITIES["Googlebot"]._replace(list_url=f"{site.url}/list.json")
    monkeypatch.setitem(IDENTITIES, "Googlebot", own)
    return World(cli, site)


def test_a_name_counts_only_under_the_domain_and_if_it_leads_back(world):
    world.names = {
        "192.0.2.1": "crawl-1.GoogleBot.com.",
        "192.0.2.2": "crawl-2.googlebot.com",
        "192.0.2.3": "notgooglebot.com",
        "192.0.2.4": "googlebot.com.evil.example",
    }
    world.addresses = {name.lower().rstrip("."): at for at, name in world.names.items()}
    world.addresses["crawl-2.googlebot.com"] = "192.0.2.99"
    lines = [line("/", address=address) for address in (REAL, STRANGER, *world.names)]
    others = [
        line("/", BROWSER, address="192.0.2.50"),
        line("/", "MJ12bot/1", address="192.0.2.51"),
    ]
    outcome = world.run(lines + others)
    assert (
        outcome.result.verified["Googlebot"][:2] == (2, 4) and not outcome.warnings + outcome.errors
    )
    assert sorted(world.asked) == sorted([STRANGER, *world.names])


def test_nothing_is_looked_up_unless_asked(world):
    assert world.run([line("/")], verify=False).result.verified is None
    assert (world.asked, world.site.requests) == ([], [])


def test_a_list_is_kept_for_a_day_and_an_older_one_serves_in_an_outage(world, tmp_path):
    lines = [line("/", address=REAL)]
    assert all(world.run(lines).result.verified["Googlebot"].verified for _ in range(2))
    assert len(world.site.requests) == 1
    for file in (tmp_path / "cache").rglob("address-lists/*"):
        os.utime(file, (0, 0))
    world.site.serve("/list.json", "<p>Down for maintenance")
    outcome = world.run(lines)
    assert outcome.result.verified["Googlebot"].verified == 1
    assert "An older copy was used" in outcome.warnings[0]


def test_with_no_list_and_no_dns_nobody_is_called_unverified(world):
    world.site.serve("/list.json", "", 503)
    world.names = {REAL: socket.gaierror(socket.EAI_AGAIN, "try again")}
    outcome = world.run([line("/", address=REAL)])
    assert (outcome.result.verified, outcome.exit_status) == ({}, 2)


def test_a_list_is_never_fetched_from_a_private_address(world, site, monkeypatch):
    monkeypatch.setitem(
        IDENTITIES, "Googlebot", IDENTITIES["Googlebot"]._replace(list_url=site.url)
    )
    assert "private address" in world.run([line("/")]).warnings[0] and not site.requests


def test_a_forwarded_list_in_the_place_of_the_address_is_read_from_its_end(cli):
    chains = [REAL, f"{REAL}, {CLOUDFLARE}", f"{REAL}, {STRANGER}", f"{REAL},{STRANGER}"]
    run = offline(cli, [line("/", address=chain) for chain in chains])
    assert numbers(run)["Googlebot"][0] == 2
