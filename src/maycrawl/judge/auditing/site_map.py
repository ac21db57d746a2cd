"""What the file does to each part of a site, for each kind of crawler."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from maycrawl.catalogue.entries import DEFAULT_TOKENS, KINDS, Catalogue
from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.proofs.diff_summary import reach_words
from maycrawl.protocol.patterns import Rule, is_catch_all
from maycrawl.protocol.policy import Policy
from maycrawl.site.url_parts import section_of
from maycrawl.site.urls import GIVEN, UrlTable
from maycrawl.wording import listing, shorten

MOST_ROWS, MOST_EXCEPTIONS = 200, 3
_MOST_SECTIONS_COUNTED = 20_000
_OTHER_SECTIONS = "Other sections"
_UNNAMED_PAGE = "/~"


class Cell(NamedTuple):
    state: str
    """open, mostly-open, mostly-blocked or blocked"""
    words: str
    blocked: int = 0
    """Of the real URLs."""
    blocked_worth: float = 0
    exceptions: tuple[str, ...] = ()
    """The patterns that decide otherwise inside."""


class MapRow(NamedTuple):
    name: str
    cells: tuple[Cell, ...]
    urls: int = 0
    worth: float = 0


class SiteMap(NamedTuple):
    columns: list[tuple[str, list[str]]]
    """The main crawlers that fare alike, after the kinds that they are of."""
    by_rules: list[MapRow]
    """Without the rows past MOST_ROWS."""
    rows_left_out: int
    by_urls: list[MapRow]
    """Of the host with the most URLs, the largest first. Empty without real URLs."""
    unit: str | None
    """What `worth` counts."""
    is_sample: bool


def site_map(audited: AuditedFile) -> SiteMap:
    policies = list(dict.fromkeys(map(audited.robots.policy, DEFAULT_TOKENS)))
    by_rules, left_out = _by_rules(policies)
    is_sample = not audited.site.urls.sources & GIVEN
    urls = audited.site.urls if is_sample else audited.site.urls.only(GIVEN)
    by_urls = _by_urls(urls, policies)
    alike: dict[tuple[Cell, ...], tuple[int, list[str]]] = {}
    for token in sorted(DEFAULT_TOKENS, key=audited.catalogue.importance):
        at = policies.index(audited.robots.policy(token))
        cells = tuple(row.cells[at] for row in (*by_rules, *by_urls))
        alike.setdefault(cells, (at, []))[1].append(token)

    def in_columns(rows: list[MapRow]) -> list[MapRow]:
        return [r._replace(cells=tuple(r.cells[at] for at, _ in alike.values())) for r in rows]

    columns = [(_kinds_of(audited.catalogue, tokens), tokens) for _, tokens in alike.values()]
    unit = urls.scale.name(urls.scale.at_stake[0]) if urls.scale.at_stake else None
    return SiteMap(columns, in_columns(by_rules), left_out, in_columns(by_urls), unit, is_sample)


def _kinds_of(catalogue: Catalogue, tokens: list[str]) -> str:
    if len(tokens) == len(DEFAULT_TOKENS):
        return "All main crawlers"
    kind_of = {purpose: kind for kind, purposes in KINDS.items() for purpose in purposes}
    kinds = (kind_of.get(entry.purpose, "Other") for entry in map(catalogue.entry, tokens) if entry)
    return listing(list(dict.fromkeys(kinds)))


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


def _cell(policy: Policy, path: str, rules_inside: Sequence[Rule]) -> Cell:
    is_open = policy.index.winner(path).allow
    winners = (policy.index.winner(_example(r)) for r in rules_inside if r.allow != is_open)
    exceptions = tuple({rule.pattern: None for rule in winners if rule.allow != is_open})
    word = "open" if is_open else "blocked"
    if not exceptions:
        return Cell(word, word)
    named = listing([shorten(pattern, 40) for pattern in exceptions], MOST_EXCEPTIONS)
    return Cell(f"mostly-{word}", f"{word}, except {named}", exceptions=exceptions)


def _by_urls(urls: UrlTable, policies: Sequence[Policy]) -> list[MapRow]:
    totals, worth = Counter[str](), defaultdict[str, float](float)
    blocked = [(Counter[str](), defaultdict[str, float](float)) for _ in policies]
    main = max(urls.counts, key=urls.counts.__getitem__, default=None)
    for whole in urls.batches():
        batch = whole.by_origin().get(main) if len(urls.counts) > 1 else whole
        if batch is None:
            continue
        sections = list(_sections(batch.paths, totals))
        numbers = batch.numbers.get(urls.scale.at_stake[0]) if urls.scale.at_stake else None
        numbers = numbers or [0.0] * len(sections)
        for section, number in zip(sections, numbers, strict=True):
            worth[section] += number
        for policy, (lost, lost_worth) in zip(policies, blocked, strict=True):
            verdicts = policy.allows_many(batch.paths)
            for section, number, is_allowed in zip(sections, numbers, verdicts, strict=True):
                if not is_allowed:
                    lost[section] += 1
                    lost_worth[section] += number
    ranked = sorted(totals.keys() - {_OTHER_SECTIONS}, key=lambda s: (-worth[s], -totals[s], s))
    groups = {section: [section] for section in ranked[: MOST_ROWS - 1]}
    groups[_OTHER_SECTIONS] = [*ranked[MOST_ROWS - 1 :], _OTHER_SECTIONS]
    rows = []
    for name, members in groups.items():
        if size := sum(totals[section] for section in members):
            cells = tuple(
                _share(sum(lost[s] for s in members), sum(lost_worth[s] for s in members), size)
                for lost, lost_worth in blocked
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


def _share(blocked: int, blocked_worth: float, total: int) -> Cell:
    if blocked in (0, total):
        state = "blocked" if blocked else "open"
        return Cell(state, state, blocked, blocked_worth)
    state = "mostly-blocked" if 2 * blocked >= total else "mostly-open"
    return Cell(state, f"{blocked:,} of {total:,} blocked", blocked, blocked_worth)
