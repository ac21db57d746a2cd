"""Files that are served as robots.txt but are something else."""

import re

_HTML = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?(?:<!--.{0,2000}?-->\s*){0,8}+"
    rb"<(?:!doctype\s+html|html|head|body|meta|script|title|div|pre|p|br|link|style|h1|center)\b",
    re.IGNORECASE | re.DOTALL,
)


def is_html(body: bytes) -> bool:
    return _HTML.match(body) is not None


def utf16_encoding(body: bytes) -> str | None:
    if body[:2] in (b"\xff\xfe", b"\xfe\xff"):
        return "utf-16"
    if re.match(rb"(?:[^\0]\0){4}", body):
        return "utf-16-le"
    return "utf-16-be" if re.match(rb"(?:\0[^\0]){4}", body) else None
