"""Limits and deadlines that hold for every connection. Each 127.x.y.z is another user."""

import asyncio
import json
import re
from random import Random
from unittest.mock import Mock

import pytest

from samedeal_server.common.clock import Clock
from samedeal_server.common.limits import Limits
from samedeal_server.web.http import connections
from samedeal_server.web.http.connection import HEAD_SECONDS, IDLE_SECONDS
from samedeal_server.web.http.connections import Connections
from tests.support.raw_socket import HANDSHAKE, head, is_closed, read_head, read_response
from tests.support.wire import eventually, waiting

pytestmark = pytest.mark.databases("sqlite")

HEALTH = head("/healthz")
OTHER = "127.0.0.2"


@pytest.fixture
def three_each(monkeypatch):
    monkeypatch.setattr(connections, "MAX_CONNECTIONS_PER_ADDRESS", 3)


async def read_to_end(reader):
    async with waiting(lambda: "the server to close the connection"):
        return await reader.read()


def new_guest(name):
    body = json.dumps({"name": name}).encode()
    return head("/api/players", {"Content-Length": len(body)}, "POST") + body


@pytest.mark.parametrize("addresses", [1, 11])
async def test_more_silent_connections_than_files_keep_nobody_out(launch, peers, addresses):
    server = await launch(max_files=256, rate_limits="on")
    assert "SAMEDEAL_MAX_SOCKETS is lowered from 3000 to 154" in server.output
    [player] = await server.running_race(1, deal={"number": 1})
    for number in range(330):
        await peers.open(server, source=f"127.0.1.{1 + number % addresses}")

    for source in (OTHER, "127.0.1.1"):
        assert (await peers.get(server, "/healthz", source)).status == 200
    await player.play([{"type": "restart"}])
    await server.post(f"/api/races/{player.code}/hint", by=player.guest)  # starts a process
    await server.running_race(2, deal={"number": 1})
    who = "the address 127.0.1.1" if addresses == 1 else "the server"
    assert server.output.count(f"{who} has reached its limit on connections") == 1


async def test_websockets_leave_files_for_requests(launch, peers):
    server = await launch(max_files=128)
    path = f"/ws/{await server.new_race(await server.guest())}"
    statuses = [(await peers.get(server, path, headers=HANDSHAKE)).status for _ in range(60)]
    assert statuses == [101] * 42 + [503] * 18
    await server.guest()


@pytest.mark.parametrize(
    "sent", [b"", HEALTH, HEALTH[:-2], new_guest("A")[:-2]], ids=["silent", "idle", "head", "body"]
)
async def test_the_connection_that_has_waited_longest_makes_room(serve, peers, three_each, sent):
    server, readers = await serve(rate_limits=True), []
    bystander, _ = await peers.open(server, source="127.0.0.3")
    for _ in range(4):
        reader, _ = await peers.open(server, sent, OTHER)
        readers.append(reader)
        await (read_response(reader) if sent == HEALTH else server.get("/healthz"))
    await eventually(lambda: is_closed(readers[0]))
    assert not any(map(is_closed, [bystander, *readers[1:]]))


async def test_websockets_count_and_never_make_room(serve, peers, three_each):
    server = await serve(rate_limits=True)
    path = f"/ws/{await server.new_race(await server.guest())}"
    for _ in range(3):
        assert (await peers.get(server, path, OTHER, HANDSHAKE)).status == 101
    refused, _ = await peers.open(server, source=OTHER)
    await eventually(lambda: is_closed(refused))
    [room] = server.rooms
    assert len(room.audience) == 3

    peers.close()
    await eventually(lambda: not room.audience)
    assert (await peers.get(server, "/healthz", OTHER)).status == 200


@pytest.mark.parametrize("settings", [{"trusted_proxies": OTHER}, {"rate_limits": False}])
async def test_a_proxy_and_a_load_test_have_no_limit_per_address(
    serve, peers, three_each, settings
):
    server = await serve(**{"rate_limits": True} | settings)
    for reader, writer in [await peers.open(server, source=OTHER) for _ in range(5)]:
        writer.write(HEALTH)
        assert (await read_response(reader)).status == 200


@pytest.mark.parametrize(
    ("first", "second", "is_admitted"),
    [
        ("2001:db8::1", "2001:db8::2", False),
        ("2001:db8::1", "2001:db8:0:1::1", True),
        ("::ffff:192.0.2.1", "192.0.2.1", False),
        ("::ffff:192.0.2.1", "::ffff:192.0.2.2", True),
    ],
)
def test_what_counts_as_one_address(three_each, first, second, is_admitted):
    counted = Connections(100, Limits(Clock(), enabled=True), [])
    assert all(counted.admit(Mock(), first) for _ in range(3))
    assert counted.admit(Mock(), second) == is_admitted


