"""Values of a TOML file, read strictly, with errors that name their line."""

import re
from collections.abc import Collection
from typing import Any, NoReturn

from maycrawl.errors import InputError
from maycrawl.wording import listing, suggestion

Table = dict[str, Any]


class TableReader:
    def __init__(self, path: str, text: str, top_keys: Collection[str]) -> None:
        self.path = path
        self.lines = text.split("\n")
        self.top_keys = top_keys
        self.table = ("", 0)
        """The name of the table being read, and how many of that name came before it."""

    def tables(self, data: Table, key: str, prefix: str = "") -> list[Table]:
        tables = data.get(key, [])
        if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
            self.fail(key, f"write [[{prefix}{key}]], with double brackets.")
        return tables

    def string(self, data: Table, key: str) -> str | None:
        value = data.get(key)
        if value is not None and not isinstance(value, str):
            self.fail(key, f"{key} must be text in quotes.")
        return value

    def strings(self, data: Table, key: str) -> list[str]:
        value = data.get(key, [])
        values = value if isinstance(value, list) else [value]
        if not all(isinstance(item, str) for item in values):
            self.fail(key, f'{key} must be a list of texts, such as ["a", "b"].')
        return values

    def flag(self, data: Table, key: str) -> bool | None:
        value = data.get(key)
        if value is not None and not isinstance(value, bool):
            self.fail(key, f"{key} must be true or false.")
        return value

    def one_of(self, text: str, key: str, choices: Collection[str]) -> str:
        if (value := text.strip().lower()) not in choices:
            self.fail(key, f'{key} takes {listing(list(choices), 12)}, not "{text}".')
        return value

    def only(self, data: Table, known: Collection[str]) -> None:
        for key in data:
            if key not in known:
                hint = suggestion(key, known) or f" Keys here: {', '.join(known)}."
                if key in self.top_keys:
                    hint = " Move it above the first table."
                self.fail(key, f'unknown key "{key}".{hint}')

    def fail(self, text: str, problem: str) -> NoReturn:
        """tomllib keeps no positions, so look for the text from the start of its table."""
        word = re.compile(rf"^[^#]*?(?<![\w-]){re.escape(text)}(?![\w-])")
        start = self._table_start()
        places = (n for n in range(start, len(self.lines)) if word.match(self.lines[n]))
        raise InputError(f"{self.path}, line {next(places, start) + 1}: {problem}")

    def _table_start(self) -> int:
        table, number = self.table
        names = (re.sub(r"""[\s"']|#.*""", "", line) for line in self.lines)
        starts = [n for n, name in enumerate(names) if name in (f"[{table}]", f"[[{table}]]")]
        return starts[number] if number < len(starts) else 0
