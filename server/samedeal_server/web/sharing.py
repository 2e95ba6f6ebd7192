"""Finds the address at which other people can reach this server."""

import ipaddress
import socket
from contextlib import suppress
from typing import Final

import psutil
from aiohttp import hdrs, web
from yarl import URL

from samedeal_server.settings import Settings
from samedeal_server.web.addresses import parse_address

_VIRTUAL_INTERFACES: Final = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vbox",
    "vethernet",
    "podman",
)


def share_url(settings: Settings, request: web.Request) -> str | None:
    """Returns the URL to share, or None if the caller's own is the best there is."""
    if settings.public_url:
        return settings.public_url.rstrip("/") + "/"
    if not settings.lan_links or hdrs.X_FORWARDED_FOR in request.headers:
        return None
    with suppress(ValueError):
        # A caller who says localhost from another machine has come through a container's published
        # port or a tunnel, and this machine's own address would be of no use to their friends.
        if is_local(request.url.host or "") and is_local(request.remote or ""):
            port = request.get_extra_info("sockname", (None, settings.port))[1]
            return lan_url(settings.host, port)
    return None


def lan_url(bound_host: str, port: int) -> str | None:
    host = _lan_address() if is_any_host(bound_host) else bound_host
    if host is None or is_local(host):
        return None
    return str(URL.build(scheme="http", host=host, port=port, path="/"))


def is_any_host(host: str) -> bool:
    address = parse_address(host)
    return address is not None and address.is_unspecified


def is_local(host: str) -> bool:
    if address := parse_address(host):
        return address.is_loopback or address.is_unspecified
    return host == "localhost"


def _lan_address() -> str | None:
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    candidates = [
        (name.lower().startswith(_VIRTUAL_INTERFACES), ipaddress.IPv4Address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
    ]
    usable = [(v, a) for v, a in candidates if not a.is_loopback and not a.is_link_local]
    # Among real interfaces the highest private address is the likeliest to be a home network's.
    best = min(usable, key=lambda c: (c[0], not c[1].is_private, -int(c[1])), default=None)
    return str(best[1]) if best else None
