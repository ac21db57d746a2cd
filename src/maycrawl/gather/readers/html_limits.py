"""Refuses HTML that would cost minutes or gigabytes: a parser's work is tags times depth."""

import re
from collections import Counter

from maycrawl.errors import InputError

MOST_ELEMENTS = 1_000_000
_ALWAYS_QUICK = 20_000
_MOST_WORK = 1_000_000_000
_TAG = re.compile(
    rb"<(?:!--.*?(?:-->|\Z)|(script|style|textarea)\b.*?(?:</\1|\Z)"
    rb"|(/?)([a-z][^\s/<>]*+)([^<>]*+))",
    re.IGNORECASE | re.DOTALL,
)
_VOID = frozenset(b"area base br col embed hr img input link meta param source track wbr".split())
_ENDED_BY_THE_NEXT = frozenset(b"a p li dd dt td th tr tbody option optgroup button form".split())


def refuse_costly(html: bytes, label: str) -> None:
    if html.count(b"<") <= _ALWAYS_QUICK:
        return
    stack: list[bytes] = []
    open_now: Counter[bytes] = Counter()
    elements = work = 0
    for tag in _TAG.finditer(html):
        is_end, name = tag[2], (tag[3] or b"").lower()
        elements += not is_end
        work += len(stack)
        if elements > MOST_ELEMENTS:
            raise InputError(f"{label} holds more than the limit of {MOST_ELEMENTS:,} elements.")
        if work > _MOST_WORK:
            line = html.count(b"\n", 0, tag.start()) + 1
            unclosed = open_now.most_common(1)[0][0].decode("ascii", "replace")
            raise InputError(
                f"{label}, line {line}: elements are nested {len(stack):,} deep, which is too deep "
                f"to read. Many a <{unclosed}> is never closed."
            )
        if open_now[name] and (is_end or name in _ENDED_BY_THE_NEXT):
            while (closed := stack.pop()) != name:
                open_now[closed] -= 1
            open_now[name] -= 1
        is_foreign = open_now[b"svg"] or open_now[b"math"] or name in (b"svg", b"math")
        closes_itself = name in _VOID or (is_foreign and (tag[4] or b"").endswith(b"/"))
        if name and not is_end and not closes_itself:
            stack.append(name)
            open_now[name] += 1
