"""Short names for long lists of crawlers."""

from collections.abc import Collection, Iterable, Sequence

from maycrawl.catalogue.entries import SETS, Catalogue
from maycrawl.wording import listing, shorten

_MOST_EXCEPTIONS = 3
_MOST_MINOR = 4


def display_name(token: str) -> str:
    return "any other crawler" if token == "*" else shorten(token, 60)


def name_crawlers(catalogue: Catalogue, tokens: Iterable[str], most: int = 6) -> str:
    """`Googlebot and Applebot`, `@search and GPTBot`, `all crawlers except @ai-training`."""
    chosen = set(tokens)
    if "*" in chosen:
        readers = {entry.token for entry in catalogue if not entry.crawler.skips_star}
        if not readers - chosen:
            return "all crawlers"
        if len(_notable(catalogue, readers - chosen)) < len(_notable(catalogue, readers)) / 2:
            return f"all crawlers except {_listed(catalogue, readers - chosen, False, most)}"
    return _listed(catalogue, chosen, True, most)


def name_changed(
    catalogue: Catalogue, changed: Collection[str], unaffected: Collection[str], most: int = 6
) -> str:
    """`unaffected` keep what the others lose or gain. A name that is left out implies nothing."""
    if "*" not in changed:
        return _listed(catalogue, set(changed), False, most)
    readers = {entry.token for entry in catalogue if not entry.crawler.skips_star}
    if len(_notable(catalogue, readers & set(unaffected))) >= len(_notable(catalogue, readers)) / 2:
        return _listed(catalogue, set(changed), False, most)
    exceptions = _listed(catalogue, set(unaffected), False, most)
    return f"all crawlers except {exceptions}" if exceptions else "all crawlers"


def name_each(catalogue: Catalogue, tokens: Sequence[str], most: int) -> str:
    """In the order given and without sets. Beside notable crawlers, minor ones are counted."""
    minor = set(tokens) - _notable(catalogue, tokens)
    return _with_minor([display_name(t) for t in tokens if t not in minor], sorted(minor), most)


def _notable(catalogue: Catalogue, tokens: Iterable[str]) -> set[str]:
    return {token for token in tokens if not ((entry := catalogue.entry(token)) and entry.is_minor)}


def _with_minor(names: list[str], minor: list[str], most: int) -> str:
    if not names or len(minor) <= 1:
        return listing(names + minor, most if names else min(most, _MOST_MINOR))
    shown = names[: max(most - 1, 1)]
    return f"{', '.join(shown)} and {len(names) - len(shown) + len(minor):,} more"


def _listed(catalogue: Catalogue, tokens: set[str], with_exceptions: bool, most: int) -> str:
    left = set(tokens)
    names: list[tuple[tuple[int, int], str]] = []
    for set_name in SETS if len(tokens) > _MOST_EXCEPTIONS else ():
        entries = catalogue.members(set_name)
        readers = {entry.token for entry in entries if not entry.crawler.skips_star}
        notable, missing = (
            _notable(catalogue, readers),
            sorted(readers - left, key=catalogue.importance),
        )
        allowed = min(_MOST_EXCEPTIONS, len(notable) // 4) if with_exceptions else 0
        most_missing = len(readers) // 4 if with_exceptions else 0
        if len(notable) > 4 and len(notable - left) <= allowed and len(missing) <= most_missing:
            held = left & {entry.token for entry in entries}
            label = f"{set_name} (not {name_each(catalogue, missing, 4)})" if missing else set_name
            names.append((min(map(catalogue.importance, held)), label))
            left -= held
    names += [
        (catalogue.importance(token), display_name(token)) for token in _notable(catalogue, left)
    ]
    return _with_minor(
        [name for _, name in sorted(names)], sorted(left - _notable(catalogue, left)), most
    )


def capitalised(text: str) -> str:
    """For text that may start with a list of crawlers, whose tokens keep their spelling."""
    return text[0].upper() + text[1:] if text.startswith(("all ", "any ")) else text
