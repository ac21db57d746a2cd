"""Findings by cause, as every command and every format shows them."""

from collections.abc import Iterator, Sequence

from maycrawl.advice import Advice
from maycrawl.catalogue.naming import display_name, name_crawlers
from maycrawl.judge.auditing.audited_file import quoted
from maycrawl.judge.auditing.causes import (
    COUNTING,
    CUTTING_WORDS,
    BlockedFor,
    Causes,
    RootCause,
    heading_for,
)
from maycrawl.judge.auditing.findings import Finding
from maycrawl.judge.auditing.registry import CHECKS
from maycrawl.judge.auditing.run import cdn_note
from maycrawl.protocol.urls import origin_of
from maycrawl.reports.blocks import (
    Block,
    Card,
    Code,
    FixOffer,
    Fold,
    Items,
    Paragraph,
    Table,
    Tone,
    Words,
    facts,
    paragraphs,
)
from maycrawl.reports.source_lines import lines_in_context
from maycrawl.robots import Robots
from maycrawl.site.graph import shown
from maycrawl.site.impact import Impact
from maycrawl.site.urls import where_on
from maycrawl.wording import count, line_list, listing, share, shorten

_LOOKS: dict[str, tuple[Tone, str]] = {
    "error": ("bad", "Urgent"),
    "warning": ("warn", "Worth fixing"),
    "info": ("calm", ""),
}
BASIS_WORDS = {
    "typical": "This is judged by typical URLs, and not by yours.",
    "assumed": "This rests on an assumption, since the crawler's operator has not said how it "
    "reads such a file.",
}
_SAY_THEIR_COST = ("assets-blocked", "crawler-blocked")
_CASES_IN_SIGHT, _URLS_IN_SIGHT, _LINES_IN_SIGHT, _CALM_IN_SIGHT = 4, 3, 6, 8


def cause_cards(
    robots: Robots, causes: Sequence[RootCause], offers_fixes: bool = False, first: int = 0
) -> list[Card]:
    """They are numbered from `first`, unless that is 0."""
    return [
        _card(robots, cause, offers_fixes, f"{number}. " if first else "")
        for number, cause in enumerate(causes, first)
    ]


def title_of(robots: Robots, cause: RootCause) -> str:
    main = cause.findings[0]
    rules = list(dict.fromkeys(quoted(robots.lines[n - 1]) for n in cause.own_lines if n))
    if main.id in COUNTING and cause.lost and len(rules) == 1:
        return f"{rules[0]} blocks pages that are wanted in search"
    return heading_for(main).title


def _card(robots: Robots, cause: RootCause, offers_fixes: bool, number: str) -> Card:
    findings, main = cause.findings, cause.findings[0]
    counting = [one for one in findings if one.id in COUNTING]
    told = [one for one in findings if one not in counting[1:]]
    said = [case for one in told for case in _cases(robots, one, bool(cause.lost))]
    if any(one.explains for finding in findings for one in finding.diagnostics):
        told = [one for one in told if not heading_for(one).is_a_block]  # the rule itself is right
    urls = cause.lost or cause.blocked
    examples = tuple(_with_worth(urls.impact)) if urls else ()
    path = main.example and main.example.removeprefix(origin_of(main.example) or "")
    example = path and not urls and not any(path in case for case in said)
    agents = list(dict.fromkeys(agent for one in findings for agent in one.agents))
    blocks: list[Block] = [
        *_in_sight_and_folded(said),
        *paragraphs([cdn_note(cause.lines, robots)]),
        *_source(robots, cause.lines),
        *facts(
            ("cost", _cost(cause)),
            ("such as", examples if cause.lost else ()),
            ("example", _example(robots, main) if example else ""),
            (
                "basis",
                BASIS_WORDS.get(main.basis, "") if len({f.basis for f in findings}) == 1 else "",
            ),
            ("remedy", tuple(dict.fromkeys(one.plain_remedy for one in told))),
        ),
        *(_url_fold(urls.impact, len(examples) if cause.lost else 1) if urls else ()),
        *(fold for one in findings for fold in _own_urls(one, has_count=bool(urls))),
    ]
    if len(agents) > _URLS_IN_SIGHT:
        names = Paragraph(", ".join(map(display_name, agents)))
        blocks.append(Fold(f"The {len(agents):,} crawlers concerned", [names]))
    blocks += (Paragraph(str(a), "aside") for a in dict.fromkeys(f.advice for f in told) if a)
    blocks += (_fix_offer(one, one.fix) for one in told if one.fix and offers_fixes)
    tone, label = _LOOKS[main.severity]
    return Card(number + title_of(robots, cause), blocks, tone, label, _tag(cause))


