import os
from collections.abc import Sequence

import click

from maycrawl.auditing.access import preferences, who_gets_in
from maycrawl.auditing.findings import SEVERITIES
from maycrawl.auditing.registry import CHECKS, known_ids
from maycrawl.auditing.repair import Repair, repair
from maycrawl.auditing.run import findings_in, is_incomplete
from maycrawl.auditing.subject import Subject
from maycrawl.auditing.usage import Usage
from maycrawl.cli import options
from maycrawl.cli.output import finish, write_bytes
from maycrawl.edit.patch import unified_patch
from maycrawl.errors import InputError
from maycrawl.protocol.urls import origin_of
from maycrawl.reports import audit as reports
from maycrawl.reports.code_scanning import audit_annotations, audit_sarif
from maycrawl.reports.data import to_json
from maycrawl.reports.diff import add_diff, diff_fields
from maycrawl.reports.terminal import Text
from maycrawl.sources.config import load_config
from maycrawl.sources.files import STDIN, as_url
from maycrawl.sources.network import Network
from maycrawl.sources.probes import live_facts
from maycrawl.sources.robots_file import RobotsFile, load_robots
from maycrawl.sources.writing import replace_file

_SAFE_FIXES = "safe"


@click.command("audit", short_help="What is wrong with this file, and who gets in?")
@click.argument("source", type=options.FILE, required=False)
@click.option(
    "--fix",
    "fixes",
    is_flag=False,
    flag_value=_SAFE_FIXES,
    multiple=True,
    metavar="[ID]",
    shell_complete=options.complete_check_id,
    help="Apply the fixes that change no verdict, or with an ID that check's fix.",
)
@click.option("--dry-run", is_flag=True, help="With --fix, print the patch and write nothing.")
@click.option(
    "--fail-on",
    type=click.Choice([*SEVERITIES, "never"]),
    default="error",
    help="The mildest finding that gives exit status 1. Default: error.",
)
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
@click.option("--verbose", is_flag=True, help="Show info findings in full.")
@options.format_option("markdown", "html", "sarif", "github")
@options.evidence_options
@options.network_options
def command(
    source: str | None,
    fixes: Sequence[str],
    dry_run: bool,
    fail_on: str,
    ignore: Sequence[str],
    config_path: str | None,
    variants: bool,
    as_crawlers: bool,
    verbose: bool,
    output: str,
    url_sources: options.UrlSources,
    network: Network,
) -> None:
    """Show who gets in, and find the mistakes that cost traffic.

    SOURCE defaults to the robots of maycrawl.toml. Exits with 0 if there is no error, 1 if there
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
    config = load_config(config_path)
    ignored = known_ids(ignore) + known_ids(config.ignore, f"{config.path}, ignore: ")
    if not (source := source or config.default.robots):
        raise InputError("Nothing to audit. Give a file, - or a site's URL.")
    options.only_one_stdin(source, *url_sources.given)
    file = load_robots(source, network)
    is_configured = source == config.default.robots and config.default.site
    site = file.origin or (origin_of(config.default.site or "") if is_configured else None)
    live = live_facts(file, network, variants, as_crawlers)

    repaired = _repair(file, site, fixes, ignored, dry_run) if fixes else None
    if repaired and output != "json":
        _tell_repair(file, repaired, dry_run, to_stderr=dry_run or output != "text")
    robots = repaired.robots if repaired and not dry_run else file.robots
    evidence, usage = url_sources.evidence(network, file), None
    if evidence:
        with options.reading(evidence):
            usage = Usage(robots, evidence.governed_by(file))
        usage.unit = evidence.unit
    subject = Subject(robots, live, site, usage)
    findings = findings_in(subject, ignored)
    report = reports.AuditReport(
        file.label, robots, findings, who_gets_in(subject), preferences(subject)
    )

    if output == "json":
        fixed = {"fixed": _repair_fields(file, repaired, dry_run)} if repaired else {}
        click.echo(to_json(reports.audit_fields(report) | fixed))
    elif repaired and dry_run:
        write_bytes(unified_patch(file.path or "robots.txt", file.robots, repaired.robots))
    else:
        click.echo(_render(report, file, output, verbose))
    errors = evidence.log.errors if evidence else []
    errors += ["The audit is incomplete: see the finding undecided."] * is_incomplete(findings)
    failing = () if fail_on == "never" else SEVERITIES[: SEVERITIES.index(fail_on) + 1]
    finish(any(finding.severity in failing for finding in findings), errors)


def _names_a_source(value: str) -> bool:
    is_id = value in (_SAFE_FIXES, *CHECKS)
    return not is_id and bool(
        value == STDIN or "." in value or os.path.lexists(value) or as_url(value)
    )


def _repair(
    file: RobotsFile, site: str | None, fixes: Sequence[str], ignored: list[str], dry_run: bool
) -> Repair:
    if not file.path and not dry_run:
        raise InputError(f"Cannot write to {file.label}. Use --dry-run to see the patch.")
    ids = known_ids(fix for fix in fixes if fix != _SAFE_FIXES)
    repaired = repair(Subject(file.robots, site=site), ids, ignored, safe=_SAFE_FIXES in fixes)
    if file.path and repaired.applied and not dry_run:
        replace_file(file.path, repaired.robots.body, expected=file.robots.body)
    return repaired


def _tell_repair(file: RobotsFile, repaired: Repair, dry_run: bool, to_stderr: bool) -> None:
    text = Text()
    for id in repaired.applied:
        text.add(f"{'Would fix' if dry_run else 'Fixed'} {id}: {CHECKS[id].fix}.", style="good")
    if repaired.applied:
        add_diff(text, repaired.diff)
    else:
        text.add(f"Nothing to fix that way; {file.label} is unchanged.")
    click.echo(f"{text}\n", err=to_stderr)


def _repair_fields(file: RobotsFile, repaired: Repair, dry_run: bool) -> dict[str, object]:
    patch = unified_patch(file.path or "robots.txt", file.robots, repaired.robots)
    return {
        "ids": repaired.applied,
        "written": bool(repaired.applied) and not dry_run,
        "patch": patch.decode("utf-8", "replace"),
        **diff_fields(repaired.diff),
    }


def _render(report: reports.AuditReport, file: RobotsFile, output: str, verbose: bool) -> str:
    if output == "markdown":
        return reports.audit_markdown(report, verbose)
    if output == "sarif":
        return audit_sarif(file, report.findings)
    if output == "html":
        from maycrawl.reports.html import audit_html

        return audit_html(report)
    text = reports.audit_text(report, verbose, can_fix=bool(file.path))
    if output == "github":
        shown = [finding for finding in report.findings if verbose or finding.severity != "info"]
        return f"{audit_annotations(file, shown)}\n{text}".lstrip()
    return text
