"""URLs that do something when they are fetched. They are judged like any other, and never sent."""

import re
from urllib.parse import unquote

_SEPARATOR = r"[-_+ ]?"
_ANYWHERE = (
    rf"(?:log|sign){_SEPARATOR}(?:out|off)|abmelden|ausloggen|unsubscribe|end{_SEPARATOR}session"
    rf"|(?:add|remove){_SEPARATOR}(?:(?:to|from){_SEPARATOR})?(?:cart|basket|bag|wishlist|compare|item)"
    rf"|(?:empty|clear){_SEPARATOR}(?:cart|basket)|buy{_SEPARATOR}now"
)
_VERBS = "add|delete|del|destroy|remove|clear|cancel|confirm|vote|like|subscribe|update|purge|reset"
_ACTS = re.compile(
    # A whole segment, parameter or value, so that an article about logging out is still read.
    rf"[/?&=;](?:\w{{1,20}}[-_.])?(?:{_ANYWHERE})(?:\.\w+)?(?:[/?&=;]|$)"
    rf"|/(?:delete|destroy|remove)(?:\.php|\.aspx?)?(?:[/?]|$)"
    rf"|/(?:cart|basket|bag|wishlist|warenkorb|compare|product_compare|checkout)/(?:[\w-]+/)?(?:{_VERBS}|change)\b"
    rf"|[?&](?:action|act|do|op|cmd|task|mode)=(?:\w+[.-])?(?:{_VERBS})"
    rf"|[?&](?:delete|remove|_wpnonce|nonce|form_key|\w*csrf\w*)=",
    re.IGNORECASE,
).search


def acts(path: str) -> bool:
    return _ACTS(unquote(path)) is not None
