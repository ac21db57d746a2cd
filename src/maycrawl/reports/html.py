"""Self-contained, printable reports."""

from datetime import date

from jinja2 import Environment, PackageLoader, StrictUndefined

from maycrawl.analysis.diff import Diff
from maycrawl.reports import audit, diff
from maycrawl.reports.escaping import printable
from maycrawl.version import __version__
from maycrawl.wording import line_list


def _render(template: str, **values: object) -> str:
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
        diff=diff,
        line_list=line_list,
        version=__version__,
        today=date.today(),
        **values,
    )
    return page.encode("ascii", "xmlcharrefreplace").decode()  # the same in any console encoding


def audit_html(report: audit.AuditReport) -> str:
    return _render("audit.html", report=report)


def diff_html(result: Diff, old: str, new: str, unit: str | None = None) -> str:
    return _render("diff.html", result=result, old=old, new=new, unit=unit)
