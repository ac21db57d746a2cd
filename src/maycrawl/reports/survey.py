"""The output of `survey`."""

import base64
import hashlib
import json
from collections.abc import Iterator
from functools import lru_cache
from importlib.resources import files

from maycrawl.app.survey.rows import LEVELS, TOLD, SiteRow
from maycrawl.app.survey.run import Survey
from maycrawl.catalogue.entries import DEFAULT_TOKENS, GUARDED_TOKENS, PURPOSES
from maycrawl.judge.auditing.headings import heading_of
from maycrawl.masking import masked
from maycrawl.outcome import Outcome
from maycrawl.protocol.statements import USES
from maycrawl.reports import json_types
from maycrawl.reports.data import document, json_in_pieces
from maycrawl.reports.terminal import Cell, Text
from maycrawl.reports.trouble import add_trouble
from maycrawl.site.served import kind_of
from maycrawl.wording import count, listing, share, shorten

MARKS = {"o": ".", "p": "~", "b": "X", "n": "-", "u": "!", "r": "?", "k": "?"}
_STYLES = {"b": "bad", "u": "warn", "r": "warn", "k": "warn"}
_MOST_COLUMNS, _LONGEST_SITE = 14, 30
_TOLD_BY_THE_NOTE = ("server-error", "access-denied")
_UNANSWERED = {"no response": "gave no response", "not known": "could not be judged"}


def columns(survey: Survey, most: int) -> dict[int, str]:
    """The crawlers that a matrix shows, by position: the main ones, or those asked for."""
    tokens = survey.totals.tokens
    if not survey.is_narrowed:
        return {tokens.index(token): token for token in DEFAULT_TOKENS}
    ranked = sorted(range(len(tokens)), key=lambda n: tokens[n] not in DEFAULT_TOKENS)
    return {number: tokens[number] for number in sorted(ranked[:most])}


def summary_words(survey: Survey) -> list[str]:
    totals = survey.totals
    states, by_crawler = totals.states, dict(totals.by_crawler())
    unanswered = [f"{n:,} {words}" for state, words in _UNANSWERED.items() if (n := states[state])]
    of_which = f", of which {listing(unanswered)}" if unanswered else ""
    words = [f"Surveyed {count(states.total(), 'site')}{of_which}."]
    shut = [(token, by_crawler.get(token, {}).get("blocked")) for token in GUARDED_TOKENS]
    words += [f"{token} is shut out of {count(n, 'site')}." for token, n in shut if n]
    if failing := sum(n for status, n in totals.statuses.items() if status >= 500):
        words.append(
            f"{count(failing, 'site')} answered with a server error. That counts as blocked for "
            "every crawler, whatever the file would say."
        )
    if refusing := sum(n for status, n in totals.statuses.items() if kind_of(status) == "refused"):
        words.append(
            f"{count(refusing, 'site')} refused the request for robots.txt. That counts as open, "
            "but crawlers may be served rules."
        )
    stated = [
        f"{use}={answer} on {count(n, 'site')}"
        for (use, answer), n in sorted(totals.preferences.items())
    ]
    if stated:
        words.append(f"Usage preferences: {listing(stated, 9)}.")
    if survey.output:
        words.append(f"The rows are in {survey.output}.")
    return words


def site_name(row: SiteRow) -> str:
    return row.site.removeprefix("https://")


def _serious_findings(row: SiteRow) -> list[str]:
    return list(dict.fromkeys(id for id, severity in row.verdict.findings if severity != "info"))


def _stated(row: SiteRow) -> str:
    return ", ".join(f"{use}={answer}" for use, answer in row.verdict.preferences.items())


def remarks(row: SiteRow) -> list[str]:
    """What a row holds besides its standings, in words."""
    note = "The site gave no response." if row.state == "no response" else row.verdict.note
    unsaid = (id for id in _serious_findings(row) if id not in _TOLD_BY_THE_NOTE)
    who = {"crawler-blocked": f": {row.verdict.shut_out}"}
    titles = (f"{heading_of(id).title}{who.get(id, '')}." for id in unsaid)
    return list(filter(None, [note, _stated(row), *titles]))


def survey_text(outcome: Outcome[Survey], verbose: bool) -> str:
    survey, text = outcome.result, Text()
    headline, *more = summary_words(survey)
    text.add(headline, style="title")
    for words in more:
        text.add(words)
    shown = columns(survey, _MOST_COLUMNS)
    if survey.rows:
        _add_matrix(text, survey, shown)
    if survey.totals.states["answered"]:
        _add_totals(text, survey, None if verbose or survey.is_narrowed else list(shown.values()))
    if common := survey.totals.findings.most_common(None if verbose else 8):
        text.gap()
        text.table([["Finding", "Sites"], *([id, f"{n:,}"] for id, n in common)], has_header=True)
    add_trouble(text, outcome.problems)
    return str(text)


