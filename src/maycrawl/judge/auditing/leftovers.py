"""Text that a tool should have replaced before the file was published."""

import re

from maycrawl.protocol.lines import RULE_KINDS, Line
from maycrawl.protocol.templates import tag_in

_MERGE_MARKER = re.compile(r"(?:<{7}|>{7}|\|{7})(?: .*)?|={7}").fullmatch
ROUTE_PARAMETER = re.compile(
    r"(?<=/)(?::[A-Za-z_]{2,}\w*[*+]?|\[\[?(?:\.\.\.)?[A-Za-z_]{2,}\]\]?|\{[A-Za-z_]\w*\}|<(?!br>|p>)[a-z_:]+>)"
    r"(?=/|\$?$)"
)


def is_merge_marker(line: Line) -> bool:
    return line.raw[:1] in b"<=>|" and _MERGE_MARKER(line.code) is not None


def route_parameter_in(line: Line) -> str | None:
    is_rule = line.google and line.google.kind in RULE_KINDS
    found = ROUTE_PARAMETER.search(line.code) if is_rule and not tag_in(line) else None
    return found[0] if found else None
