"""Which addresses a fetch may connect to."""

from functools import lru_cache

from maycrawl.site.served import Reach


@lru_cache(maxsize=1024)
def reach_needed(address: str) -> Reach:
    import ipaddress

    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        # Mapped, 6to4 and NAT64 addresses lead to the IPv4 address inside them.
        carries_ipv4 = int(ip) >> 32 in (0, 0x64FF9B << 64) and int(ip) > 1
        inner = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if carries_ipv4 else None
        ip = ip.ipv4_mapped or ip.sixtofour or inner or ip
    if ip.is_link_local or ip.is_multicast:
        return Reach.ANY
    is_site_local = isinstance(ip, ipaddress.IPv6Address) and ip.is_site_local
    return Reach.PUBLIC if ip.is_global and not is_site_local else Reach.PRIVATE


def system_resolver(host: str, port: int) -> list[str]:
    import socket

    found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


def system_reverse_resolver(address: str) -> str:
    import socket

    return socket.getnameinfo((address, 0), socket.NI_NAMEREQD)[0]
