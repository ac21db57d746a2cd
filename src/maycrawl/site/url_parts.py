"""The parts by which URLs are counted."""

from collections.abc import Callable

from maycrawl.site.typical import without_language


def section_of(path: str) -> str:
    """The first folder, after any language. `/about` is in `/`, and `/de/shop/a` in `/de/shop/`."""
    file = path.partition("?")[0]
    start = len(file) - len(without_language(file))
    return file[: (file.find("/", start + 1) + 1) or start + 1]


def without_parameters(url: str, is_dropped: Callable[[str, str], bool]) -> str:
    """`is_dropped` takes a name and its value. A parameter may also follow a `;` in the path."""

    def kept(pairs: list[str]) -> list[str]:
        return [pair for pair in pairs if pair and not is_dropped(*pair.partition("=")[::2])]

    file, _, query = url.partition("?")
    start, *in_path = file.split(";")
    file, query = ";".join([start, *kept(in_path)]), "&".join(kept(query.split("&")))
    return f"{file}?{query}".rstrip("?")


def parameters_of(path: str) -> dict[str, str]:
    """Each name as it is spelt, with its last value."""
    pairs = (pair.partition("=") for pair in path.partition("?")[2].split("&"))
    return {name: value for name, _, value in pairs if name}
