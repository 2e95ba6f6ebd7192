"""Websockets on a whole server: their limits, and what a room sees of them."""

import asyncio
import gc
import itertools
import weakref
from collections import Counter

import aiohttp
import pytest
from aiohttp import web
from websockets.frames import BINARY, CLOSE, PING, PONG, Close

from samedeal_server.common.limits import Limits
from tests.support.lines import winning_line
from tests.support.raw_socket import HANDSHAKE, RawClient, connect, handshake, head, masked
from tests.support.wire import eventually, waiting

pytestmark = pytest.mark.databases("sqlite")

PING_MESSAGE = masked(b'{"type":"ping"}')


@pytest.fixture
async def spectator(server):
    """A raw client that has had its first snapshot."""
    client = RawClient(*await handshake(server, await server.new_race(await server.guest())))
    assert await client.next_type() == "snapshot"
    yield client
    client.writer.transport.abort()


async def stalled_connection(server, code, guest):
    """Completes the handshake, and never reads again."""
    _, writer = await handshake(server, code, guest)
    writer.transport.pause_reading()
    return writer


@pytest.mark.parametrize(
    "data",
    [masked(Close(1000, "").serialize(), CLOSE), masked(b"\xff"), masked(b"", PONG) * 1001],
    ids=["closed", "failed", "cut off"],
)
async def test_a_socket_that_ends_leaves_its_room(spectator, server, data):
    [room] = server.rooms
    assert room.audience
    spectator.writer.write(data)
    await eventually(lambda: not room.audience)


async def test_a_binary_message_is_an_error(spectator):
    spectator.writer.write(masked(b'{"type":"ping"}', BINARY))
    assert await spectator.next_type() == "error"


async def test_a_message_waits_unread_while_play_is_paused(network_clock, spectator, server):
    [room] = server.rooms
    [client] = room.audience
    server.journal.pause("the test", "it wants to")
    spectator.writer.write(PING_MESSAGE)
    await eventually(client.socket._paused.is_set)
    network_clock.advance(server.settings.heartbeat / 2)
    assert (await spectator.next()).opcode is PING
    server.journal.resume("the test")
    assert await spectator.next_type() == "pong"


async def test_a_closed_socket_is_freed_without_the_collector(spectator, server):
    [room] = server.rooms
    [socket] = [weakref.ref(client.socket) for client in room.audience]
    gc.disable()
    try:
        spectator.writer.close()
        await eventually(lambda: socket() is None)
    finally:
        gc.enable()


async def test_an_open_socket_keeps_nothing_of_its_request(server):
    def requests():
        gc.collect()
        return [each for each in gc.get_objects() if type(each) is web.Request]

    (player,) = await server.running_race(1, "athena", deal={"number": 1})
    await server.connect(player.code)
    await player.play([{"type": "draw"}])
    assert f"/ws/{player.code}" not in [request.path for request in requests()]


async def test_clients_that_leave_during_the_handshake_leave_nothing_behind(server):
    guest = await server.guest()
    code = await server.new_race(guest)
    signed_in = HANDSHAKE | {"Authorization": f"Bearer {guest.token}"}
    paths = (f"/ws/{code}", "/ws/me", "/ws/lobby", "/ws/overlay", "/ws/queue/freecell")
    for path, turns, is_reset in itertools.product(paths, range(12), (False, True)):
        _, writer = await connect(server)
        writer.write(head(path, signed_in))
        for _ in range(turns):
            await asyncio.sleep(0)
        (writer.transport.abort if is_reset else writer.close)()
    await server.get("/api/lobby", by=guest)

    def serving():
        return [t for t in asyncio.all_tasks() if t.get_coro().__qualname__ == "Sockets._run"]

    await server.connect(code)
    await eventually(lambda: len(serving()) == 1)
    assert [len(room.audience) for room in server.rooms] == [1]
    assert server.services[Limits]._sockets.total() == 1


async def test_a_client_that_stops_reading_is_dropped_alone(server):
    healthy, other = await server.running_race(2, deal={"number": 1})
    writer = await stalled_connection(server, healthy.code, other.guest)
    [room] = server.rooms
    await eventually(lambda: len(room.audience) == 2)
    writer.write(masked(b"{}") * 150_000)  # The errors are far more than buffers hold.
    await eventually(lambda: len(room.audience) == 1)
    await healthy.play([{"type": "restart"}])
    writer.transport.abort()


