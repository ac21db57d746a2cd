"""Verdicts in words, and as a table."""

import string
from collections.abc import Mapping, Sequence

from maycrawl.catalogue.entries import Catalogue
from maycrawl.catalogue.naming import display_name, name_crawlers, name_each
from maycrawl.catalogue.operators import WHO_HONOURS, caveat_for
from maycrawl.protocol.cdn import cdn_lines
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.patterns import Rule
from maycrawl.protocol.statements import Use, in_words
from maycrawl.protocol.terms import Told
from maycrawl.reports.terminal import Cell, Text
from maycrawl.robots import Robots, Verdict
from maycrawl.wording import line_list, listing, shorten

_LABEL_WIDTH = 9
_COLUMN_WIDTH = 15
_MOST_LOSERS = 10


def group_words(verdict: Verdict, crawler: Crawler) -> str:
    skipped = "the * group is not read" if crawler.skips_star else "there is no * group"
    return {
        "named": "named in User-agent",
        "fallback": f"{verdict.group} (fallback: not named)",
        "star": "* (not named)",
        "none": f"none (not named, and {skipped})",
    }[verdict.group_reason]


def reason_words(verdict: Verdict, robots: Robots) -> str:
    return {
        "rule": f"line {verdict.line}: {shorten(verdict.rule or '', 200)}",
        "no-rule": "no rule matches",
        "no-group": "no rules apply",
        "no-preference": "no group names it, so no preference is stated",
        "robots-txt": "/robots.txt is always allowed",
        "no-file": f"there is no file (HTTP {robots.status})",
        "server-error": f"the file answers HTTP {robots.status}",
    }[verdict.reason]


def dispute_words(verdict: Verdict) -> str:
    other = "An RFC 9309 parser" if verdict.dialect == "google" else "Google's parser"
    return (
        f"{other} would {'block' if verdict.allowed else 'allow'} this: the dialects disagree, "
        f"so do not rely on line {verdict.disputed_line}."
    )


def told_words(told: Mapping[Use, Told]) -> str:
    """`search=yes, ai-train=no (line 2)`, or nothing."""
    stated = in_words({use: one.answer for use, one in told.items()})
    return stated and f"{stated} ({line_list(one.line for one in told.values())})"


def _label(verdict: Verdict) -> Cell:
    if verdict.reason == "no-preference":
        return "not set", None
    return ("ALLOWED", "good") if verdict.allowed else ("BLOCKED", "bad")


def _names(catalogue: Catalogue, tokens: list[str]) -> str:
    if len(tokens) > 12:
        return name_crawlers(catalogue, tokens, 12)
    return ", ".join(map(display_name, tokens))


def add_details(
    text: Text, robots: Robots, crawlers: Sequence[Crawler], verdicts: list[Verdict], explain: bool
) -> None:
    """One URL. Crawlers with the same answer share a row."""
    rows: dict[object, list[tuple[Crawler, Verdict]]] = {}
    for crawler, verdict in zip(crawlers, verdicts, strict=True):
        group = None if verdict.group_reason == "named" else verdict.group
        lines = tuple(group.first_line for group in robots.policy(crawler).groups)
        key = (verdict.allowed, verdict.reason, verdict.line, verdict.group_reason, group, lines)
        dispute = verdict.disputed_line and (verdict.disputed_line, verdict.dialect)
        losers = explain and tuple(robots.matching(verdict.url, crawler))
        told = told_words(robots.terms(crawler).at(verdict.url))
        rows.setdefault((key, dispute, losers, told), []).append((crawler, verdict))
    for row in sorted(rows.values(), key=lambda row: row[0][1].allowed):
        crawler, verdict = row[0]
        text.gap()
        who = _names(robots.catalogue, [its.agent for _, its in row])
        text.labelled(_label(verdict), who, pad=_LABEL_WIDTH)
        _add_fact(text, "rule", reason_words(verdict, robots))
        if not verdict.allowed and verdict.line in cdn_lines(robots):
            _add_fact(text, "source", "Cloudflare wrote that line, so change it in its settings.")
        if robots.exists:
            starts = [group.first_line for group in robots.policy(crawler).groups]
            place = f", from {line_list(starts)}" if starts else ""
            _add_fact(text, "group", group_words(verdict, crawler) + place)
        if verdict.allowed and robots.states_preferences:
            told = told_words(robots.terms(crawler).at(verdict.url))
            _add_fact(text, "told", told or "no usage preference")
        if verdict.disputed_line:
            text.add(dispute_words(verdict), _LABEL_WIDTH, "warn")
        if explain:
            _add_explanation(text, robots, crawler, verdict)


def _add_fact(text: Text, label: str, words: str) -> None:
    text.fact(label, words, indent=_LABEL_WIDTH, pad=10)


