"""Valid rules that block more of a site than anyone is likely to mean."""

import re
from collections.abc import Iterator, Sequence

from maycrawl.advice import Advice
from maycrawl.catalogue.entries import Catalogue
from maycrawl.judge.auditing.audited_file import AuditedFile, quoted
from maycrawl.judge.auditing.blocked_words import with_other_blockers
from maycrawl.judge.auditing.findings import Diagnostic, check
from maycrawl.judge.auditing.losses import Loss
from maycrawl.protocol.patterns import EVERY_PATH, Rule, is_catch_all
from maycrawl.site.graph import LINK
from maycrawl.site.typical import CAMPAIGN_PARAMETER, CONTENT_ROLES, TypicalUrl, model
from maycrawl.site.word_cuts import cuts_a_word
from maycrawl.wording import line_list, listing


def _blocked(
    audited: AuditedFile,
    loss: Loss,
    what: str,
    urls: Sequence[TypicalUrl],
    real_roles: Sequence[str],
) -> Diagnostic:
    """A real URL takes the place of the typical one, where there is one."""
    real = audited.real_example(loss.rule, real_roles)
    example, cost = real or urls[0].path, model().roles[urls[0].role].cost
    shown = f"One of yours is {example}" if real else f"A typical one is {example}"
    message = f"{quoted(loss.rule)} blocks {what}. {cost}. {shown}."
    diagnostic = Diagnostic(
        loss.rule.line, message, example=example, agents=loss.agents, basis="seen" if real else None
    )
    return with_other_blockers(diagnostic, loss.policy)


def _nouns(urls: Sequence[TypicalUrl]) -> str:
    return listing(list(dict.fromkeys(model().roles[url.role].noun for url in urls)))


def _aimed(audited: AuditedFile, roles: Sequence[str]) -> Iterator[tuple[Loss, list[TypicalUrl]]]:
    """Where no other check tells of the cause: a rule that is wide, or cuts through a word."""
    for loss in audited.losses:
        urls = [url for url in loss.of(roles) if not cuts_a_word(loss.rule, url.path)]
        if urls and not loss.is_wide:
            yield loss, urls


def _bar_the_allowed(loss: Loss) -> str:
    allows = [r.pattern for r in loss.policy.rules if r.allow and r.rank > loss.rule.rank]
    return f" but {listing(allows, 4)}" if allows else ""


@check(
    "most-pages-blocked",
    "warning",
    why="The rule names no section, but something that URLs all over a site have in common, such "
    "as a second slash, a hyphen or an ending. An ending that few sites use for their pages, "
    "such as .php, is info unless your own URLs have it.",
    remedy="Name the folders or the parameters that you mean. To take copies or old versions out "
    "of search, leave them open and give them a noindex or a canonical URL.",
    basis="typical",
)
def most_pages_blocked(audited: AuditedFile) -> Iterator[Diagnostic]:
    for loss in audited.losses:
        if is_catch_all(loss.rule.glob):
            continue
        if loss.blocks_most_pages:
            urls = loss.of(CONTENT_ROLES)
            nouns = _nouns([url for url in urls if url.role != "page"] or urls)
            what = f"what on most sites are {nouns}, in every section"
            if loss.rule.glob in (("/", "/", ""), ("", "/", "")):
                what = f"every folder{_bar_the_allowed(loss)}, and so what are usually {nouns}"
            yield _blocked(audited, loss, what, urls, ["page"])
        elif loss.sections(["script-page"]) > 2:
            urls = loss.of(["script-page"])
            found = _blocked(audited, loss, "every page with that ending", urls, ["page"])
            yield found if found.basis == "seen" else found._replace(severity="info")


@check(
    "every-query-blocked",
    "warning",
    why="The rule blocks every URL with a query. Besides filters and sort orders, that is page 2 "
    "of each list, every link from a campaign, and stylesheets and scripts with a version "
    "number. It is info if the file allows some parameters by name.",
    remedy='Block the parameters that waste crawling by name, as in "Disallow: /*?sort=". Or add '
    'exceptions, such as "Allow: /*?page=".',
    basis="typical",
)
def every_query_blocked(audited: AuditedFile) -> Iterator[Diagnostic]:
    roles = ("later-page", "campaign", "stylesheet", "script")
    for loss in audited.losses:
        if not loss.blocks_every_query:
            continue
        # Where an Allow opens one URL of a kind, the owner has thought of that kind.
        winners = (
            (url.role, loss.policy.winner(url.path)) for url in model().urls if "?" in url.path
        )
        opened = {role for role, rule in winners if rule.allow and rule.rank > loss.rule.rank}
        if urls := loss.of([role for role in roles if role not in opened]):
            allows = [r for r in loss.policy.rules if r.allow and r.rank > loss.rule.rank]
            unless = " that no Allow opens" if allows else ""
            what = f"every URL with a query{unless}, and so usually {_nouns(urls)}"
            found = _blocked(audited, loss, what, urls, [urls[0].role])
            # Whoever allows some parameters by name has chosen which ones count.
            is_allow_list = any(re.search(r"[?&*][\w-]+=|\?[\w-]", rule.pattern) for rule in allows)
            is_guess = not audited.real_example(loss.rule, ["later-page"])
            yield found._replace(severity="info") if is_allow_list and is_guess else found


