"""Query parameters that multiply a site's URLs."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations

from maycrawl.judge.waste.calendars import has_far_year
from maycrawl.judge.waste.candidate import TITLES, Candidate, below, is_safe_text, on_page
from maycrawl.judge.waste.knowledge import Knowledge
from maycrawl.site.typical import model
from maycrawl.site.url_parts import parameters_of, section_of
from maycrawl.site.vocabulary import folder_kind, parameter_kind, stem_of

_MOST_NAMES, _MOST_PLACES, _MOST_VALUES = 5000, 200, 200
_MOST_FOR_PAIRS, _MOST_SCOPES = 6, 25
# Image servers take these, and many logs leave images out.
_FOR_IMAGES_TOO, _ENOUGH_IMAGES = ("size=", "width=", "height=", "fit=", "sz="), 5
_FEWEST_URLS_TO_GUESS = 20
_PAGES_THAT_SHOW_A_VIEW, _MOST_VIEWS = 10, 8
_IS_SORT_KEY = re.compile(r"(?i)asc|desc|pri[cx]|preis|name|date|new|pop|rat|relev|title").search
_IS_RANDOM = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[A-Za-z\d]{20,}").fullmatch


@dataclass
class _Use:
    """How one parameter is used, counted in URLs."""

    kind: str
    urls: int = 0
    on_plain_page: int = 0
    combined: int = 0
    has_far_year: bool = False
    places: Counter[str] = field(default_factory=Counter)
    scopes: Counter[str] = field(default_factory=Counter)
    """Sections, and pages at the top of the site."""
    values: set[str] = field(default_factory=set)


def parameter_candidates(known: Knowledge) -> Iterator[Candidate]:
    filters = []
    for stem, use in sorted(_uses(known).items(), key=lambda pair: -pair[1].urls):
        kind = _kind(stem, use) if is_safe_text(stem) else ""
        if kind == "calendar" or (kind == "search" and len(use.places) <= 3):
            for place, _ in use.places.most_common(_MOST_SCOPES):
                is_calendar = use.has_far_year or "calendar" in map(folder_kind, place.split("/"))
                if is_safe_text(place) and (kind == "search" or is_calendar):
                    yield Candidate(kind, on_page(place, stem))
        elif kind in TITLES:
            wider: tuple[tuple[str, ...], ...] = ()
            if stem.lower() not in _FOR_IMAGES_TOO or known.images >= _ENOUGH_IMAGES:
                wider = (below("/", stem),)
                yield Candidate(kind, below("/", stem))
            for scope, _ in use.scopes.most_common(_MOST_SCOPES):
                if is_safe_text(scope):
                    is_folder = scope.endswith("/") and scope != "/"
                    scoped = below(scope, stem) if is_folder else on_page(scope, stem)
                    yield Candidate(kind, scoped, instead_of=wider, only_for_resources=True)
            if kind in ("filter", "parameter"):
                filters.append(stem)
    for pair in combinations(filters[:_MOST_FOR_PAIRS], 2):
        patterns = (f"/*{mark}{a}*&{b}" for a, b in (pair, pair[::-1]) for mark in "?&")
        singly = tuple(below("/", stem) for stem in pair)
        yield Candidate("filter", tuple(patterns), instead_of=singly)


def _uses(known: Knowledge) -> dict[str, _Use]:
    uses: dict[str, _Use] = {}
    for path in (path for path in known.fetched if "?" in path):
        place, parameters = path.partition("?")[0], parameters_of(path)
        kinds = {name: parameter_kind(name, value) for name, value in parameters.items()}
        is_combined = sum(kind not in ("tracking", "session") for kind in kinds.values()) > 1
        section, is_plain_page = section_of(place), place in known.plain_pages
        scope = place if section == "/" else section
        for name, value in parameters.items():
            if (use := uses.get(stem := stem_of(name))) is None:
                if len(uses) >= _MOST_NAMES and not kinds[name]:
                    continue
                use = uses[stem] = _Use(kinds[name])
            use.kind = use.kind if use.kind == kinds[name] else ""  # as in dir=asc and dir=photos
            use.urls += 1
            use.on_plain_page += is_plain_page
            use.combined += is_combined
            use.has_far_year = use.has_far_year or (use.kind == "calendar" and has_far_year(value))
            for counter, key in ((use.places, place), (use.scopes, scope)):
                if key in counter or len(counter) < _MOST_PLACES:
                    counter[key] += 1
            if len(use.values) < _MOST_VALUES:
                use.values.add(value)
    return uses


def _kind(stem: str, use: _Use) -> str:
    """By its name, unless its use says otherwise; or else by its use alone."""
    values = use.values
    are_numbers = all(value.isdigit() for value in values)
    are_random = sum(bool(_IS_RANDOM(value)) for value in values) > len(values) / 2
    if use.kind == "search":
        if are_random:  # forums call their session s
            return "session"
        are_paths = sum("/" in value or "%2F" in value for value in values) > len(values) / 4
        return "" if are_paths or (are_numbers and not _is_on_search_page(use)) else "search"
    if use.kind == "session":  # sid may as well be the id of a story
        return "" if len(use.places) < 3 and max(map(len, values)) < 8 else "session"
    if stem.lower() == "order=" and not any(map(_IS_SORT_KEY, values)):
        return ""  # a purchase, or an order of birds
    if use.kind:
        return use.kind
    if use.urls < _FEWEST_URLS_TO_GUESS or are_numbers:
        return ""
    if _is_on_search_page(use):
        return "parameter"
    # A parameter that pages do well without, and that is found on several, does not name the page.
    if len(use.places) < 3 or use.on_plain_page < 0.8 * use.urls:
        return ""
    if are_random:
        return "session"
    has_few_values = len(values) < min(_MOST_VALUES, use.urls / 3)
    if has_few_values and use.combined >= use.urls / 2:
        return "parameter"
    is_on_each_page = len(use.places) >= _PAGES_THAT_SHOW_A_VIEW and len(values) <= _MOST_VIEWS
    are_languages = all(
        value.lower()[:2] in model().words.languages and not value[2:3].isalpha()
        for value in values
    )
    return "page-twin" if is_on_each_page and has_few_values and not are_languages else ""


def _is_on_search_page(use: _Use) -> bool:
    return all("search" in map(folder_kind, place.split("/")) for place in use.places)
