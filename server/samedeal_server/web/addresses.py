"""Parses network addresses, and groups them as rate limits count them."""

import ipaddress
from functools import lru_cache

from samedeal_server.settings import Network

Address = ipaddress.IPv4Address | ipaddress.IPv6Address


@lru_cache(maxsize=256)  # Each request parses its address several times.
def parse_address(written: str | None) -> Address | None:
    try:
        address = ipaddress.ip_address((written or "").strip())
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def limit_key(address: Address | None) -> str:
    """Returns the key that limits count an address by. A whole IPv6 /64 shares one."""
    if isinstance(address, ipaddress.IPv6Address):
        return str(ipaddress.IPv6Network((int(address), 64), strict=False))
    return str(address)


def is_in(address: Address | None, networks: list[Network]) -> bool:
    return address is not None and any(address in network for network in networks)
