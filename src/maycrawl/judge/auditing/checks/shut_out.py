"""Crawlers that are left with nothing."""

from collections.abc import Iterator, Sequence

from maycrawl.advice import Advice
from maycrawl.catalogue.entries import GUARDED_TOKENS, Catalogue, Entry
from maycrawl.catalogue.naming import capitalised, name_crawlers
from maycrawl.edit.carve_out import removal
from maycrawl.edit.patch import Edit
from maycrawl.judge.auditing.audited_file import AuditedFile, quoted
from maycrawl.judge.auditing.blocked_words import name_of
from maycrawl.judge.auditing.checks.agents import is_real_name
from maycrawl.judge.auditing.findings import Diagnostic, Severity, check
from maycrawl.proofs.joins import is_assumed, joining_record, joins_in
from maycrawl.proofs.site_block import SiteBlock
from maycrawl.protocol.urls import request_path
from maycrawl.site.typical import model, typical_urls

_NAMES_THAT_MAKE_A_BAN = 10
"""So many AI crawlers, with a fetcher for users among them, are a ban on AI and not on training."""
_ON_AI_BLOCK_LISTS = ("Applebot",)
"""A search crawler whose pages also go into AI answers, so that a ban on AI takes it in."""


@check(
    "site-blocked",
    "error",
    why="Googlebot, Bingbot or every unnamed crawler can fetch no page, or only the home page. "
    "The site drops out of search, though bare links to it can stay listed. The usual cause is a "
    "staging file that went live. If "
    "Googlebot and Bingbot are let in and only the unnamed ones are not, it is a warning.",
    remedy="Remove the rule, or narrow it to the folders that must stay out of search.",
    fix="Remove the rule",
    fix_may="opened",
)
def site_blocked(audited: AuditedFile) -> Iterator[Diagnostic]:
    for block, is_meant in audited.site_blocks:
        if block.extent != "home":
            yield _site_block(audited, block, is_meant)._replace(
                fix=() if is_meant else _reopening(audited, block)
            )


def _reopening(audited: AuditedFile, block: SiteBlock) -> list[Edit]:
    """Not for an allow-list, nor for a rule that was meant for the next group."""
    token, rule = block.tokens[0], block.rule
    if token == "*" or not rule.line or joining_record(audited.robots, token, rule):
        return []
    return [removal(audited.robots, audited.robots.policy(token), rule)]


@check(
    "home-page-blocked",
    "error",
    why="The home page is the one that most links point to. While it is blocked, search engines "
    "cannot describe it or follow its links. Often all else is blocked too, bar a few "
    "exceptions.",
    remedy="Remove the rule, or allow the home page and each URL that it redirects to.",
    advice=Advice.EXPECT_HOME_BLOCKED,
)
def home_page_blocked(audited: AuditedFile) -> Iterator[Diagnostic]:
    for block, is_meant in audited.site_blocks:
        if block.extent == "home":
            found = _site_block(audited, block, is_meant)
            way_in = "" if is_meant else _way_in(audited, block.tokens[0])
            yield found._replace(message=found.message + way_in)


def _way_in(audited: AuditedFile, token: str) -> str:
    for seen in audited.graphs:
        hops = (
            url
            for page in seen.graph.pages[:1]
            if request_path(page.url) == "/"
            for url in page.redirects
        )
        if closed := next((url for url in hops if seen.blocking(url, token)), None):
            return f" It redirects to {name_of(seen.graph, closed)}, which must be opened too."
    return ' "Allow: /$" opens it, unless it redirects.'


def _site_block(audited: AuditedFile, block: SiteBlock, is_meant: bool) -> Diagnostic:
    who = capitalised(audited.names(block.tokens))
    _, group, reason = audited.robots.selection(block.tokens[0])
    if reason == "fallback":
        who += f", which follows the {group} group,"
    message = f"{who} {block.words} because of {quoted(block.rule)}."
    if record := joining_record(audited.robots, block.tokens[0], block.rule):
        message += (
            f" That rule was probably meant for another crawler, and {quoted(record)} on line "
            f"{record.number} does not end the group: end it, and keep the rule."
        )
    if block.is_assumed:
        message += " We assume that it joins them as Google does; its operator has not said so."
    if is_meant:
        message += " Your expectations say that this is meant."
    elif block.extent != "home":
        entry = audited.catalogue.entry(block.tokens[0])
        message += f" {entry.cost if entry else 'Only crawlers with their own group get in'}."
    return Diagnostic(
        block.rule.line,
        message,
        example=block.example,
        agents=block.tokens,
        severity="info" if is_meant else "warning" if block.tokens == ["*"] else None,
        basis="assumed" if block.is_assumed else None,
        is_meant=is_meant,
    )


