"""What import-linter cannot see."""

import ast
import re
import subprocess
import sys
from collections import Counter
from graphlib import TopologicalSorter

from support import PROJECT

SOURCE = PROJECT / "src"
MODULES = {
    ".".join(path.relative_to(SOURCE).with_suffix("").parts): ast.parse(path.read_bytes())
    for path in SOURCE.rglob("*.py")
}


def test_each_class_name_has_one_meaning():
    nodes = (node for tree in MODULES.values() for node in tree.body)
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, uses in names.items() if uses > 1] == []


def test_no_imports_go_round_in_a_circle():
    """Those that are late, or only for types, count too."""

    def imported(tree):
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom):
                yield from (node.module, *(f"{node.module}.{name.name}" for name in node.names))

    graph = {name: MODULES.keys() & imported(tree) for name, tree in MODULES.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)


def test_a_check_of_one_path_loads_nothing_that_only_lists_logs_or_crawls_need():
    file = PROJECT / "examples/shop/robots.txt"
    command = [sys.executable, "-X", "importtime", "-m", "maycrawl", "check", "/", "--robots", file]
    lines = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    loaded = {line.rpartition("|")[2].strip() for line in lines}
    assert "maycrawl.app.check" in loaded
    assert loaded.isdisjoint({"asyncio", "sqlite3", "tomllib", "maycrawl.site.graph"})


def possessive_groups(pattern):
    """How each group starts that is repeated with `*+`, `++`, `?+` or `{m,n}+`."""
    no_group, starts = r"\\.|\[(?:\\.|[^]\\])*]|\(\)", []
    marks = re.findall(no_group + r"|(\((?:\?.)?)|(\))([*+?]\+|{[\d,]+}\+)?", pattern)
    for opening, closing, possessive in marks:
        if opening:
            starts.append(opening)
        elif closing:
            start = starts.pop() if starts else "in another string"
            if possessive:
                yield start


def test_each_group_that_is_repeated_possessively_is_atomic():
    """Before 3.11.5, as in Debian 12, `(?:ab?c)*+` matches `a`. `(?>ab?c)*+` does not."""
    starts = {}
    for name, tree in MODULES.items():
        nodes = list(ast.walk(tree))
        joined = [node.values for node in nodes if isinstance(node, ast.JoinedStr)]
        parts = {part for parts in joined for part in parts}
        for string in joined + [[node] for node in nodes if node not in parts]:
            text = "".join(str(part.value) for part in string if isinstance(part, ast.Constant))
            for start in possessive_groups(text):
                starts.setdefault(start, set()).add(name)
    assert starts.pop("(?>") and starts == {}
