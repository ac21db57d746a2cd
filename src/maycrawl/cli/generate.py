from collections.abc import Sequence

import click

from maycrawl.cli import options
from maycrawl.cli.output import note, write_bytes
from maycrawl.crawlers.catalogue import entry_for
from maycrawl.crawlers.lookup import expand
from maycrawl.edit.access import AccessChange, change_access
from maycrawl.edit.fresh import PRESETS, fresh_file
from maycrawl.errors import InputError
from maycrawl.reports.data import to_json
from maycrawl.reports.diff import diff_fields
from maycrawl.sources.network import Network
from maycrawl.sources.writing import replace_file
from maycrawl.wording import listing


@click.command("generate", short_help="Write a robots.txt, or block and allow crawlers in one.")
@click.option("--from", "source", type=options.FILE, metavar="SOURCE", help="The file to edit.")
@options.crawler_option("--block", "block", "Shut out this token or @set. Repeatable.")
@options.crawler_option("--allow", "allow", "Let it in, keeping the shared * blocks. Repeatable.")
@click.option("--preset", type=click.Choice(list(PRESETS)), help="Start from a platform's rules.")
@click.option("--disallow", multiple=True, metavar="PATH", help="Block this for all. Repeatable.")
@click.option("--sitemap", "sitemaps", multiple=True, metavar="URL", help="Declare a sitemap.")
@click.option("--staging", is_flag=True, help="Block every crawler from everything.")
@click.option("--write", is_flag=True, help="Replace the --from file, instead of printing.")
@options.format_option()
@options.network_options
def command(
    source: str | None,
    block: Sequence[str],
    allow: Sequence[str],
    preset: str | None,
    disallow: Sequence[str],
    sitemaps: Sequence[str],
    staging: bool,
    write: bool,
    output: str,
    network: Network,
) -> None:
    """Print a new robots.txt, or an edited one, after proving that the named crawlers get what
    was asked and that nobody else is affected.

    \b
    Examples:
      maycrawl generate --preset wordpress --block @ai-training
      maycrawl generate --from robots.txt --block @ai --allow @ai-search --write
    """
    if source and (preset or disallow or sitemaps or staging):
        raise InputError("--from takes only --block and --allow; the rest is for a new file.")
    file = options.load_and_warn(source, network) if source else None
    if write and not (file and file.path):
        raise InputError("--write needs a local file given with --from.")
    if file and not file.robots.exists and file.robots.status not in (404, 410):
        raise InputError(
            f"{file.label} answered HTTP {file.robots.status}: there is no file to edit."
        )
    if file and file.response and file.response.truncated:
        raise InputError(f"{file.label} is too large to fetch whole. Edit a local copy.")
    start = file.robots if file else fresh_file(preset, disallow, sitemaps, staging)
    change = change_access(start, block, allow)

    if block or allow:
        _tell(change, block, allow)
    if write and file and file.path and change.robots.body != start.body:
        replace_file(file.path, change.robots.body, expected=start.body)
        note(f"Wrote {file.path}.")
    if output == "json":
        text = change.robots.body.decode("utf-8", "replace")
        click.echo(
            to_json({"robots": text, "followers": change.followers, **diff_fields(change.diff)})
        )
    elif not write:
        write_bytes(change.robots.body)


def _tell(change: AccessChange, block: Sequence[str], allow: Sequence[str]) -> None:
    note(f"Proved: {change.diff.headline}")
    opened = [c.example for c in change.diff.changes if c.direction == "opened" and not c.sweeping]
    if opened:
        note(f"Allowing drops the crawlers' own blocks, which opens {listing(opened, 4)}.")
    blocked = expand(block)
    named = [crawler for crawler in expand(allow) if crawler not in blocked]
    if limited := [c.token for c in named if not change.robots.allows("/", c)]:
        note(f"The shared * rules still apply, and block the home page for {listing(limited)}.")
    if change.followers:
        note(
            f"Also changed, as they fall back to a named crawler: {listing(change.followers, 12)}."
        )
    entries = [entry_for(crawler.token) for crawler in blocked]
    if ignoring := [entry.token for entry in entries if entry and entry.may_ignore]:
        note(f"May ignore the file all the same: {listing(ignoring)}.")
