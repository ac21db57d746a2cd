"""The shape that many URLs share, such as `/*/*/commit/HASH` or `/w/index.php?action=edit`."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from functools import lru_cache

from maycrawl.site.typical import role_by_ending, without_language
from maycrawl.site.url_parts import parameters_of
from maycrawl.site.vocabulary import has_a_digit, parameter_kind, stem_of, view_kinds

HASH, NUMBER, ANY = "HASH", "N", "*"
_IS_HASH = re.compile(
    r"(?=.*\d)(?=.*[a-f])(?:[\da-f]{7,64}|[\da-f-]{36})(?:\.[a-z.]{2,8})?"
).fullmatch
is_word = re.compile(r"_?[A-Za-z][A-Za-z_-]{1,24}").fullmatch
is_script = re.compile(r".+\.(?:php|aspx?|jsp|cgi|cfm|pl)").fullmatch
namespace_of = re.compile(r"([^\W\d][\w%]{1,24}?)(?::|%3[Aa])(?!//|%2[Ff])").match
_IS_A_NAME = re.compile(r"[\da-f-]*+[\w-]+").fullmatch  # no hash, number, script or namespace
_MOST_PARAMETERS = 3


def is_hash(name: str) -> bool:
    return len(name) >= 7 and _IS_HASH(name) is not None


def is_view_word(name: str) -> bool:
    return not view_kinds(name).isdisjoint(("surely", "often"))


def special_prefix(text: str) -> str:
    """`Special:`, if the name starts with that or with its like in another language."""
    found = namespace_of(text)
    return found[0] if found and "namespace" in view_kinds(found[1]) else ""


def is_a_view(path: str) -> bool:
    """By its spelling alone, it is no page that people search for."""
    names, parameters = path.partition("?")[0].split("/"), parameters_of(path)
    return (
        any(map(special_prefix, [*names, *parameters.values()]))
        or any("surely" in view_kinds(name) for name in names[3:])
        or any(
            parameter_kind(name, value) == "view"
            or ("verb" in view_kinds(name) and is_view_word(value))
            for name, value in parameters.items()
        )
    )


def template_of(path: str) -> str:
    """It keeps the first folder, since one URL cannot show whether that is a name or a section."""
    file, mark, query = path.partition("?")
    folder, _, name = file.rpartition("/")
    if _IS_A_NAME(name) and (has_a_digit(name) or not view_kinds(name)):
        file = f"{folder}/x"  # all such names have one shape, and so one place in the cache
    return _of_file(file) + (_of_query(query) if mark else "")


@lru_cache(maxsize=20_000)
def _of_file(file: str) -> str:
    plain = without_language(file)
    start = file[: len(file) - len(plain)]
    *folders, last = names = plain.partition(";")[0][1:].split("/")
    if is_script(last) and len(names) < 4:
        return start + plain.partition(";")[0]
    turn = _turn_in(names)
    if turn is None and role_by_ending(last):
        return "/".join([start, *folders[:1], f"*.{last.rpartition('.')[2]}"])
    if turn is None:
        section = [NUMBER if name.isdigit() else name for name in folders[:1]]
        return "/".join([start, *section, _name_shape(names[len(section)])])
    kept = [names[0], *(_folder_shape(name) for name in names[1:turn]), names[turn]]
    return "/".join([start, *kept, *map(_name_shape, names[turn + 1 : turn + 2])])


def _turn_in(names: list[str]) -> int | None:
    """Where the path turns from naming a page to a view of it, or to its numbered parts."""
    for at in range(1, len(names)):
        following = names[at + 1] if at + 1 < len(names) else ""
        is_numbered = is_hash(following) or (at > 1 and following.isdigit())
        is_a_part = at > 1 and not following and "content" in view_kinds(names[at])
        if is_view_word(names[at]) or is_a_part or (is_numbered and is_word(names[at])):
            return at
    return None


def _folder_shape(name: str) -> str:
    return name if name == "-" or "content" in view_kinds(name) else ANY


def _name_shape(name: str) -> str:
    if namespace := namespace_of(name):
        return f"{namespace[1]}:*"
    if not name or name == "robots.txt":
        return name
    return HASH if is_hash(name) else NUMBER if name.isdigit() else ANY


@lru_cache(maxsize=20_000)
def _of_query(query: str) -> str:
    """What is done says most. Otherwise it is the first few parameters."""
    parameters = parameters_of(f"?{query}")
    for name, value in parameters.items():
        if "verb" in view_kinds(name) and is_word(value):
            return f"?{name}={value}"
        if special_prefix(value):
            return f"?{name}={_name_shape(value)}"
    named = (name for name in parameters if not name.isdigit())  # a bare number only defeats caches
    stems = {stem_of(name) for name in named if parameter_kind(name, "") != "tracking"}
    return "?" + "&".join(sorted(stems)[:_MOST_PARAMETERS])


def joined_names(templates: Collection[str]) -> dict[str, str]:
    """Each one's final form: those that differ only in their first folder are one, like owners'."""
    firsts: defaultdict[str, set[str]] = defaultdict(set)
    for template in templates:
        first, slash, rest = template[1:].partition("/")
        if slash and re.search("[a-z]{2}", rest.partition("?")[0]) and "/" in rest:
            firsts[rest].add(first)
    alike = {
        f"/{first}/{rest}": f"/*/{rest}"
        for rest, same in firsts.items()
        if len(same) > 1
        for first in same
    }
    return {template: alike.get(template, template) for template in templates}


def joined(hits: Mapping[str, int]) -> Counter[str]:
    totals = Counter[str]()
    for template, name in joined_names(hits).items():
        totals[name] += hits[template]
    return totals
