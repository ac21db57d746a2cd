"""Views and actions of pages: a history, an edit form, a commit. Each page brings its own."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from urllib.parse import unquote_plus

from maycrawl.judge.waste.candidate import Candidate, below, is_safe_text, on_page
from maycrawl.judge.waste.knowledge import Knowledge
from maycrawl.site.matters import RESOURCE
from maycrawl.site.typical import model, without_language
from maycrawl.site.url_parts import parameters_of
from maycrawl.site.url_templates import (
    is_hash,
    is_script,
    is_view_word,
    is_word,
    special_prefix,
)
from maycrawl.site.vocabulary import view_kinds

_MOST_OF_A_SORT, _DEEPEST = 30, 8
_FEWEST_PAGES, _FEWEST_PAGES_TO_GUESS = 3, 5
_MOST_SCRIPTS = 3
_IS_AN_ARCHIVE = re.compile(r".*\.(?:zip|gz|bz2|xz|bundle|patch|diff)").fullmatch


def view_candidates(known: Knowledge) -> Iterator[Candidate]:
    pages = {path.rstrip("/") for path in (*known.wanted, *known.indexable)}
    yield from _after_a_page(known, pages)
    yield from _verbs(known)
    yield from _namespaces(known)
    yield from _scripts(known, pages)


def _after_a_page(known: Knowledge, pages: set[str]) -> Iterator[Candidate]:
    """The same word follows the paths of many pages."""
    found: defaultdict[tuple[str, int], dict[str, list[str]]] = defaultdict(dict)
    for file in (path.partition("?")[0] for path in known.fetched):
        names = file[1:].split("/")
        first = 1 + file.count("/") - without_language(file).count("/")
        for depth in range(first, min(len(names), _DEEPEST)):
            if is_word(names[depth]):
                found[names[depth], depth][file] = names
    busiest = sorted(found, key=lambda key: (-len(found[key]), key))
    ranked = ((key, list(found[key].values())) for key in busiest)
    views = ((key, same, _kind_of_word(*key, same, pages, known)) for key, same in ranked)
    for (word, depth), same, kind in islice((one for one in views if one[2]), _MOST_OF_A_SORT):
        yield Candidate(kind, wider := _patterns(same, depth))
        if packed := _archives(wider[0], same):
            yield Candidate(kind, packed, instead_of=(wider,))
        by_section = Counter(names[0] for names in same)
        for section, _ in by_section.most_common(_MOST_OF_A_SORT) if len(by_section) > 1 else ():
            inside = [names for names in same if names[0] == section]
            if its_kind := _kind_of_word(word, depth, inside, pages, known):
                yield Candidate(its_kind, _patterns(inside, depth), instead_of=(wider,))


def _kind_of_word(
    word: str, depth: int, urls: list[list[str]], pages: set[str], known: Knowledge
) -> str:
    """By its name, or else by what stands before and after it. Empty if it is no view."""
    named = view_kinds(word)
    if "content" in named or (len(urls) < _FEWEST_PAGES and not named):
        return ""
    parents = {"/" + "/".join(names[:depth]) for names in urls}
    tails = [list(filter(None, names[depth + 1 :])) for names in urls]
    revisions = sum(any(is_hash(n) or _IS_AN_ARCHIVE(n) for n in tail) for tail in tails)
    are_revisions, are_leaves = revisions > 0.8 * len(urls), sum(map(bool, tails)) < 0.2 * len(urls)
    # Next to the root, a word may as well be a section: /blog/edit/ against /owner/repo/edit/.
    if "surely" in named and (depth > 1 or len(parents) >= _FEWEST_PAGES):
        return "page-view"
    follows_a_part = any("content" in view_kinds(names[depth - 1]) for names in urls)
    is_a_form = "form" in named and follows_a_part and len(parents) >= _FEWEST_PAGES
    if "often" in named and (are_revisions or is_a_form) and depth > 1:
        return "page-view"
    if "often" in named and len(parents) >= _FEWEST_PAGES and (are_leaves or depth > 1):
        return "page-twin"
    if follows_a_part and not are_revisions:
        return ""  # the name of a page, as in /wiki/Home
    owners = {parent if parent in pages else parent.rpartition("/")[0] for parent in parents}
    of_wanted_pages = len(owners & pages - {""})
    if are_revisions and of_wanted_pages >= 2 and depth > 1:
        return "page-twin"
    if (
        not are_leaves
        or len(parents) < _FEWEST_PAGES_TO_GUESS
        or word.lower() in model().words.sections
    ):
        return ""
    # A sitemap names all that is wanted, where a list of clicks may have missed it.
    led_away = sum("/" + "/".join(names) in known.led_away for names in urls) > len(urls) / 2
    is_left_out = known.reach["sitemap"] and of_wanted_pages >= 0.8 * len(parents)
    return "page-twin" if led_away or is_left_out else ""


def _patterns(urls: list[list[str]], depth: int) -> tuple[str, ...]:
    """A folder that all share is spelt out."""
    columns = [{names[at] for names in urls} for at in range(depth)]
    shape = [min(one) if len(one) == 1 and is_safe_text(min(one)) else "*" for one in columns]
    if without_language(first := f"/{urls[0][0]}/") != first and depth > 1:
        shape[0] = "*"  # the other languages have the same views
    start = "/".join(["", *shape, urls[0][depth]])
    patterns = [f"{start}/"] if any(len(names) > depth + 1 for names in urls) else []
    if any(len(names) == depth + 1 for names in urls):
        patterns += [f"{start}$", f"{start}?"]
    return tuple(patterns)


def _archives(folder: str, urls: list[list[str]]) -> tuple[str, ...]:
    """Only the packed files, for where pages lie in folders of the same name."""
    endings = {names[-1].rpartition(".")[2] for names in urls if _IS_AN_ARCHIVE(names[-1])}
    return tuple(f"{folder}*.{one}$" for one in sorted(endings) if folder.endswith("/"))


def _on(places: Counter[str], stem: str) -> tuple[str, ...]:
    """On those scripts if they are few, and otherwise anywhere."""
    if len(places) <= _MOST_SCRIPTS and all(map(is_safe_text, places)):
        return tuple(pattern for place in sorted(places) for pattern in on_page(place, stem))
    return below("/", stem)


def _verbs(known: Knowledge) -> Iterator[Candidate]:
    """`?action=edit`: the whole parameter if most of its values are such, or else each of those."""
    uses: defaultdict[str, defaultdict[str, Counter[str]]] = defaultdict(
        lambda: defaultdict(Counter)
    )
    for path in known.fetched:
        if "?" not in path or known.wanted.get(path) == RESOURCE:
            continue
        for name, value in parameters_of(path).items():
            if "verb" in view_kinds(name) and is_safe_text(name) and is_word(value):
                uses[name][value][path.partition("?")[0]] += 1
    for name, values in uses.items():
        named = {value: places for value, places in values.items() if is_view_word(value)}
        everywhere = sum(values.values(), Counter[str]())
        wider = []
        if (
            len(named) > 1
            and sum(places.total() for places in named.values()) > 0.8 * everywhere.total()
        ):
            wider = [_on(everywhere, f"{name}=")]
            yield Candidate("page-view", wider[0])
        for value, places in islice(named.items(), _MOST_OF_A_SORT):
            if not any(other.startswith(value) for other in values.keys() - named.keys()):
                kind = "page-view" if "surely" in view_kinds(value) else "page-twin"
                yield Candidate(kind, _on(places, f"{name}={value}"), instead_of=tuple(wider))


def _namespaces(known: Knowledge) -> Iterator[Candidate]:
    """A wiki's `Special:` pages, in a path or as a parameter's value."""
    folders: set[str] = set()
    stems: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for path in (path for path in known.fetched if ":" in path or "%3A" in path):
        file = path.partition("?")[0]
        for at in re.finditer("/", file):
            if prefix := special_prefix(file[at.end() :]):
                folders.add(file[: at.end()] + prefix)
                break
        for name, value in islice(parameters_of(path).items(), 1):
            if prefix := special_prefix(value):
                stems[f"{name}={prefix}"][file] += 1
    for folder in sorted(filter(is_safe_text, folders))[:_MOST_OF_A_SORT]:
        yield Candidate("page-view", (folder,))
    for stem, places in islice(stems.items(), _MOST_OF_A_SORT):
        if is_safe_text(stem):
            yield Candidate("page-view", _on(places, stem))


def _scripts(known: Knowledge, pages: set[str]) -> Iterator[Candidate]:
    """One that holds only forms by its name, or takes the names of pages that lie elsewhere."""
    by_script: defaultdict[str, list[str]] = defaultdict(list)
    for path in known.fetched:
        if is_script(file := path.partition("?")[0]) and is_safe_text(file):
            by_script[file].append(path)
    titles = {_title(page.rpartition("/")[2]) for page in pages if "?" not in page}
    titles = {title for title in titles if len(title) > 3 and not title.isdigit()}
    busiest = sorted(by_script.items(), key=lambda pair: -len(pair[1]))
    for script, paths in busiest[:_MOST_OF_A_SORT]:
        if "script" in view_kinds(script.rpartition("/")[2].rpartition(".")[0]):
            yield Candidate("page-view", (script,))
        elif _is_about_other_pages(paths, titles):
            yield Candidate("page-twin", (f"{script}?",))


def _is_about_other_pages(paths: Sequence[str], titles: set[str]) -> bool:
    named = [titles.intersection(map(_title, parameters_of(path).values())) for path in paths]
    is_often = sum(map(bool, named)) > len(paths) / 4
    return is_often and len(set[str]().union(*named)) >= _FEWEST_PAGES


def _title(text: str) -> str:
    return unquote_plus(text).replace("_", " ")
