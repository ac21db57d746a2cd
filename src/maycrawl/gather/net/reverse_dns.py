"""Whose address is this? Its owner can give it any name, so the name must lead back to it."""

import socket
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from maycrawl.gather.net.messages import FetchSettings
from maycrawl.gather.readers.address_ranges import Address, address_in
from maycrawl.gather.readers.batches import batches

Claim = tuple[Address, tuple[str, ...]]
"""An address, and the domains that its name should be under."""

_AT_ONCE = 32
_NO_SUCH_NAME = (socket.EAI_NONAME, getattr(socket, "EAI_NODATA", socket.EAI_NONAME))


def confirmed(claims: Sequence[Claim], settings: FetchSettings) -> dict[Claim, bool]:
    """A claim whose look-up failed is left out. Gives up if all of the first ones fail."""
    answers: dict[Claim, bool] = {}
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        for some in batches(claims, 2 * _AT_ONCE, len):
            found = zip(some, pool.map(lambda claim: _confirm(claim, settings), some), strict=True)
            answers |= {claim: answer for claim, answer in found if answer is not None}
            if not answers:
                break
    return answers


def _confirm(claim: Claim, settings: FetchSettings) -> bool | None:
    address, domains = claim
    try:
        name = settings.reverse_resolver(str(address)).lower().rstrip(".")
        if not name.endswith(tuple(f".{domain}" for domain in domains)):
            return False
        return address in map(address_in, settings.resolver(name, 0))
    except UnicodeError:
        return False
    except OSError as error:
        return False if error.errno in _NO_SUCH_NAME else None
