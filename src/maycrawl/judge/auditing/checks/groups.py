"""Rules that reach other crawlers than their author thinks."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from maycrawl.catalogue.entries import GUARDED_TOKENS, SETS, Catalogue
from maycrawl.catalogue.lookup import crawler_named
from maycrawl.catalogue.naming import name_crawlers
from maycrawl.edit.let_in import opens_a_block, policy_of, shared_rules
from maycrawl.edit.patch import Edit, apply, insert_after, insert_before
from maycrawl.judge.auditing.audited_file import AuditedFile, quoted
from maycrawl.judge.auditing.checks.agents import is_real_name
from maycrawl.judge.auditing.findings import Diagnostic, check
from maycrawl.proofs.differences import PolicyPair
from maycrawl.proofs.joins import joins_in
from maycrawl.proofs.witness import matches_nothing
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.dialects import DIALECTS, GOOGLE
from maycrawl.protocol.lines import RULE_KINDS, USER_AGENT
from maycrawl.protocol.patterns import EVERY_PATH, NO_RULE, Glob, Rule, is_catch_all
from maycrawl.protocol.policy import Policy
from maycrawl.wording import first_few, line_list

_SHARE_OF_A_COPY = 0.9
_FETCH_NO_PAGES = {"Googlebot-Image", "Googlebot-Video", "YandexImages"}


@check(
    "rule-outside-group",
    "error",
    why="A rule counts only below a User-agent line. Above the first one, no crawler obeys it.",
    remedy="Put a User-agent line above the rule, or move the rule into a group.",
    fix='Put "User-agent: *" above the rules',
)
def rule_outside_group(audited: AuditedFile) -> Iterator[Diagnostic]:
    above = takewhile(lambda ln: not ln.google or ln.google.kind != USER_AGENT, audited.lines)
    strays = [ln for ln in above if ln.google and ln.google.kind in RULE_KINDS and ln.google.value]
    if strays:
        yield Diagnostic(
            strays[0].number,
            f"No crawler obeys {line_list(line.number for line in strays)}: "
            f"there is no User-agent line above {quoted(strays[0])}.",
            related=[line.number for line in strays[1:]],
            fix=[insert_before(strays[0].number, "User-agent: *")],
        )


def _importance_of(catalogue: Catalogue, spellings: Iterable[str]) -> tuple[int, int]:
    """That of the most important of them."""
    tokens = (entry.token if (entry := catalogue.entry(one)) else one for one in spellings)
    return min(map(catalogue.importance, tokens), default=(0, 0))


@check(
    "groups-joined",
    "error",
    why="Only Allow and Disallow end a list of User-agent lines. With just Crawl-delay or Sitemap "
    "between them, two groups are one, and the first crawler gets the second one's blocks.",
    remedy='End the first group with its own rules; an empty "Disallow:" will do.',
    fix="End the first group, keeping the shared * rules for it",
)
def groups_joined(audited: AuditedFile) -> Iterator[Diagnostic]:
    joins = list(joins_in(audited.robots))
    if not joins:
        return
    apart = apply(audited.robots, [insert_after(line.number, "Disallow:") for _, line, _ in joins])
    # A crawler that was only given a delay was surely meant to follow the * rules.
    shared = shared_rules(apart, "google")
    meant = {dialect: policy_of(shared, dialect) for dialect in DIALECTS}
    joins.sort(key=lambda join: _importance_of(audited.catalogue, join[0]))
    for tokens, record, following in joins:
        for token in sorted(tokens, key=audited.catalogue.importance):
            crawler = crawler_named(audited.catalogue, token) if token[0] != "@" else Crawler(token)
            now, alone = audited.robots.policy(crawler), apart.policy(crawler)
            instead = alone if token == "*" or alone.rules else meant[crawler.dialect]
            pair = PolicyPair(now, instead, audited.budget)
            losses = (f for f in pair.differences() if f.new.allow and pair.is_removed(f.old))
            if difference := next(losses, None):
                closing = ("Disallow:",) if instead is alone else shared
                who = "every unnamed crawler" if token == "*" else token
                is_published = crawler.dialect == GOOGLE.name
                who += "" if is_published else " probably"
                yield Diagnostic(
                    record.number,
                    f"{quoted(record)} does not end a group, so {who} shares the rules below line "
                    f"{following} and is blocked by {quoted(difference.old)}.",
                    related=[following, difference.old.line],
                    explains=difference.old.line,
                    example=difference.path,
                    agents=[crawler.token],
                    fix=[insert_after(record.number, *closing)],
                    basis=None if is_published else "assumed",
                )
                break


def _name_dropped(catalogue: Catalogue, diagnostics: Sequence[Diagnostic]) -> str:
    """Crawlers share a sentence only if they lose the same lines, with the same example."""
    alike: dict[object, dict[int | None, Diagnostic]] = {}
    for one in diagnostics:
        alike.setdefault((one.example, tuple(one.related)), {}).setdefault(one.line, one)
    sentences = []
    for first, *others in (same.values() for same in alike.values()):
        names = name_crawlers(catalogue, (other.agents[0] for other in others))
        sentences.append(first.message + (f" The same goes for {names}." if others else ""))
    return " ".join(first_few(sentences, 3))


@check(
    "group-drops-shared-rules",
    "warning",
    why="A crawler with its own group ignores the * group altogether. Blocks that you wrote for "
    "everyone stop applying to it unless you repeat them. It is info if the group repeats over "
    "nine in ten of those blocks, or if its crawler serves neither search nor AI. It is also info "
    "if the group says outright that all else is open, unless it is for Googlebot or Bingbot.",
    remedy="Repeat the * rules in the crawler's own group.",
    fix="Copy the dropped rules into the crawler's group",
    fix_may="blocked",
    summarise=_name_dropped,
)
def group_drops_shared_rules(audited: AuditedFile) -> Iterator[Diagnostic]:
    seen: dict[int, bool] = {}
    examples: dict[Rule, str | None] = {}  # one for each * rule serves most groups
    for policy, crawlers in audited.readers.items():
        star = audited.robots.policy(Crawler("*", policy.dialect.name))
        tokens = [c.token for c in crawlers if not c.skips_star]
        tokens = [token for token in tokens if is_real_name(audited.catalogue, token)]
        if policy is star or not tokens or not policy.groups or audited.closure(policy):
            continue
        # Where * is shut out, a named group exists in order to differ from it.
        if audited.closure(star) or not (dropped := _dropped(audited, policy, star, examples)):
            continue
        rules, example = [rule for rule, _ in dropped], dropped[0][1]
        named_at = policy.groups[0].first_line
        lines = [rule.line or 0 for rule in rules]
        is_costly = seen.get(named_at) or (
            _is_costly(audited.catalogue, policy, tokens) and not _is_copy(policy, star)
        )
        yield Diagnostic(
            named_at,
            f"{tokens[0]} reads the group on line {named_at} in place of the * group, so it loses "
            f"{line_list(lines)} and may fetch {example}.",
            related=lines,
            example=example,
            agents=tokens,
            severity=None if is_costly else "info",
            fix=[] if named_at in seen else _restore(audited, policy, star, rules),
        )
        seen[named_at] = is_costly


def _is_costly(catalogue: Catalogue, policy: Policy, tokens: list[str]) -> bool:
    opens_all = any(rule.allow and is_catch_all(rule.glob) for rule in policy.rules)
    # It is let in on purpose, or by a dead rule that has a finding of its own.
    if opens_all or all(matches_nothing(rule.pattern) for rule in policy.rules):
        return any(token in GUARDED_TOKENS for token in tokens)
    entries = filter(None, map(catalogue.notable, set(tokens) - _FETCH_NO_PAGES))
    return any(entry.purpose in ("search", *SETS["@ai"]) for entry in entries)


def _is_copy(policy: Policy, star: Policy) -> bool:
    """Whoever keeps such a copy knows how groups work, and little gets through."""
    own, shared = ({rule.glob for rule in one.rules if not rule.allow} for one in (policy, star))
    return len(own & shared) > _SHARE_OF_A_COPY * len(shared)


def _dropped(
    audited: AuditedFile, own: Policy, star: Policy, examples: dict[Rule, str | None]
) -> list[tuple[Rule, str]]:
    """The * blocks that are lost to no rule or a blanket Allow; any other Allow is on purpose."""
    mine, shared = audited.prover(own), audited.prover(star)
    repeated = {rule.glob for rule in own.rules}
    openers = [NO_RULE, *(rule for rule in own.rules if rule.allow and is_catch_all(rule.glob))]
    in_star = {rule.glob for rule in star.rules}
    dropped: dict[int, tuple[Rule, str]] = {}
    for rule in star.rules:
        if rule.allow or rule.glob in repeated or is_catch_all(rule.glob):
            continue
        if _is_narrowed(rule, own, in_star):
            continue
        if rule not in examples:
            examples[rule] = shared.wins_within(rule, EVERY_PATH)
        if not (usual := examples[rule]):
            continue
        if own.index.winner(usual) in openers:
            dropped.setdefault(rule.line or 0, (rule, usual))
            continue
        for opener in openers:
            if path := shared.both_win(rule, mine, opener):
                dropped.setdefault(rule.line or 0, (rule, path))
                break
    return [dropped[line] for line in sorted(dropped)]


def _is_narrowed(rule: Rule, own: Policy, in_star: set[Glob]) -> bool:
    """The group blocks parts of that folder in its place, so its author knew of the rule."""
    folder = rule.glob[0]
    if rule.glob != (folder, "") or not folder.endswith("/"):
        return False
    inside = (other for other in own.index.near(rule.glob) if other.glob[0].startswith(folder))
    return sum(not other.allow and other.glob not in in_star for other in inside) > 1


def _restore(audited: AuditedFile, own: Policy, star: Policy, dropped: list[Rule]) -> list[Edit]:
    """The dropped blocks, with the * group's exceptions to them where those open nothing new."""
    mine, shared = audited.prover(own), audited.prover(star)
    lines = {rule.line for rule in dropped}
    present = {rule.effect for rule in own.rules}
    for allow in star.rules:
        if not allow.allow or allow.effect in present:
            continue
        rivals = (rule for rule in shared.near(allow.glob, False, allow) if rule.line in lines)
        is_exception = any(shared.find(allow, rival, lambda path: True) for rival in rivals)
        if is_exception and not opens_a_block(mine, allow):
            lines.add(allow.line)
    directives = [audited.line(number).google for number in sorted(filter(None, lines))]
    texts = [f"{d.kind.capitalize()}: {d.value}" for d in directives if d]
    return [insert_after(own.groups[-1].last_directive_line(own.dialect), *texts)]
