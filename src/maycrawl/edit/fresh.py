"""A new robots.txt from options."""

import re
from collections.abc import Sequence

from maycrawl.catalogue.entries import Catalogue
from maycrawl.catalogue.lookup import expand
from maycrawl.edit.presets import PRESETS
from maycrawl.errors import InputError, ProofError
from maycrawl.proofs.overlay import Budget
from maycrawl.proofs.prover import Prover
from maycrawl.proofs.site_block import site_blocks
from maycrawl.proofs.witness import matches_nothing
from maycrawl.protocol.patterns import is_catch_all, matches, to_glob
from maycrawl.protocol.urls import resolve_url, without_password
from maycrawl.robots import Robots

_SEVERAL_URLS = re.compile(r"[,;]?\s+(?=https?://|/)|[,;](?=https?://)")


def fresh_file(
    catalogue: Catalogue,
    preset: str | None = None,
    disallow: Sequence[str] = (),
    sitemaps: Sequence[str] = (),
    staging: bool = False,
    site: str | None = None,
) -> Robots:
    """`site` is the origin that a sitemap's bare path is on."""
    if preset and preset not in PRESETS:
        raise InputError(f'There is no preset "{preset}".')
    if staging and (preset or disallow):
        raise InputError("--staging blocks everything, so it takes no preset and no paths.")
    for pattern in disallow:
        if not pattern.isprintable() or "#" in pattern or not pattern or matches_nothing(pattern):
            raise InputError(
                f'"{pattern}" would block no URL. Start it with /, and write a space as %20.'
            )
    lines = ["User-agent: *"]
    if staging:
        skippers = [entry for entry in catalogue if entry.skips_star]
        lines += [f"User-agent: {e.token}" for e in skippers if not e.states_preference]
        lines = ["# Staging only: never deploy this file to production.", *lines, "Disallow: /"]
    else:
        rules = [*PRESETS.get(preset or "", []), *(f"Disallow: {path}" for path in disallow)]
        lines += dict.fromkeys(rules or ["Allow: /"])
    needed = _needed_rules(preset)
    as_asked = _file(catalogue, [line for line in lines if line not in needed])
    _prove(as_asked, ["/"] if staging else disallow)
    if urls := [url for text in sitemaps for url in _SEVERAL_URLS.split(text.strip())]:
        lines += ["", *dict.fromkeys(f"Sitemap: {_sitemap_url(url, site)}" for url in urls)]
    return _file(catalogue, lines)


def kept_open(preset: str | None, disallow: Sequence[str]) -> list[str]:
    """The paths that the preset allows, although they were asked to be blocked."""
    paths = (rule.removeprefix("Allow: ") for rule in _needed_rules(preset))
    return [path for path in paths if any(matches(to_glob(asked), path) for asked in disallow)]


def _needed_rules(preset: str | None) -> list[str]:
    """What a preset leaves open, its platform needs, even below a path that was asked for."""
    return [rule for rule in PRESETS.get(preset or "", []) if rule.startswith("Allow")]


def _file(catalogue: Catalogue, lines: list[str]) -> Robots:
    return Robots(("\n".join(lines) + "\n").encode("utf-8", "surrogatepass"), 200, catalogue)


def _sitemap_url(url: str, site: str | None) -> str:
    if url.startswith("/") and not url.startswith("//"):
        if not site:
            raise InputError(
                f"Crawlers need the sitemap's full address, such as https://www.example.com{url}."
            )
        url = site + url
    return without_password(resolve_url(url))


def _prove(robots: Robots, patterns: Sequence[str]) -> None:
    """The patterns are blocked for everyone, and the site only if one of them says just that."""
    budget = Budget()
    for policy in robots.readers(expand(robots.catalogue, ["@all"], star_readers_only=True)):
        prover = Prover(policy, budget)
        for pattern in patterns:
            if missed := prover.witness_of(pattern, allowed=True):
                raise ProofError(
                    f'The new file would not block all of "{pattern}": '
                    f'"{missed.rule}" leaves {missed.path} open.'
                )
    if not any(is_catch_all(to_glob(pattern)) for pattern in patterns):
        for block in site_blocks(robots, budget):
            if block.extent != "home":
                raise ProofError(
                    f'The new file would shut crawlers out of the site, by "{block.rule}".'
                )
