"""One request as a log wrote it, and the names that logs give to its fields."""

import re
from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter
from typing import Any

from maycrawl.gather.readers.uncut_lines import text_of

# In the order of the combined format, after the two that it lacks. Its groups are then a hit.
FIELDS = ("forwarded", "host", "address", "time", "method", "target", "status", "referrer", "agent")
FORWARDED, HOST, ADDRESS, TIME, METHOD, TARGET, STATUS, REFERRER, AGENT = range(len(FIELDS))

Hit = tuple[str, ...]
"""A text for each of FIELDS, empty if the log lacks it. The target may end in its protocol.
A class would double the time that a line takes."""
Parser = Callable[[str], Hit | None]
Builder = Callable[[dict[str, str]], Hit | None]
"""From the texts of a line, by field."""

REQUEST_LINE = r'(?P<method>[A-Za-z]++(?= )|) ?+(?P<target>[^"]*+)'

# JSON keys, nginx variables, headers and W3C fields, by their letters alone. The best comes first.
_NAMES = {
    "time": "timeiso timelocal startutc edgestarttimestamp timestamp timestampms time datetime "
    "ts starttime requesttimestamp reqtimesec startlocal msec timeutc timestamputc "
    "zeit uhrzeit zeitstempel",
    "date": "date day datum",
    "address": "cfconnectingip httpcfconnectingip trueclientip httptrueclientip clientip cip "
    "cliip clienthost remoteaddr remoteip remoteaddress ip ipaddress sourceip remotehost "
    "clientaddr downstreamremoteaddress address addr client remote",
    "forwarded": "xforwardedfor httpxforwardedfor csxforwardedfor requestxforwardedfor "
    "forwardedfor xff sxff httpxrealip xrealip",
    "host": "xhostheader clientrequesthost originalhost requesthost reqhost httphost authority "
    "host vhost virtualhost cshost servername domain",
    "method": "method requestmethod reqmethod clientrequestmethod httpmethod csmethod verb",
    "target": "originalrequesturiwithargs xenvoyoriginpath xenvoyoriginalpath requesturi "
    "clientrequesturi requestline request httprequest requesturl csuri urloriginal url uri "
    "requestpath reqpath path clientrequestpath csuristem urlpath",
    "query": "querystring querystr args query requestquery csuriquery urlquery",
    "status": "edgeresponsestatus downstreamstatus statuscode status responsecode responsestatus "
    "httpstatus httpstatuscode scstatus response code",
    "agent": "useragent httpuseragent clientrequestuseragent requestuseragent csuseragent "
    "useragentoriginal ua agent",
    "referrer": "referer referrer httpreferer httpreferrer clientrequestreferer requestreferer "
    "csreferer csreferrer ref",
}
_FIELD_NAMED = {
    name: (field, rank)
    for field, names in _NAMES.items()
    for rank, name in enumerate(names.split())
}
_REQUEST_LINE = re.compile(REQUEST_LINE).match
_LACKS_A_DAY = re.compile(r"\d\d?:\d\d.*|0(?:[.,]\d+)?|").fullmatch
"""A clock, or a spreadsheet's fraction of a day."""

is_address = re.compile(
    r"(?:\d{1,3}(?:\.\d{1,3}){3}|\[?(?=.*::|(?:[^:]*:){6})[\da-f:.]+\]?)(?::\d+)?"
).fullmatch
is_host = re.compile(r"(?:[a-z\d-]{1,63}\.)+[a-z][a-z\d-]+(?::\d+)?", re.IGNORECASE).fullmatch
is_referrer = re.compile(r"(?:https?|android-app)://").match
START_OF_A_USER_AGENT = (
    r"(?>\\x22|[\"'])?+[\w!][\w !.+-]*(?:/v?\d|\(|(?i:bot|spider|crawler)\b(?!\.[a-z]))"
)
"""Some programs send the quotes of their configuration too."""
is_user_agent = re.compile(START_OF_A_USER_AGENT).match


def with_field(hit: Hit, field: int, text: str) -> Hit:
    return (*hit[:field], text, *hit[field + 1 :])


def letters_of(name: str) -> str:
    return re.sub(r"[^a-z]", "", name.lower())


def field_named(name: str) -> tuple[str, int] | None:
    """The field, and how good a source of it this name is: the lower the better."""
    return _FIELD_NAMED.get(letters_of(name))


def columns_named(names: Sequence[str]) -> dict[str, int]:
    """For each field, the position of its best name."""
    known = [(named, number) for number, name in enumerate(names) if (named := field_named(name))]
    return {field: number for (field, _), number in sorted(known, reverse=True)}


def hit_of(fields: Mapping[str, str]) -> Hit | None:
    """Joins what some logs keep apart, and splits a whole request line."""
    get = fields.get
    target, method, query = get("target"), get("method", ""), get("query", "").lstrip("?")
    if not target:
        return None
    if target[0] != "/" and (line := _REQUEST_LINE(target)) and line["method"]:
        method, target = line["method"], target[line.start("target") :]
    if target[0] != "/" and "/" in target and is_host(target.partition("/")[0]):
        target = f"https://{target}"
    if query not in ("", "-") and "?" not in target:
        target = f"{target}?{query}"
    time, date = get("time", ""), get("date", "")
    if date and _LACKS_A_DAY(time):
        time = f"{date} {time}".strip()
    return (
        get("forwarded", ""),
        get("host", ""),
        get("address", ""),
        time,
        method,
        target,
        get("status", ""),
        get("referrer", ""),
        get("agent", ""),
    )


def with_all_fields(expression: str) -> str:
    missing = (name for name in FIELDS if f"(?P<{name}>" not in expression)
    return "".join(f"(?P<{name}>)" for name in missing) + expression


class ExpressionParser:
    """The expression's groups are named after fields. It need not mind escaped quotes."""

    def __init__(self, expression: str, build: Builder = hit_of) -> None:
        pattern = re.compile(with_all_fields(expression))
        self._match = pattern.match
        self._groups: Callable[[re.Match[str]], Any] = re.Match.groups
        places = [pattern.groupindex[name] - 1 for name in FIELDS]
        self._build: Callable[[Any], Hit | None] | None = (
            None if places == list(range(pattern.groups)) else itemgetter(*places)
        )
        if build is not hit_of or not {"query", "date"}.isdisjoint(pattern.groupindex):
            self._groups, self._build = re.Match.groupdict, build

    def __call__(self, line: str) -> Hit | None:
        return self.each([line])[0]

    def each(self, lines: Sequence[str]) -> list[Hit | None]:
        if "\\" in (text := text_of(lines)):
            lines = [
                line.replace("\\\\", r"\x5C").replace('\\"', r"\x22") if "\\" in line else line
                for line in lines
            ]
            text = text_of(lines)
        return self._hits(lines, text)

    def _hits(self, lines: Sequence[str], text: str) -> list[Hit | None]:
        """`text` is the same lines, each with its end."""
        groups, build = self._groups, self._build
        if build is None:
            return [found and groups(found) for found in map(self._match, lines)]
        return [found and build(groups(found)) for found in map(self._match, lines)]
