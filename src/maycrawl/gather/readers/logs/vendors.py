"""What some CDNs do to a request's fields, whether they write W3C, JSON or a table."""

import re
from collections.abc import Iterable
from functools import partial
from urllib.parse import unquote

from maycrawl.gather.readers.logs.hit import Builder, Hit, hit_of, letters_of

_CLOUDFRONTS_NAMES = ("xedge", "xhostheader", "distributionid")


def builder_for(names: Iterable[str]) -> Builder:
    """The names of a log's fields tell whose it is."""
    letters = set(map(letters_of, names))
    if "reqpath" in letters:
        return _akamai
    has_own_name = any(name.startswith(_CLOUDFRONTS_NAMES) for name in letters)
    if has_own_name or {"timestampms", "csuristem"} <= letters:
        return partial(_cloudfront, "xhostheader" in letters)
    return hit_of


def _akamai(fields: dict[str, str]) -> Hit | None:
    """It may leave out the first slash, and so write the home page as nothing at all."""
    path = fields.get("target", "-")
    if not path.startswith(("/", "http://", "https://")):
        fields["target"] = "/" if path == "-" else f"/{path}"
    if "://" not in fields.get("referrer", "://"):
        fields["referrer"] = unquote(fields["referrer"])
    return hit_of(fields)


def _cloudfront(has_host_header: bool, fields: dict[str, str]) -> Hit | None:
    if not has_host_header:
        fields.pop("host", None)  # cs(Host) is the distribution's own name
    for part in ("target", "query"):
        if "%25" in fields.get(part, ""):  # it escapes the % of an escape again
            fields[part] = re.sub(r"%25(?=[0-9A-Fa-f]{2})", "%", fields[part])
    return hit_of(fields)
