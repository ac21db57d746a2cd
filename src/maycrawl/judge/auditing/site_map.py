"""What the file does to each part of a site, for each kind of crawler."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from maycrawl.catalogue.entries import DEFAULT_TOKENS
from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.judge.auditing.wanted import wanted_in
from maycrawl.proofs.diff_summary import reach_words
from maycrawl.protocol.patterns import Rule, is_catch_all
from maycrawl.protocol.policy import Policy
from maycrawl.site.url_parts import section_of
from maycrawl.site.urls import UrlTable
from maycrawl.wording import listing, shorten

MOST_ROWS, MOST_EXCEPTIONS = 200, 3
_MOST_SECTIONS, _MOST_SECTIONS_COUNTED = 15, 20_000
_OTHER_SECTIONS = "Other sections"
_UNNAMED_PAGE = "/~"


class MapCell(NamedTuple):
    words: str
    blocked_by: frozenset[int | None] = frozenset()
    """The lines that block all or some of it."""


class MapRow(NamedTuple):
    name: str
    cells: tuple[MapCell, ...]
    urls: int = 0
    worth: float = 0


class SiteMap(NamedTuple):
    columns: list[list[str]]
    """The main crawlers that fare alike."""
    by_rules: list[MapRow]
    """Without the rows past MOST_ROWS."""
    rows_left_out: int
    by_urls: list[MapRow]
    """The URLs that are wanted in search on the main host, the largest section first."""
    unit: str | None
    """What `worth` counts."""


def site_map(audited: AuditedFile) -> SiteMap:
    policies = list(dict.fromkeys(map(audited.robots.policy, DEFAULT_TOKENS)))
    by_rules, left_out = _by_rules(policies)
    urls = audited.site.urls
    by_urls = _by_urls(urls, policies)
    alike: dict[tuple[MapCell, ...], tuple[int, list[str]]] = {}
    for token in sorted(DEFAULT_TOKENS, key=audited.catalogue.importance):
        at = policies.index(audited.robots.policy(token))
        cells = tuple(row.cells[at] for row in (*by_rules, *by_urls))
        alike.setdefault(cells, (at, []))[1].append(token)

    def in_columns(rows: list[MapRow]) -> list[MapRow]:
        return [r._replace(cells=tuple(r.cells[at] for at, _ in alike.values())) for r in rows]

    columns = [tokens for _, tokens in alike.values()]
    unit = urls.scale.name(urls.scale.at_stake[0]) if urls.scale.at_stake else None
    return SiteMap(columns, in_columns(by_rules), left_out, in_columns(by_urls), unit)


def _by_rules(policies: Sequence[Policy]) -> tuple[list[MapRow], int]:
    """A row for each folder at the top that a rule names, and for each rule that names none."""
    inside: defaultdict[str, list[Rule]] = defaultdict(list)
    others: dict[str, Rule] = {}
    rules = sorted((r for p in policies for r in p.rules), key=lambda rule: rule.line or 0)
    for rule in rules:
        if is_catch_all(rule.glob) or rule.glob == ("/",) or rule.glob[0][:1] not in ("/", ""):
            continue
        if (section := section_of(rule.glob[0] or "/")) != "/":
            inside[section].append(rule)
        else:
            words = reach_words(rule)
            others[words[0].upper() + words[1:]] = rule
    places = [("The home page", "/"), ("Any page that no rule names", _UNNAMED_PAGE)]
    places += [(section, section + _UNNAMED_PAGE[1:]) for section in inside]
    places += [(name, _example(rule)) for name, rule in others.items()]
    for name, wide in list(others.items())[:MOST_ROWS]:
        if wide.glob[1:] == ("",):
            inside[name] = [rule for rule in rules if rule.glob[0].startswith(wide.glob[0])]
    rows = [
        MapRow(name, tuple(_cell(policy, path, inside.get(name, ())) for policy in policies))
        for name, path in places[:MOST_ROWS]
    ]
    return rows, max(len(places) - MOST_ROWS, 0)


def _example(rule: Rule) -> str:
    path = "x".join(rule.glob if rule.glob[-1] else rule.glob[:-1])
    return path if path[:1] == "/" else f"/{path}"


def _cell(policy: Policy, path: str, rules_inside: Sequence[Rule]) -> MapCell:
    usual = policy.index.winner(path)
    winners = (policy.index.winner(_example(r)) for r in rules_inside if r.allow != usual.allow)
    exceptions = {rule.pattern: rule for rule in winners if rule.allow != usual.allow}
    words = "open" if usual.allow else "blocked"
    if exceptions:
        words += f", except {listing([shorten(one, 40) for one in exceptions], MOST_EXCEPTIONS)}"
    return MapCell(words, frozenset(r.line for r in (usual, *exceptions.values()) if not r.allow))


def _by_urls(urls: UrlTable, policies: Sequence[Policy]) -> list[MapRow]:
    totals, worth = Counter[str](), defaultdict[str, float](float)
    blocked = [defaultdict[str, Counter[int | None]](Counter) for _ in policies]
    main = max(urls.counts, key=urls.counts.__getitem__, default=None)
    for whole in urls.on([main]).batches():
        is_blocked = (
            n for n, is_open in enumerate(policies[0].allows_many(whole.paths)) if not is_open
        )
        if not (batch := whole.pick(wanted_in(whole, urls, is_blocked))).size:
            continue
        sections = list(_sections(batch.paths, totals))
        numbers = batch.numbers.get(urls.scale.at_stake[0]) if urls.scale.at_stake else None
        for section, number in zip(sections, numbers or (), strict=False):
            worth[section] += number
        for policy, lost in zip(policies, blocked, strict=True):
            verdicts = policy.allows_many(batch.paths)
            for section, path, is_allowed in zip(sections, batch.paths, verdicts, strict=True):
                if not is_allowed:
                    lost[section][policy.winner(path).line] += 1
    ranked = sorted(totals.keys() - {_OTHER_SECTIONS}, key=lambda s: (-worth[s], -totals[s], s))
    groups = {section: [section] for section in ranked[:_MOST_SECTIONS]}
    groups[_OTHER_SECTIONS] = [*ranked[_MOST_SECTIONS:], _OTHER_SECTIONS]
    rows = []
    for name, members in groups.items():
        if size := sum(totals[section] for section in members):
            cells = tuple(
                _share(sum((lost[s] for s in members), Counter()), size) for lost in blocked
            )
            title = "Pages at the top" if name == "/" else name
            rows.append(MapRow(title, cells, size, sum(worth[s] for s in members)))
    return rows


def _sections(paths: Sequence[str], totals: Counter[str]) -> Iterator[str]:
    """Counts them too."""
    for section in map(section_of, paths):
        is_kept = section in totals or len(totals) < _MOST_SECTIONS_COUNTED
        name = section if is_kept else _OTHER_SECTIONS
        totals[name] += 1
        yield name


def _share(by_line: Counter[int | None], total: int) -> MapCell:
    whole = {0: "open", total: "blocked"}.get(by_line.total())
    return MapCell(whole or f"{by_line.total():,} blocked", frozenset(by_line))
