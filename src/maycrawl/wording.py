"""Small pieces of English that messages share."""

from collections.abc import Iterable, Sequence

from maycrawl.masking import masked


def count(number: float, noun: str, plural: str | None = None) -> str:
    """`1 URL`, `1,204 URLs`."""
    return f"{number:,.0f} {noun if number == 1 else plural or noun + 's'}"


def share(part: float, whole: float) -> str:
    """`41%`. Only nothing is 0%, and only all is 100%."""
    percent = 100 * part / (whole or 1)
    return "<1%" if 0 < percent < 1 else ">99%" if 99 < percent < 100 else f"{percent:.0f}%"


def duration(seconds: float) -> str:
    """`14 hours`."""
    for unit, size in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= 2 * size:
            return count(seconds // size, unit)
    return count(seconds, "second")


def listing(items: Sequence[str], most: int = 6) -> str:
    """`a, b and c`, or `a, b and 7 more`."""
    shown = list(items)
    if len(shown) > most:
        shown = [*shown[: most - 1], f"{len(shown) - most + 1:,} more"]
    if len(shown) < 2:
        return "".join(shown)
    return f"{', '.join(shown[:-1])} and {shown[-1]}"


def line_list(numbers: Iterable[int]) -> str:
    """`line 2`, `lines 2-4 and 9`."""
    ordered = sorted(set(numbers))
    runs: list[list[int]] = []
    for number in ordered:
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    spans = [str(first) if first == last else f"{first}-{last}" for first, last in runs]
    if len(spans) > 6:
        spans = [*spans[:5], f"{sum(last - first + 1 for first, last in runs[5:]):,} more"]
    return f"{'line' if len(ordered) == 1 else 'lines'} {listing(spans)}"


def shorten(text: str, most: int = 120) -> str:
    if len(text) > most:
        text = masked(text)  # half of a secret could no longer be recognised
    return text if len(text) <= most else text[: most - 3] + "..."


def suggestion(word: str, choices: Iterable[str]) -> str:
    """` Did you mean "x"?`, or nothing when no choice is close."""
    import difflib  # only error paths need it, and it slows start-up

    by_lower = {choice.lower(): choice for choice in choices}
    close = difflib.get_close_matches(word.lower(), by_lower, n=1)
    return f' Did you mean "{by_lower[close[0]]}"?' if close else ""


def first_few(sentences: Sequence[str], most: int) -> list[str]:
    if len(sentences) <= most:
        return list(sentences)
    return [*sentences[:most], f"And {len(sentences) - most:,} more."]
