"""How a live file is served."""

import re
from collections.abc import Iterator

from maycrawl.analysis.diff import diff
from maycrawl.auditing.findings import Spot, check
from maycrawl.auditing.subject import Probe, Subject, quoted
from maycrawl.crawlers.naming import name_crawlers
from maycrawl.protocol.formats import is_html
from maycrawl.protocol.urls import request_path

_DAY = 86_400


@check(
    "server-error",
    "error",
    why="While robots.txt answers 5xx, crawlers must treat the whole site as blocked. Google "
    "stops crawling for 12 hours, then uses its last good copy for up to 30 days.",
    remedy="Make /robots.txt answer 200, or 404 if you want no rules.",
)
def server_error(subject: Subject) -> Iterator[Spot]:
    if (status := subject.robots.status) >= 500:
        yield Spot([], f"The file answers HTTP {status}, so crawlers stop crawling.", "/", ["*"])


@check(
    "rate-limited",
    "error",
    why="Google counts 429 on robots.txt as a server error and stops crawling. Other crawlers "
    "take it to mean that there are no rules.",
    remedy="Exempt /robots.txt from rate limits.",
)
def rate_limited(subject: Subject) -> Iterator[Spot]:
    if subject.robots.status == 429:
        message = "The file answers HTTP 429: Google stops crawling, and others ignore your rules."
        yield Spot([], message, "/", ["Googlebot"])


@check(
    "access-denied",
    "warning",
    why="401 and 403 mean that there are no rules, not that the site is closed. A firewall may "
    "also be serving crawlers something else than it served us.",
    remedy="Let anyone fetch /robots.txt. For a staging site, pass its password with --header.",
)
def access_denied(subject: Subject) -> Iterator[Spot]:
    if (status := subject.robots.status) in (401, 403):
        message = (
            f"The file answers HTTP {status}. A crawler that gets the same may fetch anything."
        )
        yield Spot([], message)


@check(
    "no-file",
    "info",
    why="Without a robots.txt, every crawler may fetch every URL. That is valid.",
    remedy="If you want rules, `maycrawl generate` writes a file.",
)
def no_file(subject: Subject) -> Iterator[Spot]:
    if 400 <= (status := subject.robots.status) < 500 and status not in (401, 403, 429):
        yield Spot([], f"There is no robots.txt (HTTP {status}), so everything is allowed.")


@check(
    "redirected",
    "info",
    why="Crawlers follow five redirects and apply what they find to the first host. It is a "
    "warning when they lead nowhere, which counts as no file, or to something else than a "
    "robots.txt.",
    remedy="Serve the file directly, or with one redirect to the main host's /robots.txt.",
)
def redirected(subject: Subject) -> Iterator[Spot]:
    if 300 <= subject.robots.status < 400:
        message = "The redirects loop, break or exceed five, so crawlers assume there are no rules."
        yield Spot([], message, severity="warning")
    elif subject.live and subject.live.redirects:
        target = subject.live.redirects[-1]
        message = f"The file redirects to {target}, whose rules then apply to this host."
        yield Spot([], message, severity="info" if "robots" in request_path(target) else "warning")


@check(
    "content-type",
    "warning",
    why="The standard asks for text/plain. Google reads any type; other crawlers need not.",
    remedy="Serve the file as text/plain; charset=utf-8.",
)
def content_type(subject: Subject) -> Iterator[Spot]:
    body = subject.robots.body
    if subject.live and body and not is_html(body):
        served = subject.live.content_type.partition(";")[0].strip().lower()
        if served != "text/plain":
            kind = f"as {quoted(served)}" if served else "without a content type"
            yield Spot([], f"The file is served {kind}, not as text/plain.")


@check(
    "long-cache",
    "warning",
    why="Crawlers keep robots.txt for about a day, but may follow a longer max-age, and so may "
    "your CDN. A fix would then take that long to arrive.",
    remedy="Set Cache-Control max-age to 86400 or less for /robots.txt.",
)
def long_cache(subject: Subject) -> Iterator[Spot]:
    if subject.live and subject.robots.exists and (age := subject.live.max_age or 0) > _DAY:
        span = f"{age / _DAY:,.0f} days" if age >= 2 * _DAY else "over a day"
        yield Spot([], f"Cache-Control max-age={age} lets the file be cached for {span}.")


@check(
    "not-at-root",
    "error",
    why="Crawlers ask only for /robots.txt at the root of each origin. A file anywhere else "
    "does nothing.",
    remedy="Move its rules into /robots.txt, with the folder in front of each path.",
)
def not_at_root(subject: Subject) -> Iterator[Spot]:
    if subject.live and subject.live.is_below_root:
        yield Spot([], f"No crawler reads {subject.live.url}; only /robots.txt counts.")


@check(
    "cdn-managed",
    "info",
    why="The CDN puts its own groups in front of your file. They merge with yours, so the live "
    "rules are not those in your repository.",
    remedy="Compare the two with `maycrawl diff`, and change the block in the CDN's settings.",
)
def cdn_managed(subject: Subject) -> Iterator[Spot]:
    for line in subject.robots.lines if subject.live else ():
        if re.match(r"\s*BEGIN Cloudflare (?:Managed|Bot Preference)", line.comment, re.IGNORECASE):
            yield Spot([line.number], "Cloudflare adds a managed block to this file.")


def _difference(subject: Subject, probe: Probe, agents: list[str] | None) -> Spot | None:
    if probe.robots is None:
        return Spot([], f"{probe.label} could not be compared. {probe.error}", severity="info")
    changes = diff(subject.robots, probe.robots, agents, budget=subject.budget).changes
    status = probe.robots.status
    how = "gives other rules" if probe.robots.exists else f"answers HTTP {status}"
    if changes:
        verdict = "blocked" if changes[0].direction == "blocked" else "allowed"
        effect = f"there, {changes[0].example} is {verdict} for {name_crawlers(changes[0].agents)}"
        return Spot([], f"{probe.label} {how}: {effect}.", changes[0].example, changes[0].agents)
    if agents and status != subject.robots.status:
        return Spot([], f"{probe.label} answers HTTP {status}.", None, agents)
    return None


@check(
    "variants-differ",
    "warning",
    why="The www and bare hosts, on http and https, each have their own robots.txt. If one is "
    "blocked or failing, crawlers cannot follow its redirects to your pages. Needs --variants.",
    remedy="Redirect each variant's /robots.txt to the main one.",
)
def variants_differ(subject: Subject) -> Iterator[Spot]:
    for probe in subject.live.variants if subject.live else ():
        if spot := _difference(subject, probe, None):
            yield spot


@check(
    "differs-for-crawlers",
    "warning",
    why="The server answered a crawler's User-Agent differently. Needs --as-crawlers.",
    remedy="Check Search Console or your logs for what the real crawler gets.",
    summarise=lambda spots: (
        " ".join(spot.message for spot in spots)
        + " A firewall may simply be turning away impostors, since we are not the real crawler."
    ),
)
def differs_for_crawlers(subject: Subject) -> Iterator[Spot]:
    for probe in subject.live.as_crawlers if subject.live else ():
        asked = probe._replace(label=f"Asked as {probe.label}, the site")
        if spot := _difference(subject, asked, [probe.label]):
            yield spot._replace(severity="warning")
