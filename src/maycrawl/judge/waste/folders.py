"""Paths that multiply: folders for search and filters, session IDs, and folders without end."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from maycrawl.judge.waste.candidate import Candidate, PathFinder, is_safe_text
from maycrawl.judge.waste.knowledge import Knowledge
from maycrawl.site.typical import without_language
from maycrawl.site.url_parts import section_of
from maycrawl.site.vocabulary import folder_kind, parameter_kind

_MOST_OF_A_SORT = 20
_DEEP, _FEWEST_DEEP_URLS = 5, 50


def folder_candidates(known: Knowledge) -> Iterator[Candidate]:
    named: Counter[tuple[str, str, str]] = Counter()
    repeated: Counter[str] = Counter()
    sessions: set[str] = set()
    deep: defaultdict[str, list[str]] = defaultdict(list)
    for path in known.fetched:
        file = path.partition("?")[0]
        *folders, _ = names = file[1:].split("/")
        if ";" in file:
            keys = re.findall(r";(\w+)=", file)
            sessions.update(f";{key}=" for key in keys if parameter_kind(key, "") == "session")
        is_named = "referer" in folders or any(map(folder_kind, folders))
        if is_named and (found_folder := _named_folder(file)):
            named[found_folder] += 1
        if len(set(names)) < len(names) - 1:
            repeated.update(n for n in set(folders) if names.count(n) > 2 and re.search(r"\D", n))
        if len(folders) >= _DEEP - 1:
            deep[section_of(file)].append(file)
    yield from (Candidate("session", (f"/*{mark}",)) for mark in sorted(sessions))
    yield from _named(named)
    for name, _ in repeated.most_common(_MOST_OF_A_SORT):
        if is_safe_text(name):
            yield Candidate("endless", _repeating(name, known.in_fetched))
    for section, files in sorted(deep.items(), key=lambda pair: -len(pair[1]))[:_MOST_OF_A_SORT]:
        if section != "/" and is_safe_text(section) and _is_shuffled(section, files, known):
            yield Candidate("endless", (section,), spares=(section,))


def _named_folder(file: str) -> tuple[str, str, str] | None:
    """The kind, name and path. A shop may sell filters, and a manual may have a chapter Search."""
    if "-vs-" in file:  # such a comparison is an article
        return None
    names = file[1:].split("/")
    language_depth = file.count("/") - without_language(file).count("/")
    for depth, name in enumerate(names[:-1]):
        kind = folder_kind(name)
        is_at_top = depth == language_depth or "_" in name
        if name == "referer" and names[depth - 1] == "login":  # Magento
            return "action", name, "/".join(["", *names[: depth + 1], ""])
        has_values = len(list(filter(None, names[depth + 1 :]))) > 1
        if (kind in ("search", "action") and is_at_top) or (kind == "filter" and has_values):
            return kind, name, "/".join(["", *names[: depth + 1], ""])
    return None


def _named(named: Counter[tuple[str, str, str]]) -> Iterator[Candidate]:
    """A filter folder under many categories gets one rule for all."""
    places = Counter(name for kind, name, _ in named if kind == "filter")
    for name in (name for name, number in places.items() if number >= 3 and is_safe_text(name)):
        yield Candidate("filter", (f"/*/{name}/",))
    for (kind, name, folder), _ in named.most_common(_MOST_OF_A_SORT):
        if is_safe_text(folder) and places[name] < 3:
            yield Candidate(kind, (folder,), spares=(folder,) if kind != "action" else ())


def _repeating(name: str, paths: PathFinder) -> tuple[str, ...]:
    """The spellings of "this folder twice" that the paths need."""
    left = paths.matching(f"*/{name}/*{name}/")
    patterns = []
    for start in ("/", "/*/"):
        for pattern in (f"{start}{name}/*/{name}/", f"{start}{name}/{name}/"):
            if caught := set(PathFinder(left).matching(pattern)):
                patterns.append(pattern)
                left = [path for path in left if path not in caught]
    return tuple(patterns)


def _is_shuffled(section: str, files: list[str], known: Knowledge) -> bool:
    """The same few words at any depth, in a folder that is nearly all like that."""
    if len(distinct := set(files)) < _FEWEST_DEEP_URLS:
        return False
    depths: defaultdict[str, set[int]] = defaultdict(set)
    for file in distinct:
        for depth, name in enumerate(file[len(section) :].strip("/").split("/")):
            depths[name].add(depth)
    moving = sum(len(at) > 2 and not name.isdigit() for name, at in depths.items())
    if moving < len(depths) / 2 or len(depths) > len(distinct) / 3:
        return False
    return len(files) > len(known.in_fetched.matching(section)) / 2
