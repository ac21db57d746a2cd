"""The edits that open a site's typical assets, and leave its other blocks standing."""

from collections.abc import Iterator

from maycrawl.edit.carve_out import allow_edit, blocked_folder, type_allow
from maycrawl.edit.patch import Edit, delete, rewrite, set_value
from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.judge.auditing.blockers import blockers
from maycrawl.judge.auditing.losses import Loss
from maycrawl.proofs.witness import contains
from maycrawl.protocol.dialects import as_octets
from maycrawl.protocol.patterns import to_glob
from maycrawl.site.typical import IMAGE_ENDINGS, TypicalUrl, role_of


def open_typical_assets(audited: AuditedFile, loss: Loss, urls: list[TypicalUrl]) -> list[Edit]:
    rule, policy = loss.rule, loss.policy
    patterns = {
        type_allow(policy, path, blocked_folder(policy, path)): path
        for url in urls
        for path in _spellings(loss, url)
        if policy.winner(path) is rule
    }
    if not patterns:  # a repeat of this rule decides, and gets the fix
        return []
    # An Allow for all that the rule blocks would only cancel it.
    if any(contains(to_glob(pattern), rule.glob) for pattern in patterns):
        line = audited.line(rule.line)
        groups = [group for group in policy.groups if group.first_line < line.number]
        is_only_rule = len(list(groups[-1].rule_lines(policy.dialect))) == 1
        return [rewrite(line, "Disallow:") if is_only_rule else delete(line)]
    edits = [allow_edit(policy, path, pattern) for pattern, path in patterns.items()]
    return edits + _keep_inner_blocks(audited, loss, max(map(len, patterns)))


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


def _keep_inner_blocks(audited: AuditedFile, loss: Loss, longest_allow: int) -> list[Edit]:
    """A block within the opened folder must still win. A * at its end makes it longer."""
    folder = loss.rule.glob[0]
    hold_assets = {other.rule.line for other in audited.losses}
    return [
        set_value(audited.line(rule.line), as_octets(rule.pattern) + "*" * missing)
        for rule in loss.policy.rules
        if not (rule.allow or rule.line in hold_assets or any(rule.glob[1:]) or not rule.glob[1:])
        and any(folder[1:])
        and rule.glob[0].startswith(folder)
        and (missing := longest_allow + 1 - rule.length) > 0
    ]