async def test_an_idle_socket_is_pinged_and_dropped_if_silent(network_clock, spectator, server):
    [room] = server.rooms
    for _ in range(3):
        network_clock.advance(server.settings.heartbeat / 2)
        await asyncio.sleep(0)
    assert (await spectator.next()).opcode is PING
    await eventually(lambda: not room.audience)


async def test_compression_is_declined(server):
    code = await server.new_race(await server.guest())
    assert not (await server.connect(code, compress=15)).frames.compress


async def test_a_hundred_players_before_a_thousand_spectators_flood_nobody(launch):
    server = await launch()
    guests = await asyncio.gather(*(server.guest(f"Player {n}") for n in range(100)))
    code = await server.new_race(guests[0], seats=100, deal={"number": 1})
    spectators = await asyncio.gather(*(server.connect(code) for _ in range(1000)))
    players = await asyncio.gather(*(server.connect(code, guest) for guest in guests))
    started = asyncio.gather(*(socket.next("snapshot") for socket in spectators + players))
    for player in players:
        await player.send({"type": "ready"})
    assert {snapshot["race"]["status"] for snapshot in await started} == {"running"}
    assert max(len(spectator.received) for spectator in spectators) < 30


@pytest.mark.databases("sqlite", "postgresql")
async def test_a_classroom_behind_one_address_fits_the_default_limits(serve):
    server = await serve(rate_limits=True)
    deal, line = winning_line("freecell", 1)
    pupils = await server.running_race(100, deal=deal)
    await asyncio.gather(*(pupil.play(line) for pupil in pupils))
    standings = (await server.race(pupils[0].code))["standings"]
    assert Counter(standing["state"] for standing in standings) == {"won": 100}


async def test_actions_past_the_burst_wait_even_across_a_reconnect(serve):
    server = await serve(frozen=True, rate_limits=True)
    (player,) = await server.running_race(1, "athena", deal={"number": 1})
    server.clock.advance(1)
    await player.play([{"type": "draw"}] * 120)
    again = await server.connect(player.code, player.guest)
    for seq in range(121, 151):
        await again.send({"type": "draw", "seq": seq})
    server.clock.advance(1.01)
    while again.seq < 140:
        await again.next("diff")
    assert (await server.race(player.code))["standings"][0]["moves"] == 140
    server.clock.advance(1)
    while again.seq < 150:
        await again.next("diff")


async def test_guests_and_races_are_limited_and_say_when_to_retry(serve):
    server = await serve(frozen=True, rate_limits=True)
    guests = await asyncio.gather(*(server.guest() for _ in range(300)))
    answer = await server.request("POST", "/api/players", {"name": "One more"})
    assert (answer.error, answer.headers["Retry-After"]) == ((429, "rate_limited"), "12")
    forged = {"X-Forwarded-For": "203.0.113.9"}
    assert (
        await server.request("POST", "/api/players", {"name": "X"}, headers=forged)
    ).status == 429
    server.clock.advance(12)
    await server.guest()

    await asyncio.gather(*(server.new_race(guests[0]) for _ in range(60)))
    answer = await server.request("POST", "/api/races", {"game": "munger"}, by=guests[0])
    assert answer.error == (429, "rate_limited")
    await server.new_race(guests[1])


async def test_a_full_server_refuses_more_and_keeps_what_it_has(serve):
    server = await serve(max_rooms=1, max_sockets=1)
    (player,) = await server.running_race(1, deal={"number": 1})
    answer = await server.request("POST", "/api/races", {"game": "munger"}, by=player.guest)
    assert answer.error == (503, "server_full")
    with pytest.raises(aiohttp.WSServerHandshakeError, match="503"):
        await server.connect(player.code)
    await player.play([{"type": "restart"}])


async def test_sigterm_closes_idle_and_stalled_sockets_and_exits(launch):
    server = await launch()
    idle, other = await server.running_race(2, deal={"number": 1})
    writer = await stalled_connection(server, idle.code, other.guest)
    writer.write(masked(b"{}") * 3000)
    await idle.play([{"type": "restart"}])
    async with waiting(lambda: "the server to exit"):  # aiohttp alone would wait for minutes.
        assert await asyncio.gather(idle.close_code(), server.terminate()) == [1012, 0]
    writer.transport.abort()
