"""Blocked styles, scripts, fonts and images."""

import re
from collections.abc import Iterator

from maycrawl.edit.carve_out import allow_edit, blocked_folder, names_the_file, removal, type_allow
from maycrawl.edit.patch import Edit, insert_after
from maycrawl.judge.auditing.audited_file import AuditedFile, quoted
from maycrawl.judge.auditing.blocked_words import with_other_blockers
from maycrawl.judge.auditing.blockers import blockers
from maycrawl.judge.auditing.findings import Diagnostic, check
from maycrawl.judge.auditing.losses import Loss
from maycrawl.proofs.witness import contains
from maycrawl.protocol.patterns import Rule, is_catch_all, to_glob
from maycrawl.site.typical import ASSET_ROLES, IMAGE_ENDINGS, TypicalUrl, model, role_of
from maycrawl.site.word_cuts import cuts_a_word
from maycrawl.wording import listing

_ADMIN_AJAX = "/wp-admin/admin-ajax.php"
_FETCHED_BY = {"image": "Googlebot-Image", "icon": "Googlebot-Image", "preview-image": "Twitterbot"}
_OPENS_ASSETS = re.compile(
    r"\.(?:css|m?js)\b|asset|static|/_|/(?:css|js|dist|build|wp-content)\b"
).search


def typical_assets(audited: AuditedFile, loss: Loss) -> list[TypicalUrl]:
    """Those that this site probably has, and that this rule is the one to answer for."""
    rule, policy = loss.rule, loss.policy
    allows = [other for other in policy.rules if other.allow]
    if is_catch_all(rule.glob):  # an allow-list
        has_thought_of_them = any(_OPENS_ASSETS(other.pattern) for other in allows)
        return [] if has_thought_of_them else loss.of(ASSET_ROLES)
    # The name of a typical theme is made up. One that is allowed by name is the real one.
    named_themes = (re.match(r"(.*/themes/)[\w-]+/?$", other.glob[0]) for other in allows)
    themes = tuple(found[1] for found in named_themes if found)
    covered = _roles_with_exceptions(rule, allows)
    return [
        url
        for url in loss.of(ASSET_ROLES)
        if policy.index.winner(url.path) is rule
        and not url.path.startswith(themes)
        and (
            url.platform or not (loss.is_wide or url.role in covered or cuts_a_word(rule, url.path))
        )
        and not audited.robots.allows(url.path, _FETCHED_BY.get(url.role, loss.agents[0]))
    ]


def _roles_with_exceptions(rule: Rule, allows: list[Rule]) -> set[str]:
    """In a folder of unknown layout, the owner's own exceptions are probably the right ones."""
    if rule.glob[0] in ("", "/"):
        return set()
    inside = (other for other in allows if other.glob[0].startswith(rule.glob[0]))
    roles = {role_of(other.pattern.rstrip("$*?")) for other in inside}
    has_all_that_matters = "page" in roles or roles >= {"stylesheet", "script"}
    return set(ASSET_ROLES) if has_all_that_matters else roles


def _counts_alone(url: TypicalUrl) -> bool:
    return url.role != "data" and not (url.role == "font" and "?" in url.path)


@check(
    "assets-blocked",
    "warning",
    why="Google renders pages. If it may not fetch their CSS, scripts or images, it indexes a "
    "broken or empty page. This rests on the typical files of the folder or platform that the "
    "rules point to. Where pages were seen to need such a file, it is resource-blocked instead.",
    remedy="Remove or narrow the block, or add an Allow for those files within the blocked folder.",
    fix="Open those files",
    fix_may="opened",
    basis="typical",
    gives_way_to=["resource-blocked"],
)
def assets_blocked(audited: AuditedFile) -> Iterator[Diagnostic]:
    for loss in audited.losses:
        urls = typical_assets(audited, loss)
        if not (shown := list(filter(_counts_alone, urls))):
            continue
        roles, platform = [url.role for url in shown], shown[0].platform
        real = audited.real_example(loss.rule, roles[:1])
        nouns = listing([model().roles[role].noun for role in dict.fromkeys(roles)], 4)
        if is_catch_all(loss.rule.glob):
            what = f"all {nouns} outside the allowed folders"
        elif real:
            what = f"your {nouns}"
        else:
            what = f"{platform}'s {nouns}" if platform else f"what are usually {nouns}"
        example, agent = real or shown[0].path, loss.agents[0]
        message = (
            f"{quoted(loss.rule)} keeps {agent} from {what}, such as {example}. "
            f"{model().roles[roles[0]].cost}."
        )
        fix = _open(audited, loss, urls)
        found = Diagnostic(loss.rule.line, message, (), example, [agent], fix)
        yield with_other_blockers(found._replace(basis="seen" if real else None), loss.policy)


