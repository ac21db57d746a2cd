"""How a live file is served."""

from collections.abc import Iterator, Mapping

from maycrawl.advice import Advice
from maycrawl.judge.auditing.audited_file import AuditedFile, quoted
from maycrawl.judge.auditing.findings import Diagnostic, check
from maycrawl.proofs.diff import diff
from maycrawl.protocol.formats import is_html
from maycrawl.protocol.urls import request_path
from maycrawl.robots import Robots
from maycrawl.site.platform import preset_offer
from maycrawl.site.robots_file import holds_ignored_rules
from maycrawl.site.served import Served, kind_of
from maycrawl.wording import shorten

_DAY = 86_400
_ASK_THE_FIREWALL = (
    "Look in the firewall's or CDN's log for what the real crawler gets. It may be turning away "
    "only requests that borrow a crawler's name, as this test does."
)


@check(
    "server-error",
    "error",
    why="While robots.txt answers 5xx, crawlers must treat the whole site as blocked. Google "
    "stops crawling for 12 hours, then uses its last good copy for up to 30 days.",
    remedy="Make /robots.txt answer 200, or 404 if you want no rules.",
    about="serving",
)
def server_error(audited: AuditedFile) -> Iterator[Diagnostic]:
    if (status := audited.robots.status) >= 500:
        message = f"The file answers HTTP {status}, so crawlers stop crawling."
        yield Diagnostic(None, message, example="/", agents=["*"])


@check(
    "rate-limited",
    "error",
    why="Google counts 429 on robots.txt as a server error and stops crawling. Other crawlers "
    "take it to mean that there are no rules.",
    remedy="Exempt /robots.txt from rate limits.",
    about="serving",
)
def rate_limited(audited: AuditedFile) -> Iterator[Diagnostic]:
    if audited.robots.status == 429:
        message = "The file answers HTTP 429: Google stops crawling, and others ignore your rules."
        yield Diagnostic(None, message, example="/", agents=["Googlebot"])


@check(
    "access-denied",
    "warning",
    why="A refusal, such as 403, means that there are no rules, not that the site is closed. A "
    "firewall may also be serving crawlers something else than it served us.",
    remedy="Let anyone fetch /robots.txt.",
    advice=Advice.PASSWORD,
    about="serving",
)
def access_denied(audited: AuditedFile) -> Iterator[Diagnostic]:
    if (served := audited.site.served or Served("", audited.robots.status)).is_turned_away:
        message = f"The file {served.words}. A crawler that gets the same may fetch anything."
        yield Diagnostic(None, message)


@check(
    "rules-not-served",
    "warning",
    why="The answer holds rules, so it looks right in a browser. But its status says that there "
    "is no file, and crawlers go by the status.",
    remedy="Make the server or CMS answer 200 for /robots.txt.",
    about="serving",
)
def rules_not_served(audited: AuditedFile) -> Iterator[Diagnostic]:
    if holds_ignored_rules(audited.site.served) and not audited.robots.exists:
        status = audited.robots.status
        yield Diagnostic(
            None, f"The answer holds rules but has status {status}, so crawlers ignore them."
        )


@check(
    "no-file",
    "info",
    why="Without a robots.txt, every crawler may fetch every URL. That is valid.",
    remedy="Nothing, unless you want rules.",
    advice=Advice.GENERATE,
    about="serving",
)
def no_file(audited: AuditedFile) -> Iterator[Diagnostic]:
    status = audited.robots.status
    if (
        status >= 400
        and kind_of(status) == "absent"
        and not holds_ignored_rules(audited.site.served)
    ):
        message = f"There is no robots.txt (HTTP {status}), so everything is allowed."
        yield Diagnostic(
            None, f"{message} {preset_offer(audited.platform, audited.robots)}".strip()
        )


@check(
    "redirected",
    "info",
    why="Crawlers follow five redirects and apply what they find to the first host. It is a "
    "warning when they lead nowhere, which counts as no file, or to something else than a "
    "robots.txt.",
    remedy="Serve the file directly, or with one redirect to the main host's /robots.txt.",
    about="serving",
)
def redirected(audited: AuditedFile) -> Iterator[Diagnostic]:
    if 300 <= audited.robots.status < 400:
        message = "The redirects loop, break or exceed five, so crawlers assume there are no rules."
        yield Diagnostic(None, message, severity="warning")
    elif (served := audited.site.served) and served.redirects:
        target = served.final_url
        message = f"The file redirects to {target}, whose rules then apply to this host."
        is_a_robots_txt = "robots" in request_path(target)
        yield Diagnostic(None, message, severity="info" if is_a_robots_txt else "warning")


@check(
    "content-type",
    "warning",
    why="The standard asks for text/plain. Google reads any type; other crawlers need not.",
    remedy="Serve the file as text/plain; charset=utf-8.",
    about="serving",
)
def content_type(audited: AuditedFile) -> Iterator[Diagnostic]:
    body = audited.robots.body
    if (served := audited.site.served) and body and not is_html(body):
        given = served.header("content-type").partition(";")[0].strip().lower()
        if given != "text/plain":
            kind = f"as {quoted(given)}" if given else "without a content type"
            yield Diagnostic(None, f"The file is served {kind}, not as text/plain.")


@check(
    "long-cache",
    "warning",
    why="Crawlers keep robots.txt for about a day, but may follow a longer max-age, and so may "
    "your CDN. A fix would then take that long to arrive.",
    remedy="Set Cache-Control max-age to 86400 or less for /robots.txt.",
    about="serving",
)
def long_cache(audited: AuditedFile) -> Iterator[Diagnostic]:
    if (served := audited.site.served) and served.ok and (age := served.max_age or 0) > _DAY:
        span = f"{age / _DAY:,.0f} days" if age >= 2 * _DAY else "over a day"
        yield Diagnostic(None, f"Cache-Control max-age={age} lets the file be cached for {span}.")