def _add_matrix(text: Text, survey: Survey, shown: dict[int, str]) -> None:
    names = [shorten(site_name(row), _LONGEST_SITE) for row in survey.rows]
    widths = [max(4, *map(len, names)) + 2, 5, *[2] * len(shown)]
    text.gap()
    for place, token in enumerate(shown.values()):
        text.row([("", None), ("| " * place + token, None)], [widths[0] + widths[1], 0])
    text.row([("Site", "title"), ("HTTP", "title"), *[("|", None)] * len(shown)], widths)
    for name, row in zip(names, survey.rows, strict=True):
        codes = [row.verdict.levels[number] for number in shown]
        marks: list[Cell] = [(MARKS[code], _STYLES.get(code)) for code in codes]
        text.row([(name, None), (str(row.status or "-"), None), *marks], widths)
        said = list(
            filter(None, [row.verdict.note, _stated(row), ", ".join(_serious_findings(row))])
        )
        if said and row.status != 404:
            text.add(" ".join(words.removesuffix(".") + "." for words in said), 4, style="note")
    if more := survey.totals.states.total() - len(survey.rows):
        text.add(f"And {more:,} more; --verbose shows them, and --output saves them.")
    used = {row.verdict.levels[number] for row in survey.rows for number in shown}
    text.gap()
    text.add("   ".join(f"{MARKS[code]} {level}" for code, level in LEVELS.items() if code in used))


def _add_totals(text: Text, survey: Survey, only: list[str] | None) -> None:
    totals = dict(survey.totals.by_crawler())
    shown = {token: totals[token] for token in only or totals}
    levels = ["blocked", "partly blocked", "open"]
    for level in ("no preference", "undecided"):
        if any(level in counts for counts in shown.values()):
            levels.append(level)
    table = [["Crawler", "Share blocked", *map(str.capitalize, levels)]]
    for token, counts in shown.items():
        blocked = share(counts.get("blocked", 0), survey.totals.states["answered"])
        table.append([token, blocked, *(f"{counts.get(level, 0):,}" for level in levels)])
    text.gap()
    text.table(table, has_header=True)


def survey_html(outcome: Outcome[Survey]) -> str:
    from maycrawl.judge.auditing.registry import CHECKS  # the other formats start sooner so
    from maycrawl.reports.as_html import as_html
    from maycrawl.reports.blocks import Paragraph, Report, paragraphs

    survey, shown = outcome.result, columns(outcome.result, 40)
    script = files("maycrawl.reports").joinpath("templates/survey.js").read_text("ascii")
    totals = dict(survey.totals.by_crawler())
    ids = {id for row in survey.rows for id in _serious_findings(row)}
    headline, *more = summary_words(survey)
    blocks = [Paragraph(headline, "lead"), *paragraphs(more)]
    return as_html(
        Report("Who may crawl these sites", blocks, outcome.problems),
        template="survey.html",
        result=survey,
        shown=shown,
        levels=LEVELS,
        totals={token: totals[token] for token in shown.values()},
        entries={token: survey.catalogue.entry(token) for token in shown.values()},
        purposes=PURPOSES,
        checks=[check for check in CHECKS.values() if check.id in ids],
        site_name=site_name,
        remarks=remarks,
        heading_of=heading_of,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def survey_json(outcome: Outcome[Survey]) -> Iterator[str]:
    """In pieces, with one line for each site."""
    survey, totals = outcome.result, outcome.result.totals
    fields: json_types.SurveyJson = {
        **document(outcome.problems),
        "totals": dict(totals.by_crawler()),
        "states": dict(totals.states),
        "statuses": {str(status): n for status, n in sorted(totals.statuses.items())},
        "preferences": {
            use: {answer: n for (its, answer), n in totals.preferences.items() if its == use}
            for use in USES
        },
        "findings": dict(totals.findings.most_common()),
        "parts": {"all": survey.parts, "resumed": survey.resumed_parts, "lost": survey.lost_parts},
        "sites": [],
    }

    @lru_cache(maxsize=2000)
    def access(levels: str) -> str:
        return json.dumps(dict(zip(totals.tokens, map(LEVELS.get, levels), strict=True)))

    def line(row: SiteRow) -> str:
        """Standings are most of it, and many sites have the same."""
        before, _, after = json.dumps(_site_json(row, survey)).rpartition("{}")
        return before + access(row.verdict.levels) + after

    return json_in_pieces(fields, map(line, survey.rows))


def _site_json(row: SiteRow, survey: Survey) -> json_types.SurveyedSiteJson:
    verdict = row.verdict
    told = zip([*survey.totals.tokens, "*"], verdict.told, strict=False) if verdict.told else ()
    return {
        "site": masked(row.site),
        "state": row.state,
        "status": row.status,
        "note": masked(verdict.note) if verdict.note else verdict.note,
        "preferences": {str(use): answer for use, answer in verdict.preferences.items()},
        "uses": {t: {str(use): str(a) for use, a in TOLD[c].items()} for t, c in told if TOLD[c]},
        "findings": list(dict.fromkeys(id for id, _ in verdict.findings)),
        "access": {},
    }