def _add_explanation(text: Text, robots: Robots, crawler: Crawler, verdict: Verdict) -> None:
    from maycrawl.site.near_misses import near_misses  # `check` starts sooner without it

    matching = [rule for rule in robots.matching(verdict.url, crawler) if rule.line]
    unread = robots.unread(verdict.url, crawler)
    misses = near_misses(robots.policy(crawler), verdict.url)

    def add_rule(label: str, rule: Rule, remark: str) -> None:
        _add_fact(text, label, f"line {rule.line}: {shorten(str(rule), 200)} ({remark})")

    for place, rule in enumerate(matching[:_MOST_LOSERS]):
        is_tie = place > 0 and rule.length == matching[0].length and rule.allow != verdict.allowed
        remark = f"length {rule.length}" + ("; Allow wins a tie" if is_tie else "")
        add_rule("lost" if place else "won", rule, remark)
    for rule in unread[:_MOST_LOSERS]:
        add_rule("not read", rule, "in the * group")
    for rule, cause in misses[:_MOST_LOSERS]:
        add_rule("missed", rule, f"only the {cause} differs")
    if hidden := sum(len(rules[_MOST_LOSERS:]) for rules in (matching, unread, misses)):
        text.add(f"and {hidden:,} more", _LABEL_WIDTH)


def add_table(text: Text, catalogue: Catalogue, rows: list[list[Verdict]]) -> None:
    """URLs down, crawlers across. Crawlers with the same answers throughout share a column."""
    columns: dict[tuple[Cell, ...], list[str]] = {}
    for verdicts in zip(*rows, strict=True):
        columns.setdefault(tuple(map(_cell, verdicts)), []).append(verdicts[0].agent)
    letters = [a + b for a in ("", *string.ascii_uppercase) for b in string.ascii_uppercase]
    text.gap()
    for letter, tokens in zip(letters, columns.values(), strict=False):
        text.labelled((letter, "title"), _names(catalogue, tokens), pad=3)
    lettered = list(zip(letters, columns, strict=False))
    urls = [verdicts[0].url for verdicts in rows]
    per_table = max((text.width - 20) // _COLUMN_WIDTH, 1)
    for start in range(0, len(lettered), per_table):
        shown = lettered[start : start + per_table]
        url_width = min(max(3, *map(len, urls)) + 2, text.width - _COLUMN_WIDTH * len(shown))
        widths = [url_width, *[_COLUMN_WIDTH] * len(shown)]
        text.gap()
        text.row([("URL", "title"), *((letter, "title") for letter, _ in shown)], widths)
        for number, url in enumerate(urls):
            fits = len(url) < url_width
            if not fits:
                text.add(url)
            text.row([(url if fits else "", None), *(cells[number] for _, cells in shown)], widths)
    text.gap()
    marks = ["L is the deciding line"] if any(v.line for row in rows for v in row) else []
    if any(verdict.disputed_line for row in rows for verdict in row):
        marks.append("! means that the dialects disagree, so do not rely on that answer")
    if marks:
        text.add("; ".join(marks) + ".")


def _cell(verdict: Verdict) -> Cell:
    word, style = _label(verdict)
    line = f" L{verdict.line}" if verdict.line else ""
    mark = "!" if verdict.disputed_line else ""
    return (word.lower() if verdict.allowed else word) + line + mark, style


def add_told(text: Text, robots: Robots, crawlers: Sequence[Crawler], urls: Sequence[str]) -> None:
    """Below a table: what the crawlers are told of the URLs that they may fetch."""
    alike: dict[tuple[str, tuple[str, ...]], list[str]] = {}
    for crawler in crawlers:
        by_words: dict[str, list[str]] = {}
        for url in urls:
            if robots.allows(url, crawler):
                by_words.setdefault(told_words(robots.terms(crawler).at(url)), []).append(url)
        for words, same in by_words.items():
            where = tuple(same) if len(same) < len(urls) else ()
            alike.setdefault((words, where), []).append(crawler.token)
    text.gap()
    for (words, where), tokens in alike.items():
        place = f" for {listing([shorten(url) for url in where], 4)}" if where else ""
        who = name_crawlers(robots.catalogue, tokens)
        text.add(f"Told {words or 'no usage preference'}{place}: {who}.")


def add_delays(text: Text, robots: Robots, crawlers: Sequence[Crawler]) -> None:
    asked: dict[tuple[int, str], list[str]] = {}
    for crawler in crawlers:
        if record := robots.delay_record(crawler):
            asked.setdefault(record, []).append(crawler.token)
    for (line, seconds), tokens in asked.items():
        entries = filter(None, map(robots.catalogue.entry, tokens))
        deaf = [entry.token for entry in entries if entry.crawl_delay == "no"]
        who = name_crawlers(robots.catalogue, tokens)
        unit = "second" if float(seconds) == 1 else "seconds"
        words = f"Crawl-delay: line {line} asks {who} for {seconds} {unit} between requests."
        if deaf:
            verb = "ignores" if len(deaf) == 1 else "ignore"
            words += f" {name_each(robots.catalogue, deaf, 3)} {verb} that."
        text.gap()
        text.add(words)


def add_caveats(
    text: Text, catalogue: Catalogue, crawlers: Sequence[Crawler], files: Sequence[Robots]
) -> None:
    by_caveat: dict[str, list[str]] = {}
    for crawler in crawlers:
        is_down = any(robots.policy(crawler).unreachable for robots in files)
        if caveat := caveat_for(catalogue, crawler.token, is_down):
            by_caveat.setdefault(caveat, []).append(crawler.token)
    text.gap()
    for caveat, tokens in by_caveat.items():
        subject = tokens[0] if len(tokens) == 1 else f"Each of {name_each(catalogue, tokens, 6)}"
        text.add(f"{subject} {caveat}.", style="note")
    if any(robots.states_preferences for robots in files):
        text.add(WHO_HONOURS, style="note")
