"""Routes as typed functions. A handler's signature alone declares what it takes.

    @routes.post("/api/races/{code}/things", 201)
    async def add_thing(call: Call, code: str, player: Player, body: NewThing) -> Thing: ...

`body` and `query` are validated against their types. `player` needs a token or cookie, and `viewer`
takes one if there is any. `moderator` is a `player` who must be one. `rules` is the game that
`{game}` names, and `race` is the one stored under `{code}`, if the caller may see it. A parameter
that the path names is that part of it, cleaned as an id unless `_PATH_CLEANERS` says otherwise. Any
other is the service of that type.
"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import Any, Final, TypeVar, get_type_hints

import msgspec
from aiohttp import web

from samedeal_engine.rules import GAMES, Rules
from samedeal_input import clean_code, clean_id, clean_word, plain_text
from samedeal_server.common.clock import Clock
from samedeal_server.common.decoding import decoded_body, decoded_query
from samedeal_server.common.errors import ApiError
from samedeal_server.common.limits import Limits
from samedeal_server.common.services import Services
from samedeal_server.db.database import Database
from samedeal_server.race.seat import Player
from samedeal_server.rooms.registry import Rooms
from samedeal_server.web.callers import Callers, sent_token
from samedeal_server.web.http.adapter import BODY_ERRORS
from samedeal_server.web.tokens import is_moderator

SERVICES: Final = web.AppKey("services", Services)
CALLERS: Final = web.AppKey("callers", Callers)

MAX_BODY_BYTES: Final = 16 * 1024
_BODY_SECONDS: Final = 10
_ANSWER_SECONDS: Final = 20
_FROM_REQUEST: Final = ("call", "body", "query", "player", "moderator", "viewer", "rules", "race")
_PATH_CLEANERS: Final = {"code": clean_code, "period": clean_word, "number": plain_text}

Handler = TypeVar("Handler", bound=Callable[..., Awaitable[object]])

SocketHandler = TypeVar("SocketHandler", bound=Callable[..., Awaitable[web.StreamResponse]])


class Done(msgspec.Struct):
    """An answer with nothing to tell."""


class _NoFields(msgspec.Struct):
    """The body of a write that takes none."""


@dataclass
class Call:
    """One request, its answer's status and headers, and what nearly every route needs."""

    request: web.Request
    response: web.Response

    @property
    def database(self) -> Database:
        return self.request.app[SERVICES][Database]

    @property
    def limits(self) -> Limits:
        return self.request.app[SERVICES][Limits]

    @property
    def address(self) -> str:
        return self.request.app[CALLERS].address(self.request)

    @property
    def token(self) -> str | None:
        return sent_token(self.request)

    def now(self) -> datetime:
        return self.request.app[SERVICES][Clock].now()

    def clear_cookie(self) -> None:
        self.request.app[CALLERS].clear_cookie(self.response)

    def set_cookie(self, token: str) -> None:
        self.request.app[CALLERS].set_cookie(self.request, self.response, token)


