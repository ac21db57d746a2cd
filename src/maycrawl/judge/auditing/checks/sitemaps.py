"""Sitemap lines."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from maycrawl.edit.carve_out import allow_edit, file_allow, names_the_file, removal
from maycrawl.edit.patch import set_value
from maycrawl.errors import InvalidURLError
from maycrawl.judge.auditing.audited_file import AuditedFile, quoted
from maycrawl.judge.auditing.blocked_words import with_other_blockers
from maycrawl.judge.auditing.checks.fields import has_own_finding
from maycrawl.judge.auditing.findings import Diagnostic, check
from maycrawl.protocol.dialects import as_octets
from maycrawl.protocol.urls import (
    origin_of,
    request_path,
    resolve_url,
    with_scheme,
    without_password,
)
from maycrawl.site.graph import ReadSitemap

_STORAGE_HOST = re.compile(r"amazonaws\.com|googleapis\.com|cloudfront\.net|//(?:cdn|static)\b")

_DEVELOPMENT_PORTS = (":3000", ":4000", ":4321", ":5173", ":8000", ":8080")
_NOT_PUBLIC = re.compile(
    r"[^.\[]*|.*\.(?:localhost|local|internal|lan|ddev\.site|lndo\.site)|\[::1?\]"
    r"|(?:127|10|0)(?:\.\d+){3}|(?:192\.168|172\.(?:1[6-9]|2\d|3[01]))(?:\.\d+){2}"
).fullmatch
_PLACEHOLDER = re.compile(
    r"(?:www\.)?(?:(?:your|my|ihre|deine|meine)-?(?:domain|(?:web)?site|seite|url)(?:-?(?:name|here))?"
    r"|domain|undefined|null|changeme|placeholder)\.[a-z.]+"
).fullmatch
# A site may really be on one of these, so they count only where it is known to be elsewhere.
_NOT_THE_LIVE_SITE = re.compile(
    r"(?:www\.)?example\.(?:com|org|net)|.*\.(?:test|invalid|vercel\.app|netlify\.app|pages\.dev)"
    r"|.*\.(?:(?:wpengine|wpenginepowered|herokuapp|myshopify|onrender)\.com|kinsta\.cloud)"
    r"|.*\.(?:azurewebsites\.net|webflow\.io|pantheonsite\.io|ngrok[\w-]*\.\w+)"
    r"|(?:\w*staging|stage|stg|uat|qa|preprod|dev|test|preview)\d*[.-].*\..*|.*-staging\..*"
).fullmatch


@check(
    "sitemap-relative",
    "warning",
    why="A Sitemap line needs a full URL. Crawlers may ignore a bare path.",
    remedy="Write the scheme and host too: https://www.example.com/sitemap.xml",
    fix="Add the site's origin",
    part="value",
)
def sitemap_relative(audited: AuditedFile) -> Iterator[Diagnostic]:
    for number, value in audited.robots.sitemap_lines():
        line = audited.line(number)
        if re.match("https?://", value, re.IGNORECASE) or has_own_finding(line):
            continue
        edits = []
        if audited.site.origin and value.startswith("/") and not value.startswith("//"):
            edits = [set_value(line, as_octets(audited.site.origin + value))]
        yield Diagnostic(number, f"The sitemap {quoted(value)} is not a full URL.", fix=edits)


def _located(audited: AuditedFile) -> Iterator[tuple[int, str, str]]:
    """The line, value and origin of each that has a host."""
    for number, value in audited.robots.sitemap_lines():
        with suppress(InvalidURLError):
            if origin := with_scheme(value) and origin_of(value):
                yield number, value, origin


def _host_of(origin: str) -> str:
    return re.sub(r"^\w+://|:\d+$", "", origin)


def _wrong_host(origin: str, site: str | None) -> str | None:
    host = _host_of(origin)
    if origin.endswith(_DEVELOPMENT_PORTS) and site and site == re.sub(r":\d+$", "", site):
        return "its port is that of a developer's server"
    if site and _host_of(site).removeprefix("www.") == host.removeprefix("www."):
        return None
    if _NOT_PUBLIC(host):
        return f"no crawler can reach {host}"
    if _PLACEHOLDER(host):
        return f"{host} is a placeholder"
    is_public_site = site and not _NOT_PUBLIC(_host_of(site))
    return f"{host} is not the live site" if is_public_site and _NOT_THE_LIVE_SITE(host) else None


@check(
    "sitemap-wrong-host",
    "warning",
    why="The Sitemap line points to a developer's machine, a placeholder or a preview of the site. "
    "That happens when a build does not know the site's address.",
    remedy="Give the build the site's real address.",
    part="value",
)
def sitemap_wrong_host(audited: AuditedFile) -> Iterator[Diagnostic]:
    for number, value, origin in _located(audited):
        fault = _wrong_host(origin, audited.site.origin)
        if fault and not has_own_finding(audited.line(number)):
            yield Diagnostic(number, f"The sitemap {quoted(value)} is of no use: {fault}.")


_MALFORMED = {
    r"^\w+://[^/]*\.xml(?:\.gz)?$": "lacks the slash after its host",
    r"/(?:undefined|null|None)(?:/|$)": "holds a value that the build did not know",
    r"\*": "holds a *, which is no wildcard here",
    r"[,;\s]https?://": "holds several URLs, and is read as one",
}


@check(
    "sitemap-malformed",
    "warning",
    why="A Sitemap line holds one URL, which crawlers fetch exactly as it stands.",
    remedy="Give each sitemap's full URL a line of its own.",
    part="value",
)
def sitemap_malformed(audited: AuditedFile) -> Iterator[Diagnostic]:
    for number, value in audited.robots.sitemap_lines():
        faults = (fault for sign, fault in _MALFORMED.items() if re.search(sign, value))
        if (fault := next(faults, None)) and not has_own_finding(audited.line(number)):
            yield Diagnostic(number, f"The sitemap {quoted(value)} {fault}.")


@check(
    "sitemap-dead",
    "warning",
    why="A live audit and a crawl read the sitemaps. This one is missing, or is no "
    "sitemap. One that a firewall keeps from us is only listed as not checked.",
    remedy="Publish the sitemap there, or correct the line or index that names it.",
    part="value",
    basis="seen",
)
def sitemap_dead(audited: AuditedFile) -> Iterator[Diagnostic]:
    wrong = {n for n, _, origin in _located(audited) if _wrong_host(origin, audited.site.origin)}
    for line, url, read in _read_sitemaps(audited):
        if read.fault and line not in wrong:
            preface = "" if url == read.declared else "The index lists a dead sitemap. "
            yield Diagnostic(line, preface + read.fault)


def _read_sitemaps(audited: AuditedFile) -> Iterator[tuple[int, str, ReadSitemap]]:
    """Each that a walk met, with the line that declares it or its index."""
    for graph in audited.site.graphs:
        lines = {}
        for number, value in reversed(audited.robots.sitemap_lines()):
            with suppress(InvalidURLError):
                lines[without_password(resolve_url(value, f"{graph.origin}/"))] = number
        for url, read in graph.sitemaps.items():
            if read.declared in lines:
                yield lines[read.declared], url, read


def _own_sitemaps(audited: AuditedFile) -> Iterator[tuple[int, str]]:
    """A sitemap on another host is governed by that host's file."""
    located = list(_located(audited))
    origins = Counter(origin for _, _, origin in located if not _STORAGE_HOST.search(origin))
    own = audited.site.origin or max(origins, key=origins.__getitem__, default=None)
    yield from ((number, value) for number, value, origin in located if origin == own)
    for line, url, read in _read_sitemaps(audited):
        if url != read.declared and origin_of(url) in audited.site.origins:
            yield line, url


