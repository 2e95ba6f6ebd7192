"""What the adapter needs of aiohttp, on a small application with no database."""

import asyncio
import logging
import socket
from types import SimpleNamespace

import pytest
from aiohttp import web

from samedeal_server.common.limits import Limits
from samedeal_server.web.http.adapter import drain, serving, switch_protocols
from samedeal_server.web.http.connection import IDLE_SECONDS
from samedeal_server.web.http.connections import Connections
from tests.support.clock import MovableClock
from tests.support.raw_socket import head, read_response
from tests.support.wire import eventually

UNSENT_BYTES = 60_000  # This overfills the kernel's small buffers, but does not pause writing.


@pytest.fixture
async def server():
    """Passes each request to `server.handle`, which a test sets."""
    clock = MovableClock(frozen=True)
    connections = Connections(10, Limits(clock, enabled=False), [])
    server, app = SimpleNamespace(clock=clock, connections=connections), web.Application()

    async def handle(request):
        own_socket = request.get_extra_info("socket")
        own_socket.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        return await server.handle(request)

    app.router.add_get("/", handle)
    async with serving(app, connections, clock, 1024) as protocol_factory:
        listener = await asyncio.get_running_loop().create_server(protocol_factory, "127.0.0.1", 0)
        server.url = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        yield server
        listener.close()


async def fail_halfway(request):
    response = web.StreamResponse()
    await response.prepare(request)
    await response.write(bytes(UNSENT_BYTES))
    raise ConnectionError


async def upgrade_after_the_client_has_gone(request):
    request.transport.write(bytes(UNSENT_BYTES))  # This stands for earlier, unread responses.
    request.transport.get_protocol().eof_received()
    response = web.StreamResponse(status=101)
    assert await switch_protocols(request, response) is None
    return response


@pytest.mark.parametrize("handler", [fail_halfway, upgrade_after_the_client_has_gone])
async def test_a_connection_that_closes_with_bytes_unread_has_a_deadline(server, peers, handler):
    transports = []

    async def handle(request):
        transports.append(request.transport)
        return await handler(request)

    server.handle = handle
    _, writer = await peers.open(server, head("/"))
    writer.transport.pause_reading()
    await eventually(lambda: transports and transports[0].is_closing())
    assert len(server.connections) == 1
    server.clock.advance(IDLE_SECONDS)
    await eventually(lambda: len(server.connections) == 0)


@pytest.mark.parametrize("client_reads", [True, False], ids=["read", "gone"])
async def test_draining_waits_until_the_client_has_read_or_gone(server, peers, client_reads):
    steps = []

    async def handle(request):
        request.transport.write(bytes(2 * UNSENT_BYTES))
        steps.append("written")
        await drain(request)
        steps.append("drained")
        return web.Response()

    server.handle = handle
    _, writer = await peers.open(server, head("/"))
    writer.transport.pause_reading()
    await eventually(lambda: steps)
    assert steps == ["written"]
    if client_reads:
        writer.transport.resume_reading()
    else:
        writer.transport.abort()
    await eventually(lambda: "drained" in steps)


async def test_malformed_http_is_not_logged_and_a_failing_handler_is(server, peers, caplog):
    async def handle(request):
        raise ZeroDivisionError

    server.handle = handle
    for sent, status in [(head("/", {"Bad Name": "a-secret-token"}), 400), (head("/"), 500)]:
        reader, _ = await peers.open(server, sent)
        assert (await read_response(reader)).status == status
    errors = [record for record in caplog.records if record.levelno >= logging.WARNING]
    assert [record.exc_info[0] for record in errors] == [ZeroDivisionError]