def _first_and_the_rest(catalogue: Catalogue, diagnostics: Sequence[Diagnostic]) -> str:
    first, *others = diagnostics
    lines = {one.line for one in others if one.line and one.line not in first.lines}
    return first.message + (f" The same goes for {line_list(lines)}." if lines else "")


@check(
    "tracking-parameter-blocked",
    "warning",
    why="Links from campaigns, ads and shopping feeds carry utm_ and click parameters. If those "
    "URLs are blocked, a crawler cannot see their canonical tag or check the landing page. It is "
    "info if the file makes exceptions for such links, or blocks only fbclid, which no ad needs.",
    remedy="Let them be crawled, and rely on a canonical tag.",
    summarise=_first_and_the_rest,
    basis="typical",
)
def tracking_parameter_blocked(audited: AuditedFile) -> Iterator[Diagnostic]:
    blocks = list(_campaign_blocks(audited))
    allows = audited.rules_in_force(allow=True) if blocks else ()
    has_exception = any(CAMPAIGN_PARAMETER.search(rule.pattern) for _, rule in allows)
    for loss, urls in blocks:
        found = _blocked(audited, loss, "campaign links", urls, ["campaign"])
        is_cheap = has_exception or all("fbclid" in url.path for url in urls)
        yield found._replace(severity="info") if is_cheap and found.basis != "seen" else found


def _campaign_blocks(audited: AuditedFile) -> Iterator[tuple[Loss, list[TypicalUrl]]]:
    told = set(audited.wide_lines)
    for loss in audited.losses:
        # A rule for /products/ blocks a tagged product too, but not for its tag.
        urls = [
            url for url in loss.of(["campaign"]) if loss.policy.allows(url.path.partition("?")[0])
        ]
        if not CAMPAIGN_PARAMETER.search(loss.rule.pattern):
            urls = [url for url in urls if not cuts_a_word(loss.rule, url.path)]
        if urls and not loss.is_wide:
            told.add(loss.rule.line)
            yield loss, urls
    for policy, agents in audited.search_policies.items():
        for rule in policy.rules:
            if rule.allow or rule.line in told or not CAMPAIGN_PARAMETER.search(rule.pattern):
                continue
            told.add(rule.line)
            if path := audited.prover(policy).wins_within(rule, EVERY_PATH):
                urls = [TypicalUrl(path, "campaign")]
                yield Loss(rule, policy, agents, urls), urls


@check(
    "site-files-blocked",
    "warning",
    why="Ad buyers read /ads.txt, app stores read /.well-known/, and search engines look for "
    "/sitemap.xml and feeds. A rule for a whole file type often takes them along. Feeds, which "
    "many block on purpose, are info, and so is what an allow-list leaves out.",
    remedy="Narrow the rule, or add an Allow for that file.",
    basis="typical",
)
def site_files_blocked(audited: AuditedFile) -> Iterator[Diagnostic]:
    for role in ("ads-file", "app-links", "sitemap", "feed"):
        if role == "sitemap" and audited.robots.sitemaps:  # the real ones have their own check
            continue
        typical = [url for url in model().urls if url.role == role]
        for loss, urls in _aimed(audited, [role]):
            found = _blocked(audited, loss, _nouns(urls), urls, [])
            is_costly = role != "feed" and (role != "app-links" or len(urls) == len(typical))
            yield found if is_costly else found._replace(severity="info")
        if role not in ("ads-file", "sitemap"):
            continue
        for loss in audited.losses:
            if is_catch_all(loss.rule.glob) and (urls := loss.of([role])):
                yield _blocked(audited, loss, _nouns(urls), urls, [])._replace(severity="info")


@check(
    "section-blocked",
    "info",
    why="The rule blocks a folder in which sites usually keep pages that they want found: "
    "articles, products, categories, a language, or the later pages of a list. It is a warning "
    "if the live home page links to such articles or products, or if a wildcard such as /*de/ "
    "takes in a whole language.",
    remedy="Nothing, if that is meant.",
    basis="typical",
    advice=Advice.GIVE_URLS,
    gives_way_to=["sitemap-urls-blocked"],
)
def section_blocked(audited: AuditedFile) -> Iterator[Diagnostic]:
    roles = ("article", "product", "category", "language", "later-page")
    from_home = {
        verdict.line
        for seen in audited.graphs
        for one, verdict in seen.blocked
        if one.reference.kind == LINK and one.reference.pages[0] == 0
    }
    for loss, urls in _aimed(audited, roles):
        what = f"what are usually {_nouns(urls[:1])}"
        real_roles = ["later-page" if urls[0].role == "later-page" else "page"]
        found = _blocked(audited, loss, what, urls, real_roles)
        is_costly = loss.rule.line in from_home and urls[0].role in ("article", "product")
        languages = [url for url in urls if url.role == "language"]
        if languages and (cut := _ends_like_a_language(loss.rule, languages[0].path)):
            found = _blocked(
                audited, loss, f"the whole language folder /{cut}", languages, ["page"]
            )
            is_costly = True
        yield found._replace(severity="warning") if is_costly else found


def _ends_like_a_language(rule: Rule, path: str) -> str:
    """`/*de/` is meant for names that end in "de", and takes /de/ along."""
    folder = path[1 : path.index("/", 1) + 1]
    return folder if rule.glob[0] in ("", "/") and folder.endswith(rule.glob[1]) else ""
