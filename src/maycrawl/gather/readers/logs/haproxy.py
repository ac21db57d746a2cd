"""HAProxy's `option httplog`. Captured headers have no names, so their content tells."""

import re
from functools import lru_cache
from urllib.parse import unquote

from maycrawl.gather.readers.logs.hit import (
    REQUEST_LINE,
    Hit,
    is_address,
    is_host,
    is_referrer,
    is_user_agent,
)

_LINE = re.compile(
    r"(?<!\S)(\S{1,60}):\d++ \[([^\]]{1,40}+)\] \S++ \S++ [-+\d/]++ (-?\d++) (?:\S++ ){6}"
    rf'(?:\{{([^}}]*+)\}} )?(?:\{{[^}}]*+\}} )?"{REQUEST_LINE}'
).search


def parse(line: str) -> Hit | None:
    if not (found := _LINE(line)):
        return None
    address, time, status, captured, method, target = found.groups("")
    forwarded, host, agent, referrer = _headers(captured)
    target = target.rstrip().replace("#", "%")  # it writes a quote as #22
    return forwarded, host, address, time, method, target, status, referrer, agent


@lru_cache(maxsize=4096)
def _headers(captured: str) -> tuple[str, ...]:
    values = [unquote(value.replace("#", "%")) for value in captured.split("|")]
    tests = (lambda value: is_address(value.split(",")[0]), is_host, is_user_agent, is_referrer)
    return tuple(next(filter(test, values), "") for test in tests)