def _tag(cause: RootCause) -> str:
    ids = ", ".join(f"{one.severity} {one.id}" for one in cause.findings)
    return f"{ids}, {line_list(cause.lines)}" if cause.lines else ids


def _cases(robots: Robots, finding: Finding, is_counted: bool) -> list[str]:
    """If the cause `is_counted`, the counts of single sources would only confuse."""
    cases = [one for one in finding.diagnostics if not (is_counted and one.found_by in COUNTING)]
    if cases and (summarise := CHECKS[finding.id].summarise):
        return [summarise(robots.catalogue, cases)]
    if is_counted and finding.id in CUTTING_WORDS:
        return [f"{heading_for(finding).title}, such as {finding.example}."]
    is_one_line = len({one.line for one in cases}) == 1
    return [
        one.message if is_one_line or not one.line else f"Line {one.line}: {one.message}"
        for one in cases
    ]


def _in_sight_and_folded(cases: Sequence[str]) -> Iterator[Block]:
    cases = list(dict.fromkeys(cases))
    if cases:
        yield Items(cases[:_CASES_IN_SIGHT]) if cases[1:] else Paragraph(cases[0])
    if rest := cases[_CASES_IN_SIGHT:]:
        more = f"And {len(rest):,} more like these"
        yield Fold(more, [Items(rest)], more)


def _source(robots: Robots, lines: Sequence[int]) -> Iterator[Block]:
    if lines:
        yield lines_in_context(robots, lines[:_LINES_IN_SIGHT])
    if rest := lines[_LINES_IN_SIGHT:]:
        yield Fold(count(len(rest), "more line"), [lines_in_context(robots, rest)])


def _cost(cause: RootCause) -> str:
    main = cause.findings[0]
    cost = heading_for(main).cost if main.severity != "info" or cause.lost else ""
    if not (lost := cause.lost):
        return "" if main.id in _SAY_THEIR_COST else cost
    places = [(where_on(host), its.impact) for host, its in cause.lost_by_host]
    amounts = [
        f"{count(impact.urls, 'wanted URL')}{place}{impact.in_brackets}"
        for place, impact in places or [("", lost.impact)]
    ]
    return f"{listing(lost.agents)} may not fetch {listing(amounts, 4)}. {cost}"


def _example(robots: Robots, finding: Finding) -> Words:
    who = name_crawlers(robots.catalogue, finding.example_agents, 3)
    return [Code(shorten(finding.example or "", 200)), who and f" for {who}"]


def _with_worth(impact: Impact) -> Iterator[Words]:
    for numbers, url in impact.weighed_examples[:_URLS_IN_SIGHT]:
        unit = impact.scale.unit or ""
        worth = f" ({count(numbers[0], unit.removesuffix('s'), unit)})" if any(numbers[:1]) else ""
        yield [Code(shorten(url, 200)), worth]


def _url_fold(impact: Impact, in_sight: int) -> Iterator[Fold]:
    if impact.urls > in_sight:
        more = f"And {count(impact.urls - in_sight, 'more URL')}"
        yield Fold(f"All {impact.urls:,} URLs", list(_url_table(impact)), more)


