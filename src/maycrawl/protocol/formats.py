"""Files that are served as robots.txt but are something else."""

import re
from functools import lru_cache

_HTML = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?(?><!--.{0,2000}?-->\s*){0,8}+"
    rb"<(?:!doctype\s+html|html|head|body|meta|script|title|div|pre|p|br|link|style|h1|center"
    rb"|iframe|frameset|table|img|span|form)\b",
    re.IGNORECASE | re.DOTALL,
)
# Frameworks make robots.txt from code, which may hold lines that parse: `userAgent: '*',`.
_PROGRAM = re.compile(
    rb"\n[ \t]*+(?:export (?:default|const|async|function)\b|module\.exports\b|<\?php"
    rb"|import .{1,200} from ['\"]|from [\w.]++ import \w|(?:async )?(?:def|function) \w++\("
    rb"|(?:const|let|var) \w++ ?=|package \w++;?\r?$)",
    re.MULTILINE,
)
_DATA = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?:<\?xml|\[?\s*+\{\s*+\")")
_CONTENT = re.compile(rb"^[ \t]*+[^\s#]", re.MULTILINE)
_RULE_OR_AGENT = re.compile(rb"(?im)^[ \t]*+(?:user-agent|disallow|allow)[ \t]*:")
# Loose on purpose: a file with nothing but misspelt lines is still meant as a robots.txt.
_FIELD = re.compile(
    rb"(?i)(?:^|[\r\n])[^\r\n#/]{0,12}?(?:user.?agent|di[as]++l|allow|site.?map|crawl.?delay"
    rb"|noindex|host:|clean-param|content-(?:signal|usage)|license:|request-rate|visit-time)"
)


def is_html(body: bytes) -> bool:
    return _HTML.match(body) is not None


def utf16_encoding(body: bytes) -> str | None:
    if body[:2] in (b"\xff\xfe", b"\xfe\xff"):
        return "utf-16"
    if 0 not in body[:2]:
        return None
    if re.match(rb"(?:[^\0]\0){4}", body):
        return "utf-16-le"
    return "utf-16-be" if re.match(rb"(?:\0[^\0]){4}", body) else None


@lru_cache(maxsize=1)  # several steps ask it of the same file
def what_else_it_is(body: bytes) -> str | None:
    """In words, such as "an HTML page". None for a robots.txt, however faulty."""
    if is_html(body):
        return "an HTML page"
    if utf16_encoding(body):
        return None
    if _PROGRAM.search(b"\n" + body):  # a line end is found much faster than a ^
        return "a program's source code"
    if _DATA.match(body) and not _RULE_OR_AGENT.search(body):
        return "JSON or XML data"
    if _CONTENT.search(body.removeprefix(b"\xef\xbb\xbf")) and not _FIELD.search(body):
        return "a file without a single robots.txt line"
    return None
