"""Blocks as one self-contained file that prints well."""

from datetime import date

from maycrawl.outcome import gaps_in, messages
from maycrawl.reports.blocks import Report, as_data
from maycrawl.reports.escaping import printable
from maycrawl.version import __version__


def as_html(report: Report, logo: str = "", template: str = "report.html", **more: object) -> str:
    """The logo is a data: URL. Another template extends report.html, and gets `more`."""
    from jinja2 import Environment, PackageLoader, StrictUndefined  # other formats start sooner

    environment = Environment(
        loader=PackageLoader("maycrawl.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    page = environment.get_template(template).render(
        title=report.title,
        logo=logo,
        blocks=as_data(list(report.blocks)),
        errors=messages(report.problems, "error"),
        warnings=messages(report.problems, "warning"),
        gaps=list(dict.fromkeys(gap.what for gap, _ in gaps_in(report.problems) if gap.what)),
        version=__version__,
        today=date.today(),
        **more,
    )
    return page.encode("ascii", "xmlcharrefreplace").decode()  # the same in any console encoding