@dataclass(frozen=True)
class Endpoint:
    tag: str
    method: str
    path: str
    statuses: tuple[int, ...]
    """Lists the statuses of success. The first is the default."""
    content_type: str
    """Unless the type is JSON, the handler returns bytes."""
    handler: Callable[..., Awaitable[object]]
    types: dict[str, Any]
    """Maps each parameter, and `return`, to its type."""
    is_costly: bool
    """Costly requests from one address take turns, so that they cannot fill the memory together."""
    max_body: int = MAX_BODY_BYTES

    def bind(self, services: Services) -> Callable[[web.Request], Awaitable[web.Response]]:
        """Returns aiohttp's handler. A missing service raises here, as the server starts."""
        own = [n for n in self.types if n in _FROM_REQUEST or f"{{{n}}}" in self.path]
        needed = {name: type_ for name, type_ in self.types.items() if name not in own}
        return partial(self._handle, own, partial(self.handler, **services.arguments(needed)))

    async def _handle(
        self, names: list[str], handler: Callable[..., Awaitable[object]], request: web.Request
    ) -> web.Response:
        response = web.Response(status=self.statuses[0], content_type=self.content_type)
        call = Call(request, response)
        try:
            async with asyncio.timeout(_ANSWER_SECONDS):
                arguments = {name: await self._argument(call, name) for name in names}
                if "body" not in self.types and request.method not in ("GET", "HEAD"):
                    decoded_body((await _read_body(request)).strip() or b"{}", _NoFields | None)
                answer = await handler(**arguments)
        except TimeoutError:
            raise ApiError("unavailable", "the server is too busy to answer", 5) from None
        response.body = answer if isinstance(answer, bytes) else msgspec.json.encode(answer)
        return response

    async def _argument(self, call: Call, name: str) -> object:
        request = call.request
        match name:
            case "call":
                return call
            case "body":
                return decoded_body(await _read_body(request, self.max_body), self.types[name])
            case "query":
                return decoded_query(request.query, self.types[name])
            case "viewer":
                return await request.app[CALLERS].player(request)
            case "player":
                return await _signed_in(request)
            case "moderator":
                player = await _signed_in(request)
                if not await call.database.quick_read(is_moderator, player.id):
                    raise ApiError("not_moderator", "only a moderator can do this")
                return player
            case "rules":
                return rules_named(request.match_info["game"])
            case "race":
                viewer = await request.app[CALLERS].player(request)
                code = request.match_info["code"]
                return await request.app[SERVICES][Rooms].visible_race(
                    code, viewer.id if viewer else None
                )
        return _PATH_CLEANERS.get(name, clean_id)(request.match_info[name])


@dataclass
class Routes:
    tag: str
    """Groups the routes in OpenAPI, and so in the clients that are generated from it."""
    endpoints: list[Endpoint] = field(default_factory=list)
    sockets: dict[str, Callable[..., Awaitable[web.StreamResponse]]] = field(default_factory=dict)
    frames: dict[str, tuple[str, object]] = field(default_factory=dict)
    """Gives the title and type of each sort of frame, served as `/api/schemas/<name>.json`."""

    def add(
        self,
        method: str,
        path: str,
        *statuses: int,
        content_type: str = "application/json",
        costly: bool = False,
        max_body: int = MAX_BODY_BYTES,
    ) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            types = get_type_hints(handler, include_extras=True)
            self.endpoints.append(
                Endpoint(
                    self.tag,
                    method,
                    path,
                    statuses or (200,),
                    content_type,
                    handler,
                    types,
                    costly,
                    max_body,
                )
            )
            return handler

        return register

    def get(
        self, path: str, content_type: str = "application/json", *, costly: bool = False
    ) -> Callable[[Handler], Handler]:
        return self.add("GET", path, content_type=content_type, costly=costly)

    def post(self, path: str, *statuses: int) -> Callable[[Handler], Handler]:
        return self.add("POST", path, *statuses)

    def socket(self, path: str) -> Callable[[SocketHandler], SocketHandler]:
        """Registers a websocket. Its handler takes the `request`, and then services."""

        def register(handler: SocketHandler) -> SocketHandler:
            self.sockets[path] = handler
            return handler

        return register


def rules_named(typed: str) -> Rules:
    """Finds a game by its id or name, whatever the case and punctuation."""
    for rules in GAMES.values():
        if clean_word(typed) in (clean_word(rules.id), clean_word(rules.name)):
            return rules
    raise ApiError("unknown_game", f"there is no game {typed[:32]!r}; try {', '.join(GAMES)}")


async def _signed_in(request: web.Request) -> Player:
    if player := await request.app[CALLERS].player(request):
        return player
    raise ApiError("unauthorized", "this needs a token from POST /api/players")


async def _read_body(request: web.Request, limit: int = MAX_BODY_BYTES) -> bytes:
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            if limit != request.client_max_size:
                request = request.clone(client_max_size=limit)
            return await request.read()
    except TimeoutError:
        raise ApiError("too_slow", f"the body did not arrive within {_BODY_SECONDS} s") from None
    except web.HTTPRequestEntityTooLarge:
        raise ApiError("too_large", f"a body has at most {limit} bytes") from None
    except BODY_ERRORS:
        raise ApiError("bad_request", "the body is incomplete or badly encoded") from None
