import os
from collections.abc import Sequence
from functools import partial
from typing import Literal

import click

from maycrawl.app.audit import AuditOptions, Fixes, audit
from maycrawl.app.project import Project
from maycrawl.cli import options
from maycrawl.cli.output import finish, finish_as, write_bytes
from maycrawl.errors import InputError
from maycrawl.gather.readers.files import STDIN, as_url
from maycrawl.gather.readers.pictures import picture_url
from maycrawl.gather.sources import UrlSources
from maycrawl.judge.auditing.audited_file import MANY_LISTED
from maycrawl.judge.auditing.findings import Severity
from maycrawl.judge.auditing.registry import CHECKS
from maycrawl.reports.as_html import as_html
from maycrawl.reports.as_markdown import as_markdown
from maycrawl.reports.audit import audit_json, audit_text, fix_text
from maycrawl.reports.client_report import client_report
from maycrawl.reports.code_scanning import audit_annotations, audit_sarif

_SAFE_FIXES = "safe"


@click.command("audit")
@click.argument("source", type=options.FILE, required=False)
@click.option(
    "--fix",
    "fixes",
    is_flag=False,
    flag_value=_SAFE_FIXES,
    multiple=True,
    metavar="[ID]",
    shell_complete=options.complete_check_id,
    help="Edit the file. With an ID, apply that check's fix; without one, only tidy.",
)
@click.option("--dry-run", is_flag=True, help="With --fix, print the patch and write nothing.")
@options.fail_on_option
@click.option(
    "--ignore",
    multiple=True,
    metavar="ID",
    shell_complete=options.complete_check_id,
    help="Leave out this check. Repeatable.",
)
@options.config_option
@click.option("--variants", is_flag=True, help="Compare the www, bare, http and https files.")
@click.option("--as-crawlers", is_flag=True, help="Fetch again under crawlers' User-Agents.")
@click.option("--file-only", is_flag=True, help="Do not read a live site's home page and sitemaps.")
@click.option("--verbose", is_flag=True, help="Show info findings, and every case of each finding.")
@click.option("--title", metavar="TEXT", help="The heading of an HTML or Markdown report.")
@click.option("--logo", type=options.FILE, metavar="FILE", help="A picture for an HTML report.")
@options.draft_option
@options.format_option("markdown", "html", "sarif", "github")
@options.url_source_options
@options.project_options
def command(
    source: str | None,
    fixes: Sequence[str],
    dry_run: bool,
    fail_on: Severity | Literal["never"],
    ignore: Sequence[str],
    variants: bool,
    as_crawlers: bool,
    file_only: bool,
    verbose: bool,
    title: str | None,
    logo: str | None,
    output: str,
    sources: UrlSources,
    project: Project,
) -> None:
    """Show who gets in, and find the mistakes that cost traffic.

    SOURCE defaults to the file in maycrawl.toml. Exits with 0 if there is no error, 1 if there
    is, and 2 if there is no answer.

    \b
    Examples:
      maycrawl audit https://www.example.com --sitemaps
      maycrawl audit robots.txt --fix group-drops-shared-rules --dry-run
    """
    if source is None and fixes and _names_a_source(fixes[-1]):  # as in `--fix robots.txt`
        source, fixes = fixes[-1], [*fixes[:-1], _SAFE_FIXES]
    if dry_run and not fixes:
        raise InputError("--dry-run goes with --fix.")
    ids = [fix for fix in fixes if fix != _SAFE_FIXES]
    wanted = Fixes(ids, safe=_SAFE_FIXES in fixes, write=not dry_run) if fixes else None
    for_a_client = output in ("html", "markdown")
    if (title and not for_a_client) or (logo and output != "html"):
        raise InputError("--title goes with --format html or markdown, and --logo with html.")
    picture = picture_url(logo) if logo else ""
    settings = AuditOptions(
        ignore, fail_on, variants, as_crawlers, file_only, for_a_client=for_a_client
    )
    if for_a_client or verbose:
        settings = settings._replace(most_listed=MANY_LISTED)
    with options.showing_progress(sources) as sources:
        outcome = audit(project, source, sources, settings, wanted)
    if (fixed := outcome.result.fixed) and output != "json":
        told = fix_text(fixed, outcome.result.file.label)
        click.echo(f"{told}\n", err=dry_run or output != "text")
        if dry_run:
            write_bytes(fixed.patch)
            finish(outcome)
    finish_as(
        output,
        outcome,
        text=partial(audit_text, verbose=verbose),
        json=audit_json,
        markdown=lambda one: as_markdown(client_report(one, title)),
        html=lambda one: as_html(client_report(one, title), picture),
        sarif=audit_sarif,
        github=partial(audit_annotations, verbose=verbose),
    )


def _names_a_source(value: str) -> bool:
    is_id = value in (_SAFE_FIXES, *CHECKS)
    return not is_id and bool(
        value == STDIN or "." in value or os.path.lexists(value) or as_url(value)
    )
