"""Self-contained, printable reports."""

from collections.abc import Sequence
from datetime import date

from maycrawl.outcome import Problem, gaps_in, messages
from maycrawl.reports.escaping import printable
from maycrawl.version import __version__
from maycrawl.wording import count


def html_page(template: str, problems: Sequence[Problem], **values: object) -> str:
    # The other formats start sooner without these.
    from jinja2 import Environment, PackageLoader, StrictUndefined

    from maycrawl.reports import audit_summary, findings

    environment = Environment(
        loader=PackageLoader("maycrawl.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    page = environment.get_template(template).render(
        summary_of=audit_summary,
        findings=findings,
        count=count,
        errors=messages(problems, "error"),
        warnings=messages(problems, "warning"),
        problems=problems,
        gaps=list(dict.fromkeys(gap.what for gap, _ in gaps_in(problems) if gap.what)),
        version=__version__,
        today=date.today(),
        **values,
    )
    return page.encode("ascii", "xmlcharrefreplace").decode()  # the same in any console encoding
