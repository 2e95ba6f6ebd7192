"""Close codes and refused handshakes, from a scripted server."""

from contextlib import asynccontextmanager

import msgspec
import pytest
from websockets.asyncio.server import serve

from samedeal_client import ApiError, Client, Closed
from tests.client.samples import race_of, snapshot_of

pytestmark = pytest.mark.usefixtures("bounded_waits")


@asynccontextmanager
async def connected(close_code, then_refusing_with=(), waits=None, retry_after=None):
    """The first socket is closed with `close_code`. `elapsed_ms` tells which socket is open."""
    refusals, sockets = list(then_refusing_with), []

    def check(socket, _request):
        if sockets and refusals:
            response = socket.respond(refusals.pop(0), '{"code": "no", "message": "not now"}')
            if retry_after:
                response.headers["Retry-After"] = str(retry_after)
            return response
        return None

    async def sleep(seconds):
        if waits is not None:
            waits.append(seconds)

    async def host(socket):
        sockets.append(socket)
        snapshot = snapshot_of(race_of("athena", [], "lobby"), elapsed_ms=len(sockets))
        await socket.send(msgspec.json.encode(snapshot), text=True)
        await (socket.close(close_code) if len(sockets) == 1 else socket.wait_closed())

    async with serve(host, "127.0.0.1", 0, process_request=check) as server:
        client = Client(f"127.0.0.1:{server.sockets[0].getsockname()[1]}", sleep=sleep)
        async with client.connect("ACDFHJ") as seat:
            yield seat


@pytest.mark.parametrize("code", [1001, 1009, 1012])
async def test_it_comes_back_after_a_retryable_close(code):
    async with connected(code, then_refusing_with=[503, 429]) as seat:
        await seat.until(lambda: seat.elapsed_ms == 2)
        assert seat.online


@pytest.mark.parametrize("code", [1000, 4001, 4003])
async def test_it_stays_away_after_a_final_close(code):
    async with connected(code) as seat:
        with pytest.raises(Closed):
            await seat.until(lambda: seat.elapsed_ms == 2)


async def test_it_gives_up_when_the_server_refuses_for_good():
    async with connected(1012, then_refusing_with=[404]) as seat:
        with pytest.raises(ApiError, match="not now"):
            await seat.until(lambda: seat.elapsed_ms == 2)


async def test_the_backoff_doubles_up_to_two_seconds_less_jitter():
    waits = []
    async with connected(1012, then_refusing_with=[503] * 6, waits=waits) as seat:
        await seat.until(lambda: seat.elapsed_ms == 2)
    for wait, backoff in zip(waits, [0.1, 0.2, 0.4, 0.8, 1.6, 2, 2], strict=True):
        assert backoff / 2 <= wait <= backoff


async def test_it_waits_as_long_as_the_server_asks():
    waits = []
    async with connected(1012, then_refusing_with=[429], waits=waits, retry_after=40) as seat:
        await seat.until(lambda: seat.elapsed_ms == 2)
    assert waits[1:] == [40]
