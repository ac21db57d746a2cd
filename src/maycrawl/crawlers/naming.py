"""Short names for long lists of crawlers."""

from collections.abc import Iterable

from maycrawl.crawlers.catalogue import SETS, catalogue, importance, members
from maycrawl.wording import listing, shorten

_MOST_EXCEPTIONS = 3


def display_name(token: str) -> str:
    return "any other crawler" if token == "*" else shorten(token, 60)


def name_crawlers(tokens: Iterable[str], most: int = 6) -> str:
    """`Googlebot and Applebot`, `@search and GPTBot`, `all crawlers except @ai-training`."""
    chosen = set(tokens)
    if "*" in chosen:
        readers = {entry.token for entry in catalogue().values() if not entry.crawler.skips_star}
        if not readers - chosen:
            return "all crawlers"
        if len(readers - chosen) < len(readers) / 2:
            return f"all crawlers except {listing(_by_sets(readers - chosen, False), most)}"
    return listing(_by_sets(chosen, True), most)


def _by_sets(tokens: set[str], with_exceptions: bool) -> list[str]:
    left = set(tokens)
    names: list[tuple[tuple[int, int], str]] = []
    for set_name in SETS:
        entries = members(set_name)
        readers = {entry.token for entry in entries if not entry.crawler.skips_star}
        missing = sorted(readers - left, key=importance)
        allowed = min(_MOST_EXCEPTIONS, len(readers) // 4) if with_exceptions else 0
        if len(readers) > 4 and len(missing) <= allowed:
            held = left & {entry.token for entry in entries}
            label = f"{set_name} (not {', '.join(missing)})" if missing else set_name
            names.append((min(map(importance, held)), label))
            left -= held
    names += [(importance(token), display_name(token)) for token in left]
    return [name for _, name in sorted(names)]


def capitalised(text: str) -> str:
    """For text that may start with a list of crawlers, whose tokens keep their spelling."""
    return text[0].upper() + text[1:] if text.startswith(("all ", "any ")) else text
