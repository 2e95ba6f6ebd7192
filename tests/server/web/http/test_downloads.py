"""Responses that are read slowly, or never. Each 127.x.y.z is another user."""

import asyncio
import json
import tracemalloc

import psutil
import pytest

from samedeal_engine.actions import Restart
from samedeal_server.features.replays.service import Replays
from samedeal_server.race.record import pack_entry
from samedeal_server.web.http import downloads
from samedeal_server.web.http.connection import STALL_SECONDS
from tests.support.raw_socket import head, read_head
from tests.support.wire import eventually

pytestmark = pytest.mark.databases("sqlite")

GREEDY, OTHER = "127.0.0.2", "127.0.0.3"


@pytest.fixture
async def server(network_clock, serve):
    return await serve(rate_limits=True)


async def long_replay(server, players=4):
    """Returns the path of a replay of 300 KB for each player."""
    sockets = await server.running_race(players, deal={"number": 1})
    for socket in sockets:
        await socket.tell("resign")
    await server.sql("UPDATE seats SET record = :r", r=pack_entry(0, Restart(), 0) * 5000)
    return f"/api/races/{sockets[0].code}/replay"


async def ask_and_stop_reading(server, peers, path, source=GREEDY, times=1):
    reader, writer = await peers.open(server, head(path) * times, source)
    response = await read_head(reader)
    writer.transport.pause_reading()
    return response.status


def connections_from(source):
    """Counts the connections from `source` that the server still has open."""
    remotes = [each.raddr for each in psutil.Process().net_connections("tcp4") if each.raddr]
    return sum(remote.ip == source for remote in remotes)


async def test_unread_replays_hold_no_copies_and_are_dropped(server, peers, network_clock):
    path = await long_replay(server)
    whole = (await peers.get(server, path, OTHER)).body
    tracemalloc.start()
    try:
        assert {await ask_and_stop_reading(server, peers, path) for _ in range(20)} == {200}
        assert (await peers.get(server, path, GREEDY)).body == whole
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert held < 20 * len(whole) / 4
    assert connections_from(GREEDY) == 21

    network_clock.advance(STALL_SECONDS + 1)
    await eventually(lambda: connections_from(GREEDY) == 1)


@pytest.mark.parametrize(
    "path", ["/static/manifest.webmanifest", "/", "/api/games", "/api/nothing"]
)
async def test_small_answers_that_pile_up_have_a_deadline_too(server, peers, network_clock, path):
    await ask_and_stop_reading(server, peers, path, times=1000)

    def is_dropped():
        network_clock.advance(STALL_SECONDS + 1)
        return not connections_from(GREEDY)

    await eventually(is_dropped)


async def test_a_slow_reader_gets_it_all_and_may_ask_again(server, peers, network_clock):
    path = await long_replay(server)
    reader, writer = await peers.open(server, head(path))
    size, body = int((await read_head(reader)).headers["content-length"]), b""
    while len(body) < size:
        body += await reader.readexactly(min(150_000, size - len(body)))
        network_clock.advance(STALL_SECONDS / 3)
    assert network_clock.monotonic() > 2 * STALL_SECONDS
    assert len(json.loads(body)["players"]) == 4
    writer.write(head("/healthz"))
    assert (await read_head(reader)).status == 200


@pytest.mark.parametrize(
    ("limit", "to_itself", "to_another"),
    [("MAX_BYTES_PER_ADDRESS", 429, 200), ("MAX_BYTES", 503, 503)],
)
async def test_different_unread_answers_have_a_budget(
    server, peers, monkeypatch, limit, to_itself, to_another
):
    monkeypatch.setattr(downloads, limit, 1000)
    first, second = await long_replay(server, 2), await long_replay(server, 2)
    assert [await ask_and_stop_reading(server, peers, first) for _ in range(2)] == [200, 200]
    refused = await peers.get(server, second, GREEDY)
    assert (refused.status, refused.headers["retry-after"]) == (to_itself, "10")
    assert (await peers.get(server, second, OTHER)).status == to_another
    assert (await peers.get(server, "/api/games", GREEDY)).status == 200

    async def has_room_again():
        return (await peers.get(server, second, GREEDY)).status == 200

    peers.close()
    await eventually(has_room_again)


async def test_downloads_through_a_proxy_are_counted_for_their_own_address(
    serve, peers, monkeypatch
):
    monkeypatch.setattr(downloads, "MAX_DOWNLOADS_PER_ADDRESS", 2)
    server = await serve(rate_limits=True, trusted_proxies="127.0.0.1")
    path, statuses = await long_replay(server, 2), []
    for address in ("192.0.2.1", "192.0.2.1", "192.0.2.1", "192.0.2.2"):
        reader, _ = await peers.open(server, head(path, {"X-Forwarded-For": address}))
        statuses.append((await read_head(reader)).status)
    assert statuses == [200, 200, 429, 200]


async def test_an_address_that_asks_for_many_replays_is_passed_by_another(server, peers):
    path, asked, released = await long_replay(server, 1), [], asyncio.Event()

    async def write_later(race, address):
        asked.append(address)
        await released.wait()
        return b"{}"

    server.services[Replays].of_race = write_later
    fetching = asyncio.gather(*(peers.get(server, path, at) for at in [*[GREEDY] * 5, OTHER]))
    await eventually(lambda: OTHER in asked)
    assert sorted(asked) == [GREEDY, OTHER]
    released.set()
    assert [response.status for response in await fetching] == [200] * 6
