"""The one answer to whether a URL matters, so that no rule may be suggested that blocks it."""

import re
from collections.abc import Collection

from maycrawl.site.typical import role_by_ending
from maycrawl.site.url_parts import parameters_of
from maycrawl.site.urls import EXISTS, IN_A_SITEMAP, Mark
from maycrawl.site.vocabulary import is_ad_click, is_default_sort, parameter_kind

# Each reason follows the URL in a sentence.
RESOURCE = "looks like a file or data that pages load"
LANDING = "is where an ad or a shopping result leads"
LATER_PAGE = "is a later page of a list"
SHORT_LINK = "is a short link to a page"
_TRACKED = "has only tracking parameters"
STANDING_FOR_MANY = RESOURCE, LATER_PAGE, SHORT_LINK, _TRACKED
"""A site has more like these than any log shows."""

_BY_MARK = [
    (Mark.EARNS.value, "matters by your list"),
    (IN_A_SITEMAP.value, "is in a sitemap"),
    (Mark.REFERRED.value, "has visits from another site"),
]
_NEEDED, _LOGGED, _EXISTS = Mark.NEEDED.value, Mark.LOG.value, EXISTS.value
_AD_CHECKS = frozenset({"AdsBot-Google", "AdsBot-Google-Mobile", "AdIdxBot"})
# A forge's page about a file, or an old state of one, ends in the file's name and is none.
_shows_a_file = re.compile(
    r"(?:/[^/?]+){2,}?/(?:blame|annotate|_?edit|blob|commits?|src/branch)/"
).match
_SERVES_DATA = re.compile(
    r"/(?:(?:api|ajax|graphql|wp-json|_next|\.well-known)(?:/|$)|(?:load|api|rest|css|js|fetch)\.php)"
).search
_DATA_ENDINGS = tuple(".xml .txt .rss .mp4 .webm .mp3 .wasm .eot .bmp .map .webmanifest".split())


def why_it_matters(path: str, marks: int) -> str | None:
    """One more mark never takes a reason away."""
    for mark, reason in _BY_MARK:
        if marks & mark:
            return reason
    if (
        marks & (_NEEDED | _EXISTS)
        and _is_resource(path)
        and (marks & _NEEDED or not _shows_a_file(path))
    ):
        return RESOURCE
    if marks & _NEEDED:
        return "the site's own pages or sitemaps rely on"
    if marks & _LOGGED and "?" in path and (kinds := kinds_in(path)) <= {"paging"}:
        return LATER_PAGE if kinds else _TRACKED
    return None


def is_landing(path: str, visits: float, claims: Collection[str]) -> bool:
    """Someone came to it from an ad, or an ad network checked it."""
    if visits and "?" in path and any(is_ad_click(*pair) for pair in parameters_of(path).items()):
        return True
    return not _AD_CHECKS.isdisjoint(claims)


def kinds_in(path: str) -> set[str]:
    """Of its parameters, apart from those that only track."""
    pairs = ((parameter_kind(name, value), value) for name, value in parameters_of(path).items())
    kinds = {"default-sort" if k == "sort" and is_default_sort(value) else k for k, value in pairs}
    return kinds - {"tracking"}


def _is_resource(path: str) -> bool:
    file = path.partition("?")[0].lower()
    is_data = file.endswith(_DATA_ENDINGS) or "admin-ajax.php" in file or _SERVES_DATA(file)
    return bool(is_data or role_by_ending(file.partition(";")[0]))
