from collections.abc import Sequence

import click

from maycrawl.analysis.diff import Diff, diff
from maycrawl.cli import options
from maycrawl.cli.output import finish
from maycrawl.reports.data import to_json
from maycrawl.reports.diff import add_diff, diff_fields, diff_markdown
from maycrawl.reports.terminal import Text
from maycrawl.sources.network import Network


@click.command("diff", short_help="What does a change do, for every crawler and every URL?")
@click.argument("old", type=options.FILE)
@click.argument("new", type=options.FILE)
@options.crawler_option("--agent", "agents", "Only this token or @set. Repeatable.")
@click.option(
    "--fail-on",
    type=click.Choice(["blocked", "opened", "any"]),
    default="any",
    help="Which changes give exit status 1. Default: any.",
)
@click.option("--verbose", is_flag=True, help="Show every change, however many.")
@options.format_option("markdown", "html")
@options.evidence_options
@options.network_options
def command(
    old: str,
    new: str,
    agents: Sequence[str],
    fail_on: str,
    verbose: bool,
    output: str,
    url_sources: options.UrlSources,
    network: Network,
) -> None:
    """Prove that OLD and NEW treat every URL the same, or show what is newly blocked and opened.

    Each is a file, - or a site. Exits with 0 if they are equivalent, 1 if not, and 2 if there is
    no answer.

    \b
    Examples:
      maycrawl diff https://www.example.com public/robots.txt
      git show main:robots.txt | maycrawl diff - robots.txt --format markdown
    """
    options.only_one_stdin(old, new, *url_sources.given)
    crawlers = options.crawlers_for(agents) if agents else None
    before, after = (options.load_and_warn(source, network) for source in (old, new))
    evidence = url_sources.evidence(network, before, after)
    with options.reading(evidence):
        batches = evidence.governed_by(before, after) if evidence else None
        result = diff(before.robots, after.robots, crawlers, evidence=batches)
    unit = evidence.unit if evidence else None
    click.echo(render(result, output, (before.label, after.label), unit, verbose))
    is_bad = any(fail_on in ("any", change.direction) for change in result.changes)
    finish(is_bad, evidence.log.errors if evidence else ())


def render(
    result: Diff, output: str, labels: tuple[str, str], unit: str | None, verbose: bool
) -> str:
    if output == "json":
        return to_json({"old": labels[0], "new": labels[1], **diff_fields(result, unit)})
    if output == "markdown":
        return diff_markdown(result, unit)
    if output == "html":
        from maycrawl.reports.html import diff_html

        return diff_html(result, *labels, unit)
    text = Text()
    add_diff(text, result, unit, everything=verbose)
    return str(text)