def _deserves_a_warning(audited: AuditedFile, entry: Entry) -> bool:
    is_ai = entry.purpose in ("ai-search", "ai-user")
    if not entry.is_costly_to_block or not (is_ai or entry.token in _ON_AI_BLOCK_LISTS):
        return entry.is_costly_to_block
    named = [e for e in audited.catalogue.members("@ai") if audited.is_named(e.token)]
    shut = [other.purpose for other in named if audited.is_shut_out(other.token)]
    if {"ai-training", "ai-user"} <= set(shut) and len(shut) >= _NAMES_THAT_MAKE_A_BAN:
        return False
    if not is_ai:
        return True
    # Whoever lets one AI search engine in by name has decided about each of them.
    engines = (e for e in named if e.purpose == "ai-search" and not e.is_minor)
    if not all(audited.is_shut_out(engine.token) for engine in engines):
        return False
    if "ai-training" not in shut:
        return True
    # The file has an AI policy. The usual slip in one is to block an operator's search index
    # when its training crawler was meant. An operator without one cannot be mistaken that way.
    trainers = {e.operator for e in audited.catalogue.members("@ai-training") if not e.is_minor}
    return entry.purpose == "ai-search" and entry.operator in trainers


def _name_all(catalogue: Catalogue, diagnostics: Sequence[Diagnostic]) -> str:
    tokens = sorted({token for diagnostic in diagnostics for token in diagnostic.agents})
    tokens.sort(key=catalogue.importance)
    by_operator: dict[str, Entry] = {}
    for entry in filter(None, map(catalogue.entry, tokens)):
        if entry.obeys_robots != "no":  # blocking it costs nothing
            by_operator.setdefault(entry.operator, entry)
    costs = "".join(f" {entry.cost}." for entry in list(by_operator.values())[:3])
    closed = "probably closed" if diagnostics[0].basis == "assumed" else "closed"
    return f"The whole site is {closed} to {name_crawlers(catalogue, tokens, 20)}.{costs}"


@check(
    "crawler-blocked",
    "warning",
    why="A crawler can fetch no page, or only the home page. It is a warning if that costs "
    "visitors, link previews or ads. It is info for AI training, SEO tools, regional search "
    "engines and crawlers that ignore robots.txt. It is also info for AI search where the block "
    "is plainly policy: the file lets another such crawler in by name, bans ten or more AI "
    "crawlers of all sorts, or blocks one whose operator has no training crawler to mistake it "
    "for. Such a ban also covers Applebot.",
    remedy="Unless the block is meant, remove it.",
    summarise=_name_all,
    advice=Advice.LET_IN,
)
def crawler_blocked(audited: AuditedFile) -> Iterator[Diagnostic]:
    # Whoever shares a policy's groups with a guarded crawler is part of site-blocked.
    guarded = [audited.robots.policy(token) for token in GUARDED_TOKENS]
    reported = {closure.rule.line for closure in map(audited.closure, guarded) if closure}
    has_joins = any(joins_in(audited.robots))
    for policy in audited.readers:
        closure = audited.closure(policy)
        if closure is None or closure.rule.line in reported:
            continue
        for token in audited.tokens(policy):
            if not is_real_name(audited.catalogue, token):
                continue
            entry = audited.catalogue.entry(token)
            rests_on_a_join = has_joins and is_assumed(audited.robots, token, closure.rule)
            who = f"{token} probably" if rests_on_a_join else token
            yield Diagnostic(
                closure.rule.line,
                f"{who} can fetch {closure.extent} because of {quoted(closure.rule)}.",
                example=closure.example,
                agents=[token],
                severity="warning" if entry and _deserves_a_warning(audited, entry) else "info",
                basis="assumed" if rests_on_a_join else None,
            )


_JOBS: dict[str, tuple[str, Severity]] = {
    "AdsBot-Google": ("campaign", "warning"),
    "AdsBot-Google-Mobile": ("campaign", "warning"),
    "Storebot-Google": ("product", "info"),
    "Googlebot-Image": ("image", "info"),
    "facebookexternalhit": ("campaign", "info"),
    "Twitterbot": ("campaign", "info"),
}


@check(
    "crawler-hindered",
    "warning",
    why="A crawler's own group blocks what that crawler comes for. It is a warning for the ad "
    "checks, which fetch landing pages with their click parameters. It is info for images, "
    "products and link previews.",
    remedy="Unless meant, remove the rule from that crawler's group.",
    basis="typical",
)
def crawler_hindered(audited: AuditedFile) -> Iterator[Diagnostic]:
    told = {loss.rule.line for loss in audited.losses}
    for token, (role, severity) in _JOBS.items():
        policy, _, reason = audited.robots.selection(token)
        if reason != "named" or audited.closure(policy):
            continue
        roles = (role, "icon") if role == "image" else (role,)
        for url in typical_urls(audited.text, policy.rules):
            if url.role not in roles or (rule := policy.winner(url.path)).allow:
                continue
            is_for_its_tag = policy.allows(url.path.partition("?")[0])
            if rule.line not in told and (is_for_its_tag or role != "campaign"):
                told.add(rule.line)
                noun = model().roles[url.role].noun
                message = f"{quoted(rule)} keeps {token} from {noun}, such as {url.path}."
                yield Diagnostic(rule.line, message, (), url.path, [token], severity=severity)