@check(
    "not-at-root",
    "error",
    why="Crawlers ask only for /robots.txt at the root of each origin. A file anywhere else "
    "does nothing.",
    remedy="Move its rules into /robots.txt, with the folder in front of each path.",
    about="serving",
)
def not_at_root(audited: AuditedFile) -> Iterator[Diagnostic]:
    if (served := audited.site.served) and served.is_below_root:
        yield Diagnostic(None, f"No crawler reads {served.url}; only /robots.txt counts.")


@check(
    "cdn-managed",
    "info",
    why="The CDN puts its own groups in front of your file. They merge with yours, so the live "
    "rules are not those in your repository.",
    remedy="Change the block in the CDN's settings.",
    advice=Advice.DIFF,
    about="serving",
)
def cdn_managed(audited: AuditedFile) -> Iterator[Diagnostic]:
    if audited.site.served and audited.cdn_lines:
        yield Diagnostic(audited.cdn_lines[0], "Cloudflare adds a managed block to this file.")


def _difference(
    audited: AuditedFile, label: str, served: Served, agents: list[str] | None
) -> Diagnostic | None:
    if served.error:
        return Diagnostic(None, f"{label} could not be compared. {served.error}", severity="info")
    status = served.status
    other = Robots(served.body, status, audited.catalogue)
    result = diff(audited.robots, other, agents, budget=audited.budget)
    if result.changes:
        change = result.changes[0]
        how = "gives other rules" if other.exists else f"answers HTTP {status}"
        verdict = "blocked" if change.direction == "blocked" else "allowed"
        effect = f"there, {change.example} is {verdict} for {audited.names(change.agents)}"
        return Diagnostic(None, f"{label} {how}: {effect}.", (), change.example, change.agents)
    if agents and status != audited.robots.status:
        return Diagnostic(None, f"{label} answers HTTP {status}.", agents=agents)
    if agents and (told := result.instruction_changes):
        return Diagnostic(None, f"{label} gives another file: {told[0].summary}.", agents=agents)
    return None


@check(
    "variants-differ",
    "warning",
    why="The www and bare hosts, on http and https, each have their own robots.txt. If one is "
    "blocked or failing, crawlers cannot follow its redirects to your pages. This is checked only "
    "with --variants.",
    remedy="Redirect each variant's /robots.txt to the main one.",
    about="serving",
)
def variants_differ(audited: AuditedFile) -> Iterator[Diagnostic]:
    for origin, served in audited.site.comparisons.variants.items():
        if diagnostic := _difference(audited, origin, served, None):
            yield diagnostic


@check(
    "differs-for-crawlers",
    "warning",
    why="The server answered a crawler's User-Agent differently. This is checked only with "
    "--as-crawlers.",
    remedy="Check Search Console or your logs for what the real crawler gets.",
    summarise=lambda catalogue, diagnostics: (
        " ".join(diagnostic.message for diagnostic in diagnostics)
        + " A firewall may simply be turning away impostors, since we are not the real crawler."
    ),
    about="serving",
)
def differs_for_crawlers(audited: AuditedFile) -> Iterator[Diagnostic]:
    for token, served in audited.site.comparisons.files.items():
        if diagnostic := _difference(audited, f"Asked as {token}, the site", served, [token]):
            yield diagnostic._replace(severity="warning")


def _refusal(answer: Served, ours: Served) -> str | None:
    """What the page does instead of letting this User-Agent in."""
    is_missing_for_all = answer.kind == "absent" and answer.status == ours.status
    if not (answer.ok or is_missing_for_all):
        return answer.words
    path, usual = (request_path(one.final_url).partition("?")[0] for one in (answer, ours))
    return None if path in (usual, "/") else f"redirects to {shorten(path, 60)}"


@check(
    "home-page-refused",
    "warning",
    why="robots.txt lets a crawler in, but the server refused the home page to its User-Agent. "
    "Firewalls often serve robots.txt to anyone and refuse the rest. This is checked only with "
    "--as-crawlers.",
    remedy=_ASK_THE_FIREWALL,
    about="serving",
)
def home_page_refused(audited: AuditedFile) -> Iterator[Diagnostic]:
    return _refusals(audited, audited.site.comparisons.home_pages, "the home page")


@check(
    "page-refused",
    "warning",
    why="robots.txt lets a crawler in and the server gave it the home page, but refused it a page "
    "that the home page links to. This is checked only with --as-crawlers.",
    remedy=_ASK_THE_FIREWALL,
    about="serving",
)
def page_refused(audited: AuditedFile) -> Iterator[Diagnostic]:
    told = {
        token
        for one in _refusals(audited, audited.site.comparisons.home_pages, "")
        for token in one.agents
    }
    answers = {t: one for t, one in audited.site.comparisons.inner_pages.items() if t not in told}
    if "" in answers and answers[""].ok:
        yield from _refusals(audited, answers, shorten(request_path(answers[""].url), 60))


def _refusals(
    audited: AuditedFile, answers: Mapping[str, Served], page: str
) -> Iterator[Diagnostic]:
    theirs = dict(answers)
    if not (ours := theirs.pop("", None)):
        return
    refused: dict[str, list[str]] = {}
    for token, answer in theirs.items():
        if how := _refusal(answer, ours):
            refused.setdefault(how, []).append(token)
    us = f"Our own gets HTTP {ours.status}."
    if _refusal(ours, ours):
        us = "It refuses our own User-Agent too."
    for how, tokens in refused.items():
        message = f"Asked as {audited.names(tokens, 12)}, {page} {how}. {us}"
        yield Diagnostic(None, message, example=request_path(ours.url), agents=tokens)
