"""Self-contained, printable reports."""

import base64
import hashlib
from collections.abc import Sequence
from datetime import date
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from maycrawl.app.audit import Audit
from maycrawl.app.diff import Comparison
from maycrawl.app.logs import Traffic
from maycrawl.app.survey.rows import LEVELS
from maycrawl.app.survey.run import Survey
from maycrawl.app.walking import SiteReport
from maycrawl.catalogue.entries import KINDS, PURPOSES
from maycrawl.judge.auditing.headings import heading_of
from maycrawl.judge.auditing.registry import CHECKS
from maycrawl.outcome import Outcome, Problem, gaps_in, messages
from maycrawl.reports import audit, audit_summary, diff, findings, logs, survey
from maycrawl.reports.crawl import all_clear_words, rule_rows, summary_words
from maycrawl.reports.escaping import printable
from maycrawl.version import __version__
from maycrawl.wording import count, line_list


def _render(template: str, problems: Sequence[Problem], **values: object) -> str:
    environment = Environment(
        loader=PackageLoader("maycrawl.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    page = environment.get_template(template).render(
        audit=audit,
        summary_of=audit_summary,
        count=count,
        heading_of=heading_of,
        diff=diff,
        findings=findings,
        errors=messages(problems, "error"),
        warnings=messages(problems, "warning"),
        problems=problems,
        gaps=list(dict.fromkeys(gap.what for gap, _ in gaps_in(problems) if gap.what)),
        line_list=line_list,
        version=__version__,
        today=date.today(),
        **values,
    )
    return page.encode("ascii", "xmlcharrefreplace").decode()  # the same in any console encoding


def audit_html(outcome: Outcome[Audit]) -> str:
    report = outcome.result
    return _render(
        "audit.html",
        audit_summary.without_folder(outcome.problems, report),
        report=report,
        kinds=KINDS,
        all_findings=report.findings,
        robots=report.robots,
        catalogue=report.robots.catalogue,
    )


def crawl_html(outcome: Outcome[SiteReport]) -> str:
    seen, found, file = outcome.result
    return _render(
        "crawl.html",
        outcome.problems,
        summary=summary_words(outcome.result),
        rules=rule_rows(seen),
        all_clear=all_clear_words(seen),
        all_findings=found,
        catalogue=seen.robots.catalogue,
        robots=file.robots if file else None,
    )


def logs_html(outcome: Outcome[Traffic]) -> str:
    traffic, judging = outcome.result, outcome.result.judged_by.files
    return _render(
        "logs.html",
        outcome.problems,
        summary=logs.summary_words(traffic),
        method=logs.method_words(traffic),
        overview=logs.overview(traffic, traffic.agents[:100]),
        more=max(len(traffic.agents) - 100, 0),
        details=logs.details(traffic, 12, 12),
        all_findings=traffic.findings,
        catalogue=traffic.catalogue,
        robots=judging.today if judging else None,
    )


def survey_html(outcome: Outcome[Survey]) -> str:
    result, shown = outcome.result, survey.columns(outcome.result, 40)
    script = files("maycrawl.reports").joinpath("templates/survey.js").read_text("ascii")
    totals = dict(result.totals.by_crawler())
    ids = {id for row in result.rows for id, severity in row.verdict.findings if severity != "info"}
    return _render(
        "survey.html",
        outcome.problems,
        survey=survey,
        result=result,
        shown=shown,
        levels=LEVELS,
        totals={token: totals[token] for token in shown.values()},
        entries={token: result.catalogue.entry(token) for token in shown.values()},
        purposes=PURPOSES,
        checks=[check for check in CHECKS.values() if check.id in ids],
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def diff_html(outcome: Outcome[Comparison]) -> str:
    old, new, result, _ = outcome.result
    others = diff.other_sections(outcome.result)
    return _render("diff.html", outcome.problems, result=result, old=old, new=new, others=others)


def no_answer_html(problem: Problem) -> str:
    return _render("base.html", [problem])
