"""Makes HTTP requests and websocket handshakes, and turns every failure into a `ClientError`."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from http.client import HTTPException
from typing import Final, TypeAlias
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

import msgspec
from python_socks import ProxyError
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidStatus, WebSocketException

from samedeal_client.errors import ApiError, Unreachable, error_from
from samedeal_client.messages import Snapshot
from samedeal_client.proxies import handlers_for, proxy_for

REQUEST_TIMEOUT: Final = 30
HANDSHAKE_TIMEOUT: Final = 10
HEARTBEAT: Final = 5
MAX_RETRIES: Final = 3
MAX_RETRY_WAIT: Final = 5

Sleep: TypeAlias = Callable[[float], Awaitable[object]]


async def request(
    server: str, token: str | None, method: str, path: str, body: object, sleep: Sleep
) -> bytes:
    """Makes a request, and retries after a 429 or 503 that asks for only a short wait."""
    data = None if body is None else msgspec.json.encode(body)
    headers = {"Content-Type": "application/json", "User-Agent": "samedeal", **_auth_headers(token)}
    prepared = Request(server + path, data, headers, method=method)
    for _ in range(MAX_RETRIES):
        try:
            return await asyncio.to_thread(_exchange, server, prepared)
        except ApiError as error:
            if error.status not in (429, 503) or not 0 < error.retry_after <= MAX_RETRY_WAIT:
                raise
            await sleep(error.retry_after)
    return await asyncio.to_thread(_exchange, server, prepared)


async def open_race_socket(
    server: str, token: str | None, path: str
) -> tuple[ClientConnection, Snapshot]:
    """Returns a race's socket and the snapshot that it opens with."""
    async with _opening(server, token, path) as socket:
        return socket, msgspec.json.decode(await socket.recv(), type=Snapshot)


async def open_socket(server: str, token: str | None, path: str) -> ClientConnection:
    async with _opening(server, token, path) as socket:
        return socket


@asynccontextmanager
async def _opening(server: str, token: str | None, path: str) -> AsyncIterator[ClientConnection]:
    """Opens a socket that outlives the block, unless the block fails."""
    try:
        async with AsyncExitStack() as on_failure, asyncio.timeout(HANDSHAKE_TIMEOUT):
            socket = await connect(
                "ws" + server.removeprefix("http") + path,
                additional_headers=_auth_headers(token),
                proxy=proxy_for(server),
                compression=None,
                ping_interval=HEARTBEAT,
                ping_timeout=2 * HEARTBEAT,
                close_timeout=1,
            )
            on_failure.push_async_callback(socket.close)
            yield socket
            on_failure.pop_all()
    except InvalidStatus as refusal:
        reply = refusal.response
        retry_after = reply.headers.get("Retry-After", "")
        raise error_from(server, reply.status_code, bytes(reply.body), retry_after) from None
    except (OSError, WebSocketException, msgspec.DecodeError) as error:
        raise _unreachable(server, error) from error


class _NoRedirects(HTTPRedirectHandler):
    """Refuses redirects, which would turn a POST into a GET and send the token to another host."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def _exchange(server: str, prepared: Request) -> bytes:
    opener = build_opener(_NoRedirects, *handlers_for(proxy_for(server)))
    try:
        try:
            with opener.open(prepared, timeout=REQUEST_TIMEOUT) as reply:
                return bytes(reply.read())
        except HTTPError as reply:
            with reply:
                if moved := reply.headers.get("Location"):
                    raise Unreachable(f"{server} redirects to {moved}") from None
                retry_after = reply.headers.get("Retry-After", "")
                raise error_from(server, reply.code, reply.read(), retry_after) from None
    except (OSError, HTTPException, UnicodeError, ProxyError) as error:
        raise _unreachable(server, error) from error


def _auth_headers(token: str | None) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"} if token else {}


def _unreachable(server: str, error: Exception) -> Unreachable:
    cause = error.reason if isinstance(error, URLError) else error
    reason = getattr(cause, "strerror", None) or str(cause) or "timed out"
    if proxy := proxy_for(server):
        return Unreachable(
            f"cannot reach {server} through the proxy {proxy.rpartition('@')[2]} ({reason}); "
            f"to go direct, set no_proxy={urlsplit(server).hostname}"
        )
    return Unreachable(f"cannot reach {server} ({reason})")
