"""A log whose layout is given as an nginx `log_format` or an Apache `LogFormat`."""

import re
from collections.abc import Iterator

from maycrawl.errors import InputError
from maycrawl.gather.readers.logs.hit import REQUEST_LINE, ExpressionParser, Parser, columns_named
from maycrawl.gather.readers.logs.separators import plain_shapes, shapes_with_separators
from maycrawl.gather.readers.logs.vendors import builder_for

_VARIABLE = re.compile(r"(\$\w+|\$\{\w+\}|%[<>!,\d]*(?:\{[^}]*\})?[<>]?[A-Za-z])")
_APACHES_LETTERS = {
    "a": "client_ip",
    "h": "remote_addr",
    "m": "method",
    "q": "query",
    "r": "request",
    "s": "status",
    "t": "time",
    "U": "uri",
    "v": "server_name",
    "V": "host",
}
# These may hold the very character that follows them.
_SHAPES = {
    "%t": r"\[[^\]]*+\]",
    "%U": r'[^?" \t]*+',
    "%q": r'(?>\?[^" \t]*+)?+',
    "$time_local": r"\S++ [+-]\d{4}",
    "$is_args": r"\??+",
}
_UNQUOTED_REQUEST = r"(?P<method>[A-Z]++) (?P<target>\S++)(?> HTTP/[\d.]++)?+"


def parser_for(log_format: str) -> Parser:
    pieces = _VARIABLE.split(_without_directive(log_format))
    literals, variables = pieces[::2], pieces[1::2]
    names = list(map(_name_of, variables))
    best = columns_named(names)
    if "target" not in best:
        raise InputError(
            "--log-format names no URL. Give the format as your server has it, with $request or "
            "$request_uri for nginx, or with %r or %U for Apache."
        )
    fields = {number: field for field, number in best.items()}

    def parser(shapes: dict[int, str]) -> Parser:
        expression = "".join(_expression(literals, variables, fields, shapes))
        return ExpressionParser(expression, builder_for(names))

    if not (shapes := shapes_with_separators(literals, names)):
        return parser({})
    # Where no field shows its end, a line with a separator too many is skipped and not guessed at.
    careful, plain = parser(shapes), parser(plain_shapes(literals, names))
    return lambda line: careful(line) or plain(line)


def _without_directive(text: str) -> str:
    """People paste the whole line of their configuration."""
    text = text.strip()
    if text.startswith("log_format"):
        parts = re.findall(r"'([^']*)'|" r'"((?:[^"\\]|\\.)*)"', text)
        text = "".join(single or double for single, double in parts)
    elif found := re.fullmatch(r'(?i:LogFormat|CustomLog\s+\S+)\s+"(.*)"[\s\w-]*', text):
        text = found[1]
    return text.replace('\\"', '"').replace("\\t", "\t").removesuffix("\\n").replace("%%", "%")


def _name_of(variable: str) -> str:
    if variable[0] == "$":
        return variable
    if variable[-1] == "i":
        return variable.partition("{")[2].partition("}")[0]
    return _APACHES_LETTERS.get(variable[-1], "")


def _expression(
    literals: list[str], variables: list[str], fields: dict[int, str], shapes: dict[int, str]
) -> Iterator[str]:
    yield re.escape(literals[0])
    for number, (variable, after) in enumerate(zip(variables, literals[1:], strict=True)):
        field, is_last = fields.get(number), number == len(variables) - 1
        if field == "target" and variable in ("$request", "%r", "%>r", "%<r"):
            is_bare = not after.startswith('"')
            line = _UNQUOTED_REQUEST if is_bare else REQUEST_LINE
            yield line.replace("?P<method>", "?:") if "method" in fields.values() else line
        else:
            shape = shapes.get(number) or _shape(variable, field, after, is_last)
            yield f"(?P<{field}>{shape})" if field else shape
        yield re.escape(after)
    yield r"\s*+$"


def _shape(variable: str, field: str | None, after: str, is_last: bool) -> str:
    if variable in _SHAPES:
        return _SHAPES[variable]
    if field == "status":
        return r"\d++|-"
    if not after and is_last:
        return r"[^\r\n]*+"
    if not after:  # a host ends where its path starts, and that where its query does
        return r'[^?"\s]*+' if field == "target" else r'[^/?"\s]*+'
    if field == "agent" and after[0] == " ":
        return ".*?"
    if variable in ("$remote_user", "%u") and after[0] == " ":
        return '[^"]{0,200}?'  # a name may hold spaces
    if field == "address" and after[0] == ":":
        return r"\S*(?=:)"
    if variable[-2:] == "}t":  # as in %{%Y-%m-%d %T}t
        end = re.escape(after[0])
        return f"[^{end}]*+(?:{end}[^{end}]*+){{{variable.count(after[0])}}}"
    # A list of addresses or upstream times has ", " between its items.
    return r"[^ ]*+(?>(?<=,) [^ ]*+)*+" if after[0] == " " else f"[^{re.escape(after[0])}]*+"
