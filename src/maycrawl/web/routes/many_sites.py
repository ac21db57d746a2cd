"""Many sites in one matrix."""

import re

from maycrawl.app.project import Project
from maycrawl.app.survey import run as app_survey
from maycrawl.app.survey.rows import LEVELS
from maycrawl.errors import InputError
from maycrawl.gather.net.robots_file import robots_url
from maycrawl.outcome import Outcome, Problem
from maycrawl.protocol.urls import with_scheme, without_password
from maycrawl.reports import survey as words
from maycrawl.reports.data import document
from maycrawl.reports.survey_tables import survey_csv
from maycrawl.web import progress, replies, requests
from maycrawl.web.settings import Settings
from maycrawl.wording import count, listing, shorten

_MOST_COLUMNS = 40


def survey(
    request: requests.SurveyRequest, project: Project, settings: Settings
) -> replies.SurveyReply:
    sites, problems = _sites_in(request.sites)
    if len(sites) > settings.most_sites:
        raise InputError(f"That is more than this server's limit of {settings.most_sites:,} sites.")
    options = app_survey.SurveyOptions(
        agents=requests.within_limit(project, request.agents),
        audit=True,
        on_progress=progress.reporter("Fetching each site's robots.txt."),
    )
    outcome = app_survey.survey(project, app_survey.SurveySources(sites), options)
    outcome = Outcome(outcome.result, [*problems, *outcome.problems])
    result, shown = outcome.result, words.columns(outcome.result, _MOST_COLUMNS)
    cut = []
    if result.is_narrowed and len(shown) < len(result.totals.tokens):
        message = f"The table shows {len(shown)} of these crawlers, and one CSV has them all."
        cut = [Problem("warning", "limit-reached", message)]
    return {
        **document([*outcome.problems, *cut]),
        "summary": words.summary_words(result),
        "agents": list(shown.values()),
        "sites": [
            {
                "site": row.site,
                "status": row.status,
                "access": [LEVELS[row.verdict.levels[number]] for number in shown],
                "remarks": words.remarks(row),
            }
            for row in result.rows
        ],
        "csv": "".join(survey_csv(outcome, list(shown))),
        "whole_csv": "".join(survey_csv(outcome))
        if len(shown) < len(result.totals.tokens)
        else None,
        "html": words.survey_html(outcome),
    }


def _sites_in(rows: tuple[str, ...]) -> tuple[list[str], list[Problem]]:
    """A row from a spreadsheet may hold a client's name beside the address."""
    sites: list[str] = []
    skipped: list[str] = []
    for row in filter(str.strip, rows):
        found = [word for word in re.split(r'[\s,;"]+', row) if _is_an_address(word)]
        sites += found
        if not found:
            skipped.append(f'"{shorten(without_password(row.strip()))}"')
    if not sites:
        raise InputError("Give the sites' addresses, one on each line, such as www.example.com.")
    message = f"Skipped {count(len(skipped), 'row')} with no valid address: {listing(skipped, 5)}."
    return sites, [Problem("warning", "rows-skipped", message)] if skipped else []


def _is_an_address(word: str) -> bool:
    try:
        return bool(with_scheme(word) and robots_url(word))
    except InputError:
        return False
