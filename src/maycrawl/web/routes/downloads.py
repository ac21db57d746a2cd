"""Files to take away."""

from maycrawl.app.check import Verdicts
from maycrawl.app.init import config_of_verdicts
from maycrawl.app.project import Project
from maycrawl.errors import InputError
from maycrawl.outcome import Outcome
from maycrawl.reports.as_html import as_html
from maycrawl.reports.client_report import client_report
from maycrawl.reports.diff import diff_report
from maycrawl.reports.verdict_rows import check_csv
from maycrawl.web import requests
from maycrawl.web.attachments import Attachments
from maycrawl.web.replies import Download
from maycrawl.web.routes.analysis import audit_of, comparison_of, sides_of
from maycrawl.web.routes.verdicts import urls_shown, verdicts_of
from maycrawl.web.settings import MOST_CSV_ROWS


def _file(name: str, text: str, encoding: str = "utf-8") -> Download:
    return Download(name, text.encode(encoding, "replace"))


def _grid(
    request: requests.CheckRequest, project: Project, files: Attachments
) -> Outcome[Verdicts]:
    outcome = verdicts_of(request, project, files)
    if not outcome.result.totals:
        raise InputError(" ".join(outcome.errors))
    return outcome


def robots(request: requests.DraftRequest, project: Project) -> Download:
    if request.live and request.live.truncated:
        raise InputError(
            "Only the start of this file was loaded, so a download would lose the rest."
        )
    if not (file := request.robots.parsed(project.catalogue)).exists:
        raise InputError(f"The site answered HTTP {file.status}, so there is no file to download.")
    return Download("robots.txt", file.body)


def results(request: requests.CheckRequest, project: Project, files: Attachments) -> Download:
    outcome = _grid(request, project, files)
    urls = urls_shown(outcome.result, request.only_blocked)
    if urls * len(outcome.result.crawlers) > MOST_CSV_ROWS:
        raise InputError(
            f"That is over {MOST_CSV_ROWS:,} rows. Choose fewer crawlers, or only blocked URLs."
        )
    # Excel reads UTF-8 only after a byte order mark.
    return _file("results.csv", "".join(check_csv(outcome, request.only_blocked)), "utf-8-sig")


def config(request: requests.CheckRequest, project: Project, files: Attachments) -> Download:
    made = config_of_verdicts(
        project, request.file(project), _grid(request, project, files), request.site
    )
    return _file(made.result.path, made.result.text)


def audit_report(
    request: requests.DraftAndUrlsRequest, project: Project, files: Attachments
) -> Download:
    outcome = audit_of(request, project, files, for_a_client=True)
    return _file("robots-audit.html", as_html(client_report(outcome)))


def changes_report(request: requests.DiffRequest, project: Project, files: Attachments) -> Download:
    outcome = comparison_of(request, project, files, *sides_of(request, project), in_depth=True)
    return _file("robots-changes.html", as_html(diff_report(outcome)))
