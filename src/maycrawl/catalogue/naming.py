"""Short names for long lists of crawlers."""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from maycrawl.catalogue.entries import SETS, Catalogue
from maycrawl.wording import listing, shorten

_MOST_EXCEPTIONS = 3
_MOST_MINOR = 4


def display_name(token: str) -> str:
    return "any other crawler" if token == "*" else shorten(token, 60)


def name_crawlers(catalogue: Catalogue, tokens: Iterable[str], most: int = 6) -> str:
    """`Googlebot and Applebot`, `@search (Googlebot and the like)`, `all crawlers`."""
    chosen = set(tokens)
    if "*" in chosen and _are_few(catalogue, others := _star_readers(catalogue).every - chosen):
        return _all_except(catalogue, others, most)
    return _listed(catalogue, chosen, most, with_exceptions=True)


def name_changed(
    catalogue: Catalogue, changed: Collection[str], unaffected: Collection[str], most: int = 6
) -> str:
    """`unaffected` keep what the others lose or gain. A name that is left out implies nothing."""
    if "*" in changed and _are_few(catalogue, _star_readers(catalogue).every & set(unaffected)):
        return _all_except(catalogue, set(unaffected), most)
    return _listed(catalogue, set(changed), most)


def name_each(catalogue: Catalogue, tokens: Sequence[str], most: int) -> str:
    """In the order given and without sets. Beside notable crawlers, minor ones are counted."""
    minor = set(tokens) - _notable(catalogue, tokens)
    return _with_minor([display_name(t) for t in tokens if t not in minor], sorted(minor), most)


class _StarReaders(NamedTuple):
    every: set[str]
    notable: set[str]


@lru_cache(maxsize=64)
def _star_readers(catalogue: Catalogue, set_name: str = "") -> _StarReaders:
    entries = catalogue.members(set_name) if set_name else catalogue
    every = {entry.token for entry in entries if not entry.skips_star}
    return _StarReaders(every, _notable(catalogue, every))


def _are_few(catalogue: Catalogue, tokens: set[str]) -> bool:
    """Fewer than half of the notable crawlers that read the * group."""
    return len(_notable(catalogue, tokens)) < len(_star_readers(catalogue).notable) / 2


def _all_except(catalogue: Catalogue, tokens: set[str], most: int) -> str:
    return f"all crawlers except {_listed(catalogue, tokens, most)}" if tokens else "all crawlers"


def _notable(catalogue: Catalogue, tokens: Iterable[str]) -> set[str]:
    return {token for token in tokens if not ((entry := catalogue.entry(token)) and entry.is_minor)}


def _with_minor(names: list[str], minor: list[str], most: int) -> str:
    if not names or len(minor) <= 1:
        return listing(names + minor, most if names else min(most, _MOST_MINOR))
    shown = names[: max(most - 1, 1)]
    return f"{', '.join(shown)} and {len(names) - len(shown) + len(minor):,} more"


def _listed(
    catalogue: Catalogue, tokens: set[str], most: int, with_exceptions: bool = False
) -> str:
    left = set(tokens)
    names: list[tuple[tuple[int, int], str]] = []
    for set_name in SETS if len(tokens) > _MOST_EXCEPTIONS else ():
        readers, notable = _star_readers(catalogue, set_name)
        missing = readers - left
        allowed = min(_MOST_EXCEPTIONS, len(notable) // 4) if with_exceptions else 0
        most_missing = len(readers) // 4 if with_exceptions else 0
        if len(notable) > 4 and len(notable - left) <= allowed and len(missing) <= most_missing:
            held = left & {entry.token for entry in catalogue.members(set_name)}
            in_order = sorted(missing, key=catalogue.importance)
            but = f", not {name_each(catalogue, in_order, 4)}" if missing else ""
            label = f"{set_name} ({min(held, key=catalogue.importance)} and the like{but})"
            names.append((min(map(catalogue.importance, held)), label))
            left -= held
    single = _notable(catalogue, left)
    names += [(catalogue.importance(token), display_name(token)) for token in single]
    return _with_minor([name for _, name in sorted(names)], sorted(left - single), most)


def capitalised(text: str) -> str:
    """For text that may start with a list of crawlers, whose tokens keep their spelling."""
    return text[0].upper() + text[1:] if text.startswith(("all ", "any ")) else text
