"""Works out where a request comes from: its address, its origin and its player."""

import logging
from datetime import timedelta
from typing import Final

from aiohttp import hdrs, web
from yarl import URL

from samedeal_server.common.clock import Clock
from samedeal_server.common.errors import ApiError
from samedeal_server.db.database import Database
from samedeal_server.race.seat import Player
from samedeal_server.settings import Settings
from samedeal_server.web.access import is_open, not_invited
from samedeal_server.web.addresses import Address, is_in, limit_key, parse_address
from samedeal_server.web.tokens import TokenHolder, banned, mark_seen, token_holders

logger = logging.getLogger(__name__)

COOKIE: Final = "samedeal"
PLAYER_HEADER: Final = "Samedeal-Player"
NOBODY: Final = "nobody"
COOKIE_LIFE: Final = timedelta(days=400)  # Browsers allow no more.
_SEEN_PRECISION: Final = timedelta(days=1)
_HOLDER: Final = web.RequestKey[TokenHolder | None]("holder")
_ANONYMOUS: Final = web.RequestKey("anonymous", bool)


class Callers:
    def __init__(self, settings: Settings, clock: Clock, database: Database) -> None:
        self._clock, self._database = clock, database
        self._proxies = settings.proxy_networks()
        self._public = URL(settings.public_url or "")
        self._cookie_path = self._public.path.rstrip("/") + "/"
        self._has_warned = False
        self.is_private = settings.private
        self.origins = frozenset() if settings.private else settings.origins()
        self.untrusted_proxy: Address | None = None
        """Holds the last local address that forwarded a request without being trusted."""

    def address(self, request: web.Request) -> str:
        """Returns the key for per-address limits, following the headers of trusted proxies."""
        address = parse_address(request.remote)
        if forwarded := request.headers.getall(hdrs.X_FORWARDED_FOR, ()):
            self._warn_if_untrusted(address)
            hops = ",".join(forwarded).split(",")
            # Whatever stands before a hop that is not an address may have come from the client.
            while hops and self._is_proxy(address) and (hop := parse_address(hops.pop())):
                address = hop
        return limit_key(address)

    def check_origin(self, request: web.Request) -> None:
        """Refuses a page on another site, which must not act with a player's cookie."""
        origin = request.headers.get(hdrs.ORIGIN)
        if origin is None or _bearer_token(request) is not None:
            return
        if not self._is_own(request, origin):
            raise ApiError(
                "bad_origin",
                f"a page at {origin[:100]!r} may not use this server; behind a proxy, "
                "pass on the Host header or set SAMEDEAL_PUBLIC_URL",
            )

    def allow_listed_origin(self, request: web.Request) -> bool:
        """Returns whether this is a read by a listed site's page, and then ignores its cookie."""
        origin = request.headers.get(hdrs.ORIGIN, "")
        is_listed = (
            origin in self.origins
            and request.method in ("GET", "HEAD")
            and _bearer_token(request) is None
            and not self._is_own(request, origin)
        )
        if is_listed:
            request[_ANONYMOUS] = True
        return is_listed

    async def is_admitted(self, request: web.Request) -> bool:
        """Returns whether the caller may use the site, which anyone may unless it is private."""
        if not self.is_private:
            return True
        holder = await self._holder(request)
        return holder is not None and holder.is_admitted and not holder.is_banned

    def site_url(self, request: web.Request) -> str:
        """Returns the home page's address. Unless it is configured, the caller can forge it."""
        if self._public.host:
            return str(self._public).rstrip("/") + "/"
        is_secure = self._forwarded(request, hdrs.X_FORWARDED_PROTO) == "https"
        host = self._forwarded(request, hdrs.X_FORWARDED_HOST) or request.host
        return f"http{'s' * is_secure}://{host}/"

    async def player(self, request: web.Request) -> Player | None:
        """Returns the caller's player, or None.

        An unknown token is an error. A stale cookie is one only if the request names its player.
        On a private site, so is a caller who is not admitted, unless the route is open.
        """
        holder = await self._holder(request)
        if holder and not holder.is_banned and not await self._mark_seen(holder):
            holder = None
        if holder is None and _bearer_token(request) is not None:
            raise ApiError("unauthorized", "this server does not know that token")
        _check_named(request, holder)
        if holder and holder.is_banned:
            raise await self._database.quick_read(banned, holder.player.id)
        if self.is_private and not (holder and holder.is_admitted) and not is_open(request):
            raise not_invited()
        return holder.player if holder else None

    async def check_named(self, request: web.Request, *, allow_signed_out: bool = False) -> None:
        """Checks whom a request is meant for, in a route that needs no player."""
        if _named_player(request) is None:
            return
        holder = await self._holder(request)
        if holder or not allow_signed_out:
            _check_named(request, holder)

    def set_cookie(
        self,
        request: web.Request,
        response: web.StreamResponse,
        value: str,
        name: str = COOKIE,
        life: timedelta = COOKIE_LIFE,
    ) -> None:
        origin = request.headers.get(hdrs.ORIGIN)
        scheme = self._forwarded(request, hdrs.X_FORWARDED_PROTO) or self._public.scheme
        response.set_cookie(
            name,
            value,
            max_age=int(life.total_seconds()),
            path=self._cookie_path,
            secure=origin.startswith("https:") if origin else scheme == "https",
            httponly=True,
            samesite="Lax",
        )

    def clear_cookie(self, response: web.StreamResponse) -> None:
        response.del_cookie(COOKIE, path=self._cookie_path)

    async def _holder(self, request: web.Request) -> TokenHolder | None:
        """Looks the token up once for each request."""
        if not (token := sent_token(request)):
            return None
        if _HOLDER not in request:
            request[_HOLDER] = await self._database.quick_read.merged(token_holders, token)
        return request[_HOLDER]

    def _is_own(self, request: web.Request, origin: str) -> bool:
        own_hosts = (
            request.host.lower(),
            self._forwarded(request, hdrs.X_FORWARDED_HOST),
            self._public.host_port_subcomponent,
        )
        host = origin.lower().partition("://")[2]
        return bool(host) and host in own_hosts

    async def _mark_seen(self, holder: TokenHolder) -> bool:
        """Returns False if the player has just been removed as unused."""
        now = self._clock.now()
        if now - holder.seen_at <= _SEEN_PRECISION:
            return True
        return await self._database.quick_write(mark_seen, holder.player.id, now)

    def _warn_if_untrusted(self, peer: Address | None) -> None:
        if self._is_proxy(peer):
            return
        # Any visitor can send the header, so a public address is not suggested as a proxy.
        if peer and not peer.is_global:
            self.untrusted_proxy = peer
        if not self._has_warned:
            self._has_warned = True
            logger.warning(
                "ignoring X-Forwarded-For from %s; if that is your proxy, add it to "
                "SAMEDEAL_TRUSTED_PROXIES, or all players share its limits",
                peer,
            )

    def _forwarded(self, request: web.Request, header: str) -> str | None:
        if not self._is_proxy(parse_address(request.remote)):
            return None
        return request.headers.get(header, "").partition(",")[0].strip().lower() or None

    def _is_proxy(self, address: Address | None) -> bool:
        return is_in(address, self._proxies)


