"""Finds the proxy that the environment or the system names, for requests and websockets alike."""

import ipaddress
from contextlib import suppress
from http.client import HTTPConnection, HTTPResponse, HTTPSConnection
from typing import Final
from urllib.parse import urlsplit
from urllib.request import (
    BaseHandler,
    HTTPHandler,
    HTTPSHandler,
    ProxyHandler,
    Request,
    getproxies,
    proxy_bypass,
)

from python_socks.sync import Proxy

from samedeal_client.errors import Unreachable

_SOCKS_PORT: Final = 1080
_PORTS: Final = {"http": 80, "https": 443} | dict.fromkeys(
    ("socks4", "socks4a", "socks5", "socks5h"), _SOCKS_PORT
)


def proxy_for(server: str) -> str | None:
    """Returns a URL with a scheme and a port. As in a browser, loopback has no proxy."""
    target, proxies = urlsplit(server), getproxies()
    setting = next((name for name in (target.scheme, "all", "socks") if name in proxies), None)
    if not setting or _is_loopback(target.hostname or "") or proxy_bypass(target.netloc):
        return None
    scheme, _, address = proxies[setting].strip().rpartition("://")
    scheme = scheme.lower() or "http"
    # GNOME writes `socks://`, and macOS gives its SOCKS proxy as `http://`.
    if scheme == "socks" or (setting, scheme) == ("socks", "http"):
        scheme = "socks5h"
    with suppress(ValueError, KeyError):
        parts, usual_port = urlsplit(f"//{address}"), _PORTS[scheme]
        if parts.hostname and parts.path in ("", "/"):
            port = "" if parts.port else f":{usual_port}"
            return f"{scheme}://{parts.netloc.rstrip(':')}{port}"
    # The setting is not repeated, since it may hold a password.
    raise Unreachable(
        f"{setting}_proxy must be a URL such as http://HOST:PORT or socks5h://HOST:PORT"
    )


def handlers_for(proxy: str | None) -> list[BaseHandler]:
    """Returns the handlers that make urllib use this proxy and no other."""
    if proxy and proxy.startswith("socks"):
        return [ProxyHandler({}), _SocksHandler(proxy)]
    return [ProxyHandler({"http": proxy, "https": proxy} if proxy else {})]


class _SocksHandler(HTTPHandler, HTTPSHandler):
    def __init__(self, url: str) -> None:
        super().__init__()
        scheme, _, address = url.partition("://")
        resolves_names = scheme in ("socks4a", "socks5h")
        proxy = Proxy.from_url(f"{scheme.rstrip('ah')}://{address}", rdns=resolves_names)

        class Plain(HTTPConnection):
            def connect(self) -> None:
                self.sock = proxy.connect(self.host, self.port, self.timeout)

        class Secure(HTTPSConnection, Plain):
            """Adds TLS to the socket that `Plain` has opened."""

        self._plain, self._secure = Plain, Secure

    def http_open(self, req: Request) -> HTTPResponse:
        return self.do_open(self._plain, req)

    def https_open(self, req: Request) -> HTTPResponse:
        return self.do_open(self._secure, req)


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"