def _url_table(impact: Impact) -> Iterator[Block]:
    scale, listed = impact.scale, impact.weighed_examples
    if len(listed) < impact.urls:
        cut = f"These are the first {len(listed):,} of {impact.urls:,}."
        yield from (Paragraph(cut, "quiet"), Paragraph(str(Advice.EVERY_URL), "aside"))
    header = ["URL", *(scale.name(measure).capitalize() for measure in scale.measures)]
    rows = [[Code(url), *(f"{n:,.0f}" for n in numbers)] for numbers, url in listed]
    yield Table(header, rows, "numbers")


def _own_urls(finding: Finding, has_count: bool) -> Iterator[Fold]:
    cases = (one for one in finding.diagnostics if not (has_count and one.found_by in COUNTING))
    urls = list(dict.fromkeys(url for one in cases for url in one.urls))
    if len(urls) > 1:
        summary = f"{heading_for(finding).title}: all {len(urls):,} URLs"
        yield Fold(summary, [Items([Code(shown(url)) for url in urls])])


def loss_words(causes: Causes) -> str:
    """The one total of a report."""
    sentences = []
    has_hosts = len({one.origin for one in causes.losses}) > 1
    for origin, (agents, lost), wanted in causes.losses[:6]:
        urls = count(wanted.urls, "sampled URL" if causes.is_sample else "URL")
        urls += where_on(origin) * has_hosts
        if lost.urls:
            scale = wanted.scale
            part = share(scale.leading(lost.weights) or 0, scale.leading(wanted.weights) or 0)
            total = "total " if scale.measures[:1] == ("chosen",) else ""
            worth = f", with {part} of the {total}{scale.unit}" if scale.unit else ""
            verb = "is" if len(agents) == 1 else "are"
            sentences.append(
                f"{listing(agents)} {verb} blocked from {lost.urls:,} of {urls} wanted in "
                f"search{worth}."
            )
    return " ".join(sentences)


def calm_blocks(robots: Robots, causes: Causes) -> Iterator[Block]:
    def row(line: int, loss: BlockedFor) -> list[Words]:
        rule, impact = Code(shorten(robots.lines[line - 1].code, 70)), loss.impact
        known = tuple(filter(impact.weights.of, impact.scale.measures))
        worth = impact.scale._replace(measures=known).words(impact.weights)
        amount = f"{impact.urls:,} ({worth})" if worth else f"{impact.urls:,}"
        return [[f"Line {line}: ", rule], amount, Code(shorten(impact.examples[0], 90))]

    rows = [row(*pair) for pair in causes.calm]
    header = ["Rule", "URLs", "Such as"]
    yield Paragraph("Nothing suggests that these are mistakes, but only you can know.", "quiet")
    yield Table(header, rows[:_CALM_IN_SIGHT])
    if rest := rows[_CALM_IN_SIGHT:]:
        more = f"And {count(len(rest), 'more rule')}"
        yield Fold(more, [Table(header, rest)], more)
    for line, (agents, impact) in causes.calm:
        if impact.urls > 1:
            summary = f"All {impact.urls:,} URLs that line {line} blocks for {listing(agents)}"
            yield Fold(summary, list(_url_table(impact)))


def calm_card(robots: Robots, causes: Causes) -> list[Card]:
    title = "Blocks that look meant"
    return [Card(title, list(calm_blocks(robots, causes)))] if causes.calm else []


def _fix_offer(finding: Finding, what: str) -> FixOffer:
    lines = [one.line or 0 for one in finding.diagnostics if one.fix]
    return FixOffer(finding.id, what, lines if all(lines) else ())


def every_card(robots: Robots, causes: Causes, offers_fixes: bool = False) -> list[Card]:
    return [
        *cause_cards(robots, causes.faults, offers_fixes),
        *calm_card(robots, causes),
        *cause_cards(robots, causes.notes, offers_fixes),
    ]
