"""Where a request comes from: its address, its origin and its player."""

import ipaddress
import logging
from datetime import timedelta
from functools import lru_cache
from typing import Final

from aiohttp import hdrs, web
from yarl import URL

from samedeal_server.hosting.site import Site
from samedeal_server.race.players import Player
from samedeal_server.race.problems import Problem
from samedeal_server.storage.players import banned, mark_seen, token_holders

logger = logging.getLogger(__name__)

COOKIE: Final = "samedeal"
_COOKIE_LIFE: Final = timedelta(days=400)  # the most that browsers allow
_SEEN_PRECISION: Final = timedelta(days=1)

_Address = ipaddress.IPv4Address | ipaddress.IPv6Address


class Callers:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._proxies = site.settings.proxy_networks()
        self._public = URL(site.settings.public_url or "")
        self._cookie_path = self._public.path.rstrip("/") + "/"
        self._has_warned = False

    def address(self, request: web.Request) -> str:
        """What per-address limits count by. Everyone on one IPv6 /64 is one caller."""
        address = _parsed(request.remote)
        if forwarded := request.headers.getall(hdrs.X_FORWARDED_FOR, ()):
            self._warn_if_untrusted(address)
            hops = ",".join(forwarded).split(",")
            # Whatever stands before a hop that is not an address may have come from the client.
            while hops and self._is_proxy(address) and (hop := _parsed(hops.pop())):
                address = hop
        if isinstance(address, ipaddress.IPv6Address):
            return str(ipaddress.IPv6Network((int(address), 64), strict=False))
        return str(address)

    def check_origin(self, request: web.Request) -> None:
        """A page on another site must not act with a visitor's cookie."""
        origin = request.headers.get(hdrs.ORIGIN)
        if origin is None or _bearer_token(request) is not None:
            return
        own_hosts = (
            request.host.lower(),
            self._forwarded(request, hdrs.X_FORWARDED_HOST),
            self._public.host_port_subcomponent,
        )
        host = origin.lower().partition("://")[2]
        if not host or host not in own_hosts:
            raise Problem(
                "bad_origin",
                f"a page at {origin[:100]!r} may not use this server; behind a proxy, "
                "pass on the Host header or set SAMEDEAL_PUBLIC_URL",
            )

    async def player(self, request: web.Request) -> Player | None:
        """A wrong token is an error, but a stale cookie is just nobody."""
        token = _bearer_token(request)
        if token is None:
            cookie = request.cookies.get(COOKIE)
            return await self._holder(cookie) if cookie else None
        if player := await self._holder(token):
            return player
        raise Problem("unauthorized", "this server does not know that token")

    def set_cookie(self, request: web.Request, response: web.StreamResponse, token: str) -> None:
        origin = request.headers.get(hdrs.ORIGIN)
        scheme = self._forwarded(request, hdrs.X_FORWARDED_PROTO) or self._public.scheme
        response.set_cookie(
            COOKIE,
            token,
            max_age=int(_COOKIE_LIFE.total_seconds()),
            path=self._cookie_path,
            secure=origin.startswith("https:") if origin else scheme == "https",
            httponly=True,
            samesite="Lax",
        )

    def clear_cookie(self, response: web.StreamResponse) -> None:
        response.del_cookie(COOKIE, path=self._cookie_path)

    async def _holder(self, token: str) -> Player | None:
        database, now = self._site.database, self._site.clock.now()
        holder = await database.quick_read.merged(token_holders, token)
        if holder is None:
            return None
        if holder.is_banned:
            raise banned()
        is_back = now - holder.seen_at > _SEEN_PRECISION
        if is_back and not await database.quick_write(mark_seen, holder.player.id, now):
            return None
        return holder.player

    def _warn_if_untrusted(self, peer: _Address | None) -> None:
        if not self._has_warned and not self._is_proxy(peer):
            self._has_warned = True
            logger.warning(
                "ignoring X-Forwarded-For from %s; if that is your proxy, add it to "
                "SAMEDEAL_TRUSTED_PROXIES, or all players share its limits",
                peer,
            )

    def _forwarded(self, request: web.Request, header: str) -> str | None:
        if not self._is_proxy(_parsed(request.remote)):
            return None
        return request.headers.get(header, "").partition(",")[0].strip().lower() or None

    def _is_proxy(self, address: _Address | None) -> bool:
        return address is not None and any(address in network for network in self._proxies)


def sent_token(request: web.Request) -> str | None:
    return _bearer_token(request) or request.cookies.get(COOKIE)


def _bearer_token(request: web.Request) -> str | None:
    scheme, _, token = request.headers.get(hdrs.AUTHORIZATION, "").strip().partition(" ")
    # Any other scheme is a proxy's own sign-in, passing through.
    return token.strip() if scheme.lower() == "bearer" else None


@lru_cache(maxsize=256)  # a request asks several times
def _parsed(written: str | None) -> _Address | None:
    try:
        address = ipaddress.ip_address((written or "").strip())
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
