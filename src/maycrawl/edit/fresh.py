"""A new robots.txt from options."""

from collections.abc import Sequence

from maycrawl.analysis.expectations import Expectation, matches_nothing, run_checks
from maycrawl.crawlers.catalogue import USAGE_TOKEN, catalogue
from maycrawl.crawlers.lookup import expand
from maycrawl.errors import InputError, ProofError
from maycrawl.protocol.urls import resolve_url
from maycrawl.robots import Robots, parse

# Private pages and endless searches only: never styles, scripts or images.
PRESETS = {
    "wordpress": ["Disallow: /wp-admin/", "Allow: /wp-admin/admin-ajax.php"],
    "woocommerce": [
        "Disallow: /wp-admin/",
        "Allow: /wp-admin/admin-ajax.php",
        "Disallow: /cart/",
        "Disallow: /checkout/",
        "Disallow: /my-account/",
        "Disallow: /*?add-to-cart=",
        "Disallow: /*&add-to-cart=",
    ],
    "shopify": [
        "Disallow: /admin/",
        "Disallow: /cart$",
        "Disallow: /cart/",
        "Disallow: /checkouts/",
        "Disallow: /account/",
        "Disallow: /search?",
    ],
    "drupal": [
        "Disallow: /admin/",
        "Disallow: /node/add/",
        "Disallow: /search/",
        "Disallow: /user/",
    ],
    "nextjs": ["Disallow: /api/"],
    "nuxt": ["Disallow: /api/"],
}


def fresh_file(
    preset: str | None = None,
    disallow: Sequence[str] = (),
    sitemaps: Sequence[str] = (),
    staging: bool = False,
) -> Robots:
    if staging and (preset or disallow):
        raise InputError("--staging blocks everything, so it takes no preset and no paths.")
    for pattern in disallow:
        if not pattern.isprintable() or "#" in pattern or not pattern or matches_nothing(pattern):
            raise InputError(
                f'"{pattern}" would block no URL. Start it with /, and write a space as %20.'
            )
    lines = ["User-agent: *"]
    if staging:
        skippers = [e.token for e in catalogue().values() if e.crawler.skips_star]
        lines += [f"User-agent: {token}" for token in skippers if token != USAGE_TOKEN]
        lines = ["# Staging only: never deploy this file to production.", *lines, "Disallow: /"]
    else:
        rules = [*PRESETS.get(preset or "", []), *(f"Disallow: {path}" for path in disallow)]
        lines += dict.fromkeys(rules or ["Allow: /"])
    if sitemaps:
        lines += ["", *(f"Sitemap: {resolve_url(url)}" for url in sitemaps)]
    robots = parse("\n".join(lines) + "\n")

    everyone = expand(["@all"], star_readers_only=True)
    asked = Expectation(everyone, block_all=["/"] if staging else disallow)
    for check in run_checks(robots, [asked]):
        for failure in check.failures:
            raise ProofError(f"The new file fails the check {check.name!r}: {failure.message}")
    return robots
