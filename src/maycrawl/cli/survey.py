from collections.abc import Sequence
from functools import partial

import click

from maycrawl.app.project import Project
from maycrawl.app.survey.run import SurveyOptions, SurveySources, survey
from maycrawl.cli import options
from maycrawl.cli.output import finish_as
from maycrawl.reports.survey import survey_html, survey_json, survey_text
from maycrawl.reports.survey_tables import survey_csv, writer_for

_MOST_ROWS = {"text": 60, "html": 5000, "json": 100_000, "csv": 100_000}


@click.command("survey")
@click.argument("sites", nargs=-1, metavar="[SITE]...")
@options.files_option("--sites", "site_lists", "FILE", "A list, CSV or workbook of sites.")
@options.site_column_option
@click.option("--allow-private", is_flag=True, help="Let a list name hosts on your own network.")
@options.files_option("--files", "folders", "DIR", "A folder of saved files, named by host.")
@options.files_option("--warc", "warcs", "FILE", "A WARC file, glob, URL or paths listing.")
@options.agent_option("Judge only for", "all")
@click.option("--audit", is_flag=True, help="Also list each site's findings.")
@click.option(
    "--output",
    "table",
    type=click.Path(readable=False),
    metavar="FILE",
    help="Write the rows to a .csv, .csv.gz or .parquet file.",
)
@options.scheduler_option
@options.config_option
@click.option("--verbose", is_flag=True, help="Show every site, and every crawler's totals.")
@options.format_option("csv", "html")
@options.project_options
def command(
    sites: Sequence[str],
    site_lists: Sequence[str],
    column: str | None,
    allow_private: bool,
    folders: Sequence[str],
    warcs: Sequence[str],
    agents: Sequence[str],
    audit: bool,
    table: str | None,
    verbose: bool,
    output: str,
    project: Project,
) -> None:
    """Give one row for each site, with each crawler's standing, and totals for each crawler.

    Without a source, it takes the sites of maycrawl.toml. An interrupted run goes on where it
    stopped. Exits with 0, or with 2 if the result is incomplete.

    \b
    Examples:
      maycrawl survey www.example.com www.example.org --agent @ai-training
      maycrawl survey --sites clients.xlsx --audit --format html > clients.html
      maycrawl survey --warc robotstxt.paths.gz --output sites.parquet
    """
    if table and output == "csv":
        raise click.UsageError("With --output, the rows go there. Leave out --format csv.")
    with options.progress_bar("Surveying") as on_progress:
        settings = SurveyOptions(
            agents=agents,
            audit=audit,
            allow_private=allow_private,
            column=column,
            output=table,
            write=writer_for(table) if table else None,
            most_rows=_MOST_ROWS["json" if verbose and output == "text" else output],
            needs_all_rows=output in ("json", "csv"),
            on_progress=on_progress,
        )
        outcome = survey(project, SurveySources(sites, site_lists, folders, warcs), settings)
    text = partial(survey_text, verbose=verbose)
    finish_as(output, outcome, text=text, json=survey_json, csv=survey_csv, html=survey_html)