@pytest.mark.parametrize("answered_before", [False, True])
async def test_a_head_has_one_deadline_however_it_trickles(
    network_clock, server, peers, answered_before
):
    reader, writer = await peers.open(server, HEALTH * answered_before)
    if answered_before:
        await read_response(reader)
    for byte in (b"G", b"E"):
        assert not is_closed(reader)
        writer.write(byte)
        await server.get("/healthz")
        network_clock.advance(HEAD_SECONDS * 0.6)
    await eventually(lambda: is_closed(reader))


async def test_an_idle_connection_outlasts_a_proxys_and_a_websocket_has_no_such_deadline(
    network_clock, serve, peers
):
    server = await serve(heartbeat=600)
    [player] = await server.running_race(1)
    reader, writer = await peers.open(server)
    for _ in range(3):
        writer.write(HEALTH)
        assert (await read_response(reader)).status == 200
        await server.get("/healthz")
        network_clock.advance(IDLE_SECONDS - 1)
    network_clock.advance(2)
    await eventually(lambda: is_closed(reader))
    await player.play([{"type": "restart"}])


@pytest.mark.parametrize("largest_piece", [1, 5, 100, 10_000])
async def test_requests_are_answered_in_order_however_the_bytes_are_cut(
    server, peers, largest_piece
):
    unread_body = head("/healthz", {"Content-Length": 6}) + b"\r\n\r\n\r\n"
    odd_expectation = head("/healthz", {"Expect": "nothing"})
    sent = new_guest("A") + b"\r\n" + unread_body + odd_expectation + new_guest("B") + HEALTH
    reader, writer = await peers.open(server)
    chance = Random(largest_piece)
    while sent:
        size = chance.randint(1, largest_piece)
        writer.write(sent[:size])
        sent = sent[size:]
        await asyncio.sleep(0)
    responses = [await read_response(reader) for _ in range(5)]
    assert [response.status for response in responses] == [201, 200, 417, 201, 200]
    assert json.loads(responses[3].body)["name"] == "B"


async def test_a_body_in_chunks_is_read_and_ends_its_connection(server, peers):
    chunked = head("/api/players", {"Transfer-Encoding": "chunked"}, "POST")
    reader, _ = await peers.open(server, chunked + b'c\r\n{"name":"A"}\r\n0\r\n\r\n' + HEALTH)
    response = await read_response(reader)
    assert (response.status, response.headers["connection"]) == (201, "close")
    assert await read_to_end(reader) == b""


@pytest.mark.parametrize("path", ["/api/players", "/api/races"], ids=["read", "unread"])
async def test_a_proxy_is_told_that_a_corrupt_body_ends_its_connection(server, peers, path):
    compressed = head(path, {"Content-Encoding": "gzip", "Content-Length": 4}, "POST")
    reader, _ = await peers.open(server, compressed + b"oops")
    assert (await read_response(reader)).headers["connection"] == "close"


@pytest.mark.parametrize(
    ("sent", "statuses"),
    [
        (HEALTH, [200]),
        (new_guest("A") + head("/api/daily") + HEALTH[:-2], [201, 200]),
        (head("/healthz", {"Content-Length": 3}, "HEAD") + b"abc", [200]),
        (HEALTH[:-2], []),
    ],
    ids=["one", "several", "head", "incomplete"],
)
async def test_a_client_that_has_stopped_sending_gets_its_answers(server, peers, sent, statuses):
    reader, writer = await peers.open(server, sent)
    writer.write_eof()
    answers = await read_to_end(reader)
    assert [int(status) for status in re.findall(rb"HTTP/1.1 (\d+)", answers)] == statuses


async def test_a_handshake_whose_client_has_gone_replaces_no_socket(server, peers):
    [player] = await server.running_race(1)
    signed = HANDSHAKE | {"Authorization": f"Bearer {player.guest.token}"}
    # The request in front keeps the handshake waiting until the end of the stream has arrived.
    reader, writer = await peers.open(server, new_guest("A") + head(f"/ws/{player.code}", signed))
    writer.write_eof()
    await read_to_end(reader)
    await player.play([{"type": "restart"}])


async def test_a_client_may_wait_for_leave_to_send_its_body(server, peers):
    asking = head("/api/players", {"Content-Length": 12, "Expect": "100-continue"}, "POST")
    reader, writer = await peers.open(server, asking)
    assert (await read_head(reader)).status == 100
    writer.write(b'{"name":"A"}')
    assert (await read_response(reader)).status == 201


async def test_a_huge_body_is_refused_and_its_connection_goes_on(launch, peers):
    reader, _ = await peers.open(await launch(), new_guest("A" * 3_000_000) + HEALTH)
    assert [(await read_response(reader)).status for _ in range(2)] == [413, 200]


@pytest.mark.parametrize(("headers", "status"), [(4, 200), (5, 431)])
async def test_a_head_is_limited_as_a_whole(server, peers, headers, status):
    padding = {f"X-{number}": "x" * 8000 for number in range(headers)}
    assert (await peers.get(server, "/healthz", headers=padding)).status == status


async def test_a_flood_of_requests_ahead_of_their_answers_is_cut_off(server, peers):
    reader, _ = await peers.open(server, HEALTH * 10_000)
    await eventually(lambda: is_closed(reader))
