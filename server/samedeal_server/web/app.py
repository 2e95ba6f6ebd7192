"""The aiohttp application: every route, and the checks that come before them."""

from functools import partial
from http import HTTPStatus
from typing import Final

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from samedeal_server.app import Site
from samedeal_server.common.errors import play_is_paused
from samedeal_server.common.limits import REQUESTS_PER_ADDRESS
from samedeal_server.features.accounts import routes as accounts
from samedeal_server.features.accounts import session_routes as session
from samedeal_server.features.clubs import event_routes as club_events
from samedeal_server.features.clubs import routes as clubs
from samedeal_server.features.daily import routes as daily
from samedeal_server.features.ghosts import routes as ghosts
from samedeal_server.features.hints import routes as advice
from samedeal_server.features.leaderboards import routes as leaderboards
from samedeal_server.features.matchmaking.socket_routes import queue_socket
from samedeal_server.features.players import routes as players
from samedeal_server.features.profiles import routes as history
from samedeal_server.features.races import game_routes as games
from samedeal_server.features.races import routes as races
from samedeal_server.features.races.socket_routes import race_socket
from samedeal_server.features.ratings import routes as ratings
from samedeal_server.features.replays import routes as replays
from samedeal_server.web import health
from samedeal_server.web.callers import Callers
from samedeal_server.web.endpoints import CALLERS, MAX_BODY_BYTES, SITE, Endpoint
from samedeal_server.web.errors import answer_errors
from samedeal_server.web.http.downloads import Downloads
from samedeal_server.web.metrics import count_refusals
from samedeal_server.web.openapi import Descriptions
from samedeal_server.web.pages import Pages, wants_page
from samedeal_server.web.ws import handshake
from samedeal_server.web.ws.sockets import SOCKETS, Sockets

_ROUTE_MODULES: Final = (
    health,
    games,
    players,
    session,
    races,
    daily,
    leaderboards,
    history,
    replays,
    advice,
    ratings,
    ghosts,
    accounts,
    clubs,
    club_events,
)
ENDPOINTS: Final[list[Endpoint]] = [
    endpoint for module in _ROUTE_MODULES for endpoint in module.routes.endpoints
]

_PAGES: Final = web.AppKey("pages", Pages)
_HEADERS: Final = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'self'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def build_app(site: Site) -> web.Application:
    callers = Callers(site)
    downloads = Downloads(site.limits, callers)
    app = web.Application(
        middlewares=[answer_errors, count_refusals, downloads.send_in_slices, _admit],
        client_max_size=MAX_BODY_BYTES,
    )
    app[SITE] = site
    app[CALLERS] = callers
    app[SOCKETS] = Sockets(site.settings, site.limits, site.journal)
    app[_PAGES] = Pages()
    for endpoint in ENDPOINTS:
        handler: Handler = endpoint.handle
        if endpoint in replays.routes.endpoints:
            handler = partial(downloads.prepare_in_turn, handler)
        app.add_routes([web.route(endpoint.method, endpoint.path, handler)])
    app.add_routes(Descriptions(ENDPOINTS, site.settings.public_url).routes())
    app.router.add_get("/ws/{code}", race_socket, allow_head=False)
    app.router.add_get("/ws/queue/{game}", queue_socket, allow_head=False)
    app.router.add_get("/static/{path:.+}", app[_PAGES].static_file)
    app.on_response_prepare.append(_add_headers)
    return app


@web.middleware
async def _admit(request: web.Request, handler: Handler) -> web.StreamResponse:
    app = request.app
    if request.path.startswith(("/api/", "/ws/")):
        site, callers = app[SITE], app[CALLERS]
        site.limits.charge((REQUESTS_PER_ADDRESS, callers.address(request)))
        if request.method not in ("GET", "HEAD") or request.path.startswith("/ws/"):
            callers.check_origin(request)
        if site.journal.is_paused:
            raise play_is_paused()
    elif request.match_info.http_exception and wants_page(request):
        return app[_PAGES].page(request)
    return await handler(request)


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    if response.status != HTTPStatus.SWITCHING_PROTOCOLS:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        if request.path.startswith("/ws/"):
            response.headers[hdrs.SEC_WEBSOCKET_VERSION] = handshake.VERSION
