"""What import-linter cannot see."""

import ast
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
