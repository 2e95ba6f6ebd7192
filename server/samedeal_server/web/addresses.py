"""Network addresses, as limits count them."""

import ipaddress
from functools import lru_cache

from samedeal_server.settings import Network

Address = ipaddress.IPv4Address | ipaddress.IPv6Address


@lru_cache(maxsize=256)  # a request asks several times
def parse_address(written: str | None) -> Address | None:
    try:
        address = ipaddress.ip_address((written or "").strip())
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def limit_key(address: Address | None) -> str:
    """Everyone on one IPv6 /64 is one caller."""
    if isinstance(address, ipaddress.IPv6Address):
        return str(ipaddress.IPv6Network((int(address), 64), strict=False))
    return str(address)


def is_in(address: Address | None, networks: list[Network]) -> bool:
    return address is not None and any(address in network for network in networks)
