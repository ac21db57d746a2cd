"""Who sent a request, where a log may show a CDN or proxy in their place."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from maycrawl.catalogue.addresses import CDN_RANGES, GOOGLE_BALANCER_RANGES, PRIVATE_RANGES
from maycrawl.gather.readers.address_ranges import Address, Ranges, address_in

SOME_PROXY = "a CDN or proxy"
_GOOGLES_BALANCER = "Google's load balancer"
_KNOWN = {
    "a proxy or load balancer": Ranges(PRIVATE_RANGES.split()),
    _GOOGLES_BALANCER: Ranges(GOOGLE_BALANCER_RANGES.split()),
    **{f"the CDN {name}": Ranges(text.split()) for name, text in CDN_RANGES.items()},
}
_BETWEEN_HOPS = re.compile(r"(?:[,\s+]|%2[0C])+")
"""IIS and CloudFront escape the space after a comma."""
_MOST_LAYERS, _SAMPLE = 3, 2000
_FEWEST_PEOPLE, _SHARE_OF_PEOPLE = 10, 0.8


class Visitor(NamedTuple):
    address: Address | None
    proxy: str = ""
    """What kind of proxy the address is, if the log shows nothing beyond one."""
    forwards: bool = False
    """It says that it asks for another, so it is a liar or a proxy that is not known."""


class Proxies:
    """The well-known ones, and those that nearly all of a site's people come through."""

    def __init__(self, peoples_senders: Collection[str]) -> None:
        self._peoples_senders = peoples_senders
        self._networks: set[bytes] = set()
        sample = sorted(peoples_senders)[:: len(peoples_senders) // _SAMPLE + 1]
        for _ in range(_MOST_LAYERS):
            layer = [c.address for c in map(self.client_of, sample) if c.address and c.forwards]
            if len(layer) < max(_FEWEST_PEOPLE, _SHARE_OF_PEOPLE * len(sample)):
                break
            self._networks.update(map(_network_of, layer))

    def client_of(self, sender: str) -> Visitor:
        """Anyone can send X-Forwarded-For, so an entry counts only if a proxy passed it on."""
        hops, client, after_google = list(_hops(sender)), Visitor(None), False
        for address in hops:
            known = next((name for name, ranges in _KNOWN.items() if address in ranges), "")
            if known:
                client = Visitor(address, known)
            elif after_google:  # it writes the site's public address after the visitor's
                client = Visitor(address, _GOOGLES_BALANCER)
            elif _network_of(address) in self._networks:
                client = Visitor(address, SOME_PROXY)
            else:
                # A server that has worked out the visitor's address logs it at both ends.
                return Visitor(address, forwards=address != hops[-1])
            after_google = known == _GOOGLES_BALANCER
        return client

    def may_be_one(self, client: Visitor) -> bool:
        """Refusing its address might shut out others."""
        return client.forwards or client.address in self._peoples_addresses

    @cached_property
    def _peoples_addresses(self) -> set[Address]:
        return {address for sender in self._peoples_senders for address in _hops(sender)}


def _hops(sender: str) -> Iterator[Address]:
    """The nearest first. Envoy logs only X-Forwarded-For, and ends it with what it saw."""
    for hop in reversed(_BETWEEN_HOPS.split(sender.rstrip(","))):
        if not (address := address_in(hop)):
            return
        yield address


def _network_of(address: Address) -> bytes:
    """A /16 or a /32, since a CDN has more machines than a log's people meet."""
    return address.packed[: 2 if address.version == 4 else 4]
