"""The aiohttp application: every route, and the checks that come before them."""

from collections.abc import Sequence
from functools import partial
from http import HTTPStatus
from typing import Final, get_type_hints

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from samedeal_server.common.clock import Clock
from samedeal_server.common.errors import play_is_paused
from samedeal_server.common.limits import REQUESTS_PER_ADDRESS, Limits
from samedeal_server.common.services import Services
from samedeal_server.rooms.inbox import Inbox
from samedeal_server.rooms.journal import Journal
from samedeal_server.settings import Settings
from samedeal_server.web.access import is_open
from samedeal_server.web.callers import Callers, forget_player, is_from_listed_origin
from samedeal_server.web.endpoints import CALLERS, MAX_BODY_BYTES, SERVICES, Routes
from samedeal_server.web.errors import answer_errors
from samedeal_server.web.http.downloads import Downloads
from samedeal_server.web.metrics import count_refusals
from samedeal_server.web.openapi import Descriptions
from samedeal_server.web.pages import Pages, wants_page
from samedeal_server.web.ws import handshake
from samedeal_server.web.ws.sockets import SOCKETS, Sockets

_HEADERS: Final = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "manifest-src 'self'; connect-src 'self'; base-uri 'self'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def build_app(services: Services, mounted: Sequence[Routes], clock: Clock) -> web.Application:
    settings, limits = services[Settings], services[Limits]
    callers = services[Callers]
    downloads = Downloads(limits, callers)
    app = web.Application(
        middlewares=[answer_errors, count_refusals, downloads.send_in_slices, _admit],
        client_max_size=MAX_BODY_BYTES,
    )
    app[SERVICES] = services
    app[CALLERS] = callers
    app[SOCKETS] = Sockets(settings, limits, services[Journal], clock)

    endpoints = [endpoint for routes in mounted for endpoint in routes.endpoints]
    for endpoint in endpoints:
        handler: Handler = endpoint.bind(services)
        if endpoint.is_costly:
            handler = partial(downloads.prepare_in_turn, handler)
        app.add_routes([web.route(endpoint.method, endpoint.path, handler)])
    for path, open_socket in (item for routes in mounted for item in routes.sockets.items()):
        needed = {n: type_ for n, type_ in get_type_hints(open_socket).items() if n != "request"}
        app.router.add_get(
            path, partial(open_socket, **services.arguments(needed)), allow_head=False
        )
    app.add_routes(Descriptions(mounted, settings.public_url).routes())
    app.router.add_get("/static/{path:.+}", services[Pages].static_file)
    app.on_response_prepare.append(_add_headers)
    return app


@web.middleware
async def _admit(request: web.Request, handler: Handler) -> web.StreamResponse:
    services, callers = request.app[SERVICES], request.app[CALLERS]
    if request.path.startswith(("/api/", "/ws/")):
        is_listed = callers.allow_listed_origin(request)
        services[Limits].charge((REQUESTS_PER_ADDRESS, callers.address(request)))
        may_act = request.method not in ("GET", "HEAD") or request.path.startswith("/ws/")
        if may_act and not is_listed:
            callers.check_origin(request)
        if services[Journal].is_paused:
            raise play_is_paused()
    elif request.match_info.http_exception and wants_page(request):
        return await services[Pages].index(request)
    if callers.is_private and not request.match_info.http_exception and not is_open(request):
        await _require_admission(request, callers, services[Inbox])
    return await handler(request)


async def _require_admission(request: web.Request, callers: Callers, inbox: Inbox) -> None:
    """Refuses a caller who is not admitted. The route then reuses this lookup of their token."""
    sign_outs = inbox.sign_outs
    await callers.player(request)
    if inbox.sign_outs != sign_outs:  # A socket would miss a sign-out that came during the lookup.
        forget_player(request)


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    if response.status != HTTPStatus.SWITCHING_PROTOCOLS:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        if request.path.startswith("/ws/"):
            response.headers[hdrs.SEC_WEBSOCKET_VERSION] = handshake.VERSION
        elif request.app[CALLERS].origins and request.path.startswith("/api/"):
            _add_cors_headers(request, response)


def _add_cors_headers(request: web.Request, response: web.StreamResponse) -> None:
    """Allows neither credentials nor any preflight, which leaves another site only plain reads."""
    response.headers.add(hdrs.VARY, hdrs.ORIGIN)
    if is_from_listed_origin(request):
        response.headers[hdrs.ACCESS_CONTROL_ALLOW_ORIGIN] = request.headers[hdrs.ORIGIN]
        response.headers[hdrs.ACCESS_CONTROL_EXPOSE_HEADERS] = hdrs.RETRY_AFTER