def sent_token(request: web.Request) -> str | None:
    token = _bearer_token(request)
    return sent_cookie(request) if token is None else token


def sent_cookie(request: web.Request) -> str | None:
    return None if is_from_listed_origin(request) else request.cookies.get(COOKIE)


def is_from_listed_origin(request: web.Request) -> bool:
    return _ANONYMOUS in request


def forget_player(request: web.Request) -> None:
    """Makes the next question about the caller look their token up again."""
    request.pop(_HOLDER, None)


def _named_player(request: web.Request) -> str | None:
    """Returns the id of the player that the request says it is meant for, or `NOBODY`."""
    named = request.headers.get(PLAYER_HEADER, "")
    # A browser cannot add a header to a socket's handshake.
    if not named and request.path.startswith("/ws/"):
        named = request.query.get("player", "")
    return named.strip().lower() or None


def _check_named(request: web.Request, holder: TokenHolder | None) -> None:
    """Refuses a request meant for another player, as when another tab has changed the cookie."""
    if _named_player(request) in (None, holder.player.id if holder else NOBODY):
        return
    if holder is None:
        raise ApiError("unauthorized", "you were signed out")
    raise ApiError("wrong_player", "someone else has signed in here since, so nothing was done")


def _bearer_token(request: web.Request) -> str | None:
    scheme, _, token = request.headers.get(hdrs.AUTHORIZATION, "").strip().partition(" ")
    # Any other scheme is a proxy's own sign-in, passing through.
    return token.strip() if scheme.lower() == "bearer" else None
