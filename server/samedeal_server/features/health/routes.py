"""The route for the first page of the moderators' console."""

from contextlib import suppress

from aiohttp import hdrs, web
from yarl import URL

from samedeal_server.features.health import warnings
from samedeal_server.features.health.service import HealthChecks
from samedeal_server.features.health.views import HealthWarning, SiteHealth
from samedeal_server.race.seat import Player
from samedeal_server.settings import Settings
from samedeal_server.web.addresses import is_in, parse_address
from samedeal_server.web.endpoints import Call, Routes

routes = Routes("moderation")


@routes.get("/api/moderation/health", costly=True)
async def show_health(
    call: Call, moderator: Player, settings: Settings, checks: HealthChecks
) -> SiteHealth:
    """Returns play by day, the deal pool, the disk, the last backup and whatever looks wrong."""
    return await checks.report(_of_request(call.request, settings))


def _of_request(request: web.Request, settings: Settings) -> list[HealthWarning]:
    found: list[HealthWarning] = []
    peer = parse_address(request.remote)
    if hdrs.X_FORWARDED_FOR in request.headers and not is_in(peer, settings.proxy_networks()):
        found += warnings.of_proxy(peer)
    with suppress(ValueError):
        found += warnings.of_address(settings, _address_in_use(request))
    return found


def _address_in_use(request: web.Request) -> URL:
    """Believes any header, since a false one misleads only the moderator who sent it."""
    if page := request.headers.get(hdrs.REFERER):
        return URL(page).origin()
    scheme = request.headers.get(hdrs.X_FORWARDED_PROTO, "http")
    host = request.headers.get(hdrs.X_FORWARDED_HOST, request.host)
    return URL(f"{scheme.partition(',')[0]}://{host.partition(',')[0]}").origin()
