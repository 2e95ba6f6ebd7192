"""The opening handshake of a websocket, as RFC 6455 has it in section 4.2."""

import base64
import hashlib
import re
from http import HTTPStatus
from typing import Final

from aiohttp import HttpVersion11, hdrs, web

from samedeal_server.common.errors import ApiError

VERSION: Final = "13"
_KEY: Final = re.compile(r"[A-Za-z0-9+/]{22}==")
_KEY_SUFFIX: Final = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"


def handshake_response(request: web.Request) -> web.StreamResponse:
    """Accepts no subprotocol, and no compression, which would add 100 KB to each socket."""
    if error := _find_error(request):
        raise ApiError("bad_request", error)
    headers = {
        "Upgrade": "websocket",
        "Connection": "upgrade",
        "Sec-WebSocket-Accept": _accept_key(_header(request, hdrs.SEC_WEBSOCKET_KEY)),
    }
    return web.StreamResponse(status=HTTPStatus.SWITCHING_PROTOCOLS, headers=headers)


def _accept_key(key: str) -> str:
    digest = hashlib.sha1((key + _KEY_SUFFIX).encode(), usedforsecurity=False).digest()
    return base64.b64encode(digest).decode()


def _find_error(request: web.Request) -> str | None:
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
    """Joins a repeated header into a list, so that a repeated key or version is invalid."""
    return ",".join(request.headers.getall(name, ())).strip(" \t")