@check(
    "sitemap-blocked",
    "warning",
    why="Google fetches a sitemap only if robots.txt allows its URL. A live audit also tests "
    "those that an index lists.",
    remedy="Allow the sitemap's path, or move the sitemap.",
    fix="Allow the sitemap's path",
    fix_may="opened",
    part="value",
)
def sitemap_blocked(audited: AuditedFile) -> Iterator[Diagnostic]:
    policy = audited.robots.policy("Googlebot")
    if audited.closure(policy):
        return
    for number, url in _own_sitemaps(audited):
        if not (blocker := policy.winner(url)).allow:
            path = request_path(url)
            message = f"{quoted(blocker)} keeps Googlebot from the sitemap {path}."
            allow = file_allow(policy, url)
            fix = [allow_edit(policy, url, allow)] if allow else []
            if names_the_file(blocker, path):
                fix = [removal(audited.robots, policy, blocker)]
            found = Diagnostic(number, message, [blocker.line], path, ["Googlebot"], fix)
            yield with_other_blockers(found, policy)


@check(
    "no-sitemap",
    "info",
    why="A Sitemap line tells every crawler where your pages are listed, without an account at "
    "each search engine.",
    remedy="Add: Sitemap: https://www.example.com/sitemap.xml",
)
def no_sitemap(audited: AuditedFile) -> Iterator[Diagnostic]:
    is_open = not audited.is_shut_out("Googlebot")
    mentioned = re.search(rb"(?im)^\W*site.?map", audited.robots.body.replace(b"#", b"x"))
    if is_open and not audited.robots.sitemaps and not mentioned:
        yield Diagnostic(None, "The file names no sitemap.")
