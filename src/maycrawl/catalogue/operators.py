"""What operators have said of their own conduct, beyond how they read rules."""

from maycrawl.catalogue.entries import Catalogue

WHO_HONOURS = (
    "A preference is a request. Anthropic honours a __usage_ai-training group, and Google, "
    "Microsoft and OpenAI are reported to plan to. We know of no such promise from them for "
    "Content-Signal or Content-Usage."
)

_AFTER_A_SERVER_ERROR = {
    "Google": "stops for 12 hours after a server error, and then goes by its last good copy of "
    "the file, or by no rules if it has none",
    "Amazon": "goes by a cached copy of the file after a server error, or else crawls freely",
    "Yandex": "is reported to crawl freely while the file answers anything but 200",
}


def caveat_for(catalogue: Catalogue, token: str, is_server_error: bool = False) -> str | None:
    """Why the crawler may act otherwise than its verdict says. It follows the crawler's name."""
    if not (entry := catalogue.entry(token)):
        return None
    after_error = _AFTER_A_SERVER_ERROR.get(entry.operator) if is_server_error else None
    return entry.caveat or after_error
