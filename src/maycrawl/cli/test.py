import time
from collections.abc import Callable, Sequence

import click

from maycrawl.analysis.expectations import Expectation
from maycrawl.cli import options
from maycrawl.cli.output import finish, note, warn
from maycrawl.errors import FetchError, InputError
from maycrawl.protocol.urls import resolve_url
from maycrawl.reports import gate
from maycrawl.sources.config import load_config
from maycrawl.sources.files import STDIN
from maycrawl.sources.gate import GateResult, check_file, with_deploy_checks
from maycrawl.sources.network import Network
from maycrawl.sources.robots_file import RobotsFile, load_robots

_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 10.0


@click.command("test", short_help="The CI gate: prove that your expectations hold.")
@options.config_option
@options.robots_option(help="Test this, not the configuration's robots.")
@click.option("--env", metavar="NAME", help="Use the configuration's [env.NAME].")
@click.option("--live", is_flag=True, help="Test the site's file, and compare it with robots.")
@click.option("--site", metavar="URL", help="The site for --live, if not the configuration's.")
@click.option(
    "--wait",
    type=click.FloatRange(0, 86_400),
    default=0,
    metavar="SECONDS",
    help="With --live, keep trying for this long.",
)
@options.crawler_option(
    "--agent", "agents", "Who must be allowed the URL sources. Default: Googlebot and Bingbot."
)
@click.option("--verbose", is_flag=True, help="Also list the checks that pass.")
@options.format_option("junit", "github")
@options.evidence_options
@options.network_options
def command(
    config_path: str | None,
    source: str | None,
    env: str | None,
    live: bool,
    site: str | None,
    wait: float,
    agents: Sequence[str],
    verbose: bool,
    output: str,
    url_sources: options.UrlSources,
    network: Network,
) -> None:
    """Check robots.txt against maycrawl.toml, and that it does not block the whole site.

    Every URL from --urls, --log or --sitemap must be allowed too. Exits with 0 if all checks
    pass, 1 if any fails, and 2 if there is no answer.

    \b
    Examples:
      maycrawl test --robots public/robots.txt
      maycrawl test --env production --live --wait 120
    """
    options.only_one_stdin(source, config_path, *url_sources.given)
    if (wait or site) and not live:
        raise InputError("--wait and --site go with --live.")
    if wait and STDIN in url_sources.given:
        raise InputError("--wait reads the URLs again on each try, so they cannot come from -.")
    if agents and not (url_sources.given or url_sources.declared):
        raise InputError("--agent goes with --urls, --log or --sitemap.")
    environment = load_config(config_path).environment(env)
    source, site = source or environment.robots, site or environment.site
    crawlers = options.crawlers_for(agents or ("Googlebot", "Bingbot"))

    def check(file: RobotsFile) -> GateResult:
        evidence = url_sources.evidence(network, file)
        if evidence is None:
            return check_file(file, environment, network)
        lists = {f"the {evidence.noun}s": lambda: evidence.governed_by(file)}
        with options.reading(evidence):
            result = check_file(
                file, environment, network, [Expectation(crawlers, allow_lists=lists)]
            )
        return result._replace(errors=[*result.errors, *evidence.log.errors])

    if live:
        if not site:
            raise InputError("--live needs a site: set it in maycrawl.toml, or give --site.")
        network.name_site(site)
        url = resolve_url(site)
        repository = load_robots(source, network) if source else None
        result = _until_passed(
            lambda: with_deploy_checks(check(load_robots(url, network)), repository), wait
        )
    elif source := source or site:
        result = check(load_robots(source, network))
    else:
        raise InputError("Nothing to test. Give --robots, or run `maycrawl init SOURCE` first.")

    warn(*result.warnings)
    renderers = {"json": gate.gate_json, "junit": gate.gate_junit, "github": gate.gate_annotations}
    click.echo(
        renderers[output](result) if output in renderers else gate.gate_text(result, verbose)
    )
    finish(not result.passed, result.errors)


def _until_passed(attempt: Callable[[], GateResult], wait: float) -> GateResult:
    deadline, pause = time.monotonic() + wait, _FIRST_PAUSE
    while True:
        is_last = time.monotonic() >= deadline
        try:
            result = attempt()
            if result.passed or is_last:
                return result
        except FetchError:
            if is_last:
                raise
        left = max(deadline - time.monotonic(), 0)
        note(f"Not there yet; trying for {left:.0f} more seconds.")
        time.sleep(min(pause, left))
        pause = min(pause * 2, _LONGEST_PAUSE)
