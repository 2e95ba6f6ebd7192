"""The opening handshake of a websocket, as RFC 6455 has it in section 4.2."""

import re
from http import HTTPStatus
from typing import Final

from aiohttp import HttpVersion11, hdrs, web
from websockets.utils import accept_key

from samedeal_server.common.errors import ApiError

VERSION: Final = "13"
_KEY: Final = re.compile(r"[A-Za-z0-9+/]{22}==")


def answer_handshake(request: web.Request) -> web.StreamResponse:
    """It takes up no subprotocol, and no offer of compression, which adds 100 KB to a socket."""
    if fault := _fault_in(request):
        raise ApiError("bad_request", fault)
    headers = {
        "Upgrade": "websocket",
        "Connection": "upgrade",
        "Sec-WebSocket-Accept": accept_key(_header(request, hdrs.SEC_WEBSOCKET_KEY)),
    }
    return web.StreamResponse(status=HTTPStatus.SWITCHING_PROTOCOLS, headers=headers)


def _fault_in(request: web.Request) -> str | None:
    asks_to_upgrade = "upgrade" in _tokens(request, hdrs.CONNECTION)
    if not asks_to_upgrade or "websocket" not in _tokens(request, hdrs.UPGRADE):
        return "this address takes only websocket connections"
    if request.version < HttpVersion11 or request.body_exists:
        return "a websocket handshake is a request of HTTP/1.1 without a body"
    if _header(request, hdrs.SEC_WEBSOCKET_VERSION) != VERSION:
        return f"Sec-WebSocket-Version must be {VERSION}"
    if not _KEY.fullmatch(_header(request, hdrs.SEC_WEBSOCKET_KEY)):
        return "Sec-WebSocket-Key must be 16 bytes in base64"
    return None


def _tokens(request: web.Request, name: str) -> list[str]:
    return [token.strip() for token in _header(request, name).lower().split(",")]


def _header(request: web.Request, name: str) -> str:
    """A header that is sent twice is a list, which no key or version is."""
    return ",".join(request.headers.getall(name, ())).strip(" \t")