def _open(audited: AuditedFile, loss: Loss, urls: list[TypicalUrl]) -> list[Edit]:
    """The edits that open these assets, and leave the other blocks standing."""
    rule, policy = loss.rule, loss.policy
    paths = [p for url in urls for p in _spellings(loss, url) if policy.winner(p) is rule]
    allows = {type_allow(policy, path, blocked_folder(policy, path)): path for path in paths}
    patterns = {pattern: path for pattern, path in allows.items() if pattern}
    # An Allow for all that the rule blocks would only cancel it.
    is_cancelled = any(contains(to_glob(pattern), rule.glob) for pattern in patterns)
    if is_cancelled or any(names_the_file(rule, path) for path in paths):
        return [removal(audited.robots, policy, rule)]
    if None in allows:
        return []
    edits = [allow_edit(policy, path, pattern) for pattern, path in patterns.items()]
    return edits + _keep_inner_blocks(audited, loss, list(patterns))


def _spellings(loss: Loss, url: TypicalUrl) -> Iterator[str]:
    """Files are asked for with and without a query, and images come in each common type."""
    yield url.path
    file = url.path.partition("?")[0]
    if url.role in ("stylesheet", "script", "font"):
        yield from (file, file + "?v=1")
    elif role_of(file) == "image":
        stem = file.rpartition(".")[0]
        paths = (f"{stem}.{ending}{query}" for ending in IMAGE_ENDINGS for query in ("", "?w=1"))
        yield from (path for path in paths if blockers(loss.policy, path) == [loss.rule])


def _keep_inner_blocks(audited: AuditedFile, loss: Loss, allows: list[str]) -> list[Edit]:
    """A block within the opened folder must still win, so it names those files too."""
    folder = loss.rule.glob[0]
    if len(folder) < 2:
        return []
    hold_assets = {other.rule.line for other in audited.losses}
    edits = []
    for rule in loss.policy.rules:
        is_plain_block = not rule.allow and rule.glob[1:] and not any(rule.glob[1:])
        if is_plain_block and rule.line not in hold_assets and rule.glob[0].startswith(folder):
            endings = (allow.partition("*")[2] for allow in allows if len(allow) >= rule.length)
            lines = [f"Disallow: {rule.glob[0]}*{ending}" for ending in endings if ending]
            edits += [insert_after(rule.line or 0, *dict.fromkeys(lines))] if lines else []
    return edits


@check(
    "admin-ajax-blocked",
    "info",
    why="WordPress themes and plugins load public content through admin-ajax.php, which is why "
    "WordPress's own robots.txt allows it.",
    remedy=f'Add "Allow: {_ADMIN_AJAX}".',
    fix="Allow admin-ajax.php",
    fix_may="opened",
    basis="typical",
)
def admin_ajax_blocked(audited: AuditedFile) -> Iterator[Diagnostic]:
    policy = audited.robots.policy("Googlebot")
    blocker = policy.winner(_ADMIN_AJAX)
    if not blocker.allow and "wp-" in blocker.pattern and "admin-ajax" not in blocker.pattern:
        edit = insert_after(blocker.line or 0, f"Allow: {_ADMIN_AJAX}")
        message = f"{quoted(blocker)} also blocks {_ADMIN_AJAX}, which public pages may need."
        yield Diagnostic(
            blocker.line,
            message,
            example=_ADMIN_AJAX,
            agents=["Googlebot"],
            fix=[edit] if blocker.length <= len(_ADMIN_AJAX) else [],
        )
