import asyncio
from collections import Counter

import aiohttp
import pytest

from tests.support.lines import winning_line
from tests.support.raw_socket import handshake, masked
from tests.support.wire import eventually


async def stalled_connection(server, code, guest):
    """Completes the handshake, and never reads again."""
    _, writer = await handshake(server, code, guest)
    writer.transport.pause_reading()
    return writer


async def test_a_client_that_stops_reading_is_dropped_alone(serve, sqlite_url):
    server = await serve(sqlite_url)
    healthy, other = await server.running_race(2, deal={"number": 1})
    writer = await stalled_connection(server, healthy.code, other.guest)
    [room] = server.rooms
    await eventually(lambda: len(room.audience) == 2)
    writer.write(masked(b"{}") * 150_000)  # each earns an error, far more than buffers hold
    await eventually(lambda: len(room.audience) == 1)
    await healthy.play([{"type": "restart"}])
    writer.transport.abort()


async def test_heartbeats_go_to_an_idle_socket_and_one_that_ignores_them_is_dropped(serve):
    server = await serve(heartbeat=0.05)
    code = await server.new_race(await server.guest())
    silent = await server.connect(code, autoping=False)
    assert (await silent.frames.receive()).type is aiohttp.WSMsgType.PING
    await eventually(lambda: not any(room.audience for room in server.rooms))


async def test_compression_is_declined(server):
    code = await server.new_race(await server.guest())
    assert not (await server.connect(code, compress=15)).frames.compress


async def test_a_hundred_players_before_a_thousand_spectators_flood_nobody(launch, sqlite_url):
    server = await launch(sqlite_url)
    guests = await asyncio.gather(*(server.guest(f"Player {n}") for n in range(100)))
    code = await server.new_race(guests[0], seats=100, deal={"number": 1})
    spectators = await asyncio.gather(*(server.connect(code) for _ in range(1000)))
    players = await asyncio.gather(*(server.connect(code, guest) for guest in guests))
    started = asyncio.gather(*(socket.next("snapshot") for socket in spectators + players))
    for player in players:
        await player.send({"type": "ready"})
    assert {snapshot["race"]["status"] for snapshot in await started} == {"running"}
    assert max(len(spectator.received) for spectator in spectators) < 30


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


async def test_guests_and_races_are_limited_and_say_when_to_retry(serve, sqlite_url):
    server = await serve(sqlite_url, frozen=True, rate_limits=True)
    guests = [await server.guest() for _ in range(300)]
    answer = await server.request("POST", "/api/players", {"name": "One more"})
    assert (answer.error, answer.headers["Retry-After"]) == ((429, "rate_limited"), "12")
    forged = {"X-Forwarded-For": "203.0.113.9"}
    assert (
        await server.request("POST", "/api/players", {"name": "X"}, headers=forged)
    ).status == 429
    server.clock.advance(12)
    await server.guest()

    for _ in range(60):
        await server.new_race(guests[0])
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
    async with asyncio.timeout(30):  # aiohttp by itself would wait for minutes
        assert await asyncio.gather(idle.close_code(), server.terminate()) == [1012, 0]
    writer.transport.abort()
