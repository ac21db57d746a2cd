"""What import-linter cannot see."""

import ast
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
