import json
import logging

import pytest
from websockets.frames import CLOSE, PING, PONG, Close

from tests.support.raw_socket import HANDSHAKE, RawClient, head, masked, read_head, read_response

pytestmark = pytest.mark.databases("sqlite")

PING_MESSAGE = masked(b'{"type":"ping"}')


@pytest.fixture
async def server(serve, caplog):
    yield await serve()
    logged = caplog.get_records("call")
    assert [record.getMessage() for record in logged if record.levelno >= logging.WARNING] == []


@pytest.fixture
async def path(server):
    return f"/ws/{await server.new_race(await server.guest())}"


@pytest.mark.parametrize(
    ("changed", "named"),
    [
        ({"Sec-WebSocket-Key": "é" * 22 + "=="}, "Key"),
        ({"Sec-WebSocket-Key": "\udcff" * 22 + "=="}, "Key"),
        ({"Sec-WebSocket-Key": "AAAA"}, "Key"),
        ({"Sec-WebSocket-Key": "A" * 11 + "!" + "A" * 11 + "=="}, "Key"),
        ({"Sec-WebSocket-Key": None}, "Key"),
        ({"sec-websocket-key": "B" * 22 + "=="}, "Key"),
        ({"Sec-WebSocket-Version": "14"}, "Version"),
        ({"Sec-WebSocket-Version": "8"}, "Version"),
        ({"Sec-WebSocket-Version": "١٣"}, "Version"),
        ({"Sec-WebSocket-Version": None}, "Version"),
        ({"Upgrade": "h2c"}, "only websocket"),
        ({"Connection": "keep-alive"}, "only websocket"),
        ({"Content-Length": "2"}, "without a body"),
    ],
    ids=ascii,
)
async def test_a_bad_handshake_is_told_why_and_the_version(server, peers, path, changed, named):
    response = await peers.get(server, path, headers=HANDSHAKE | changed)
    assert (response.status, response.headers["sec-websocket-version"]) == (400, "13")
    assert named in json.loads(response.body)["message"]


async def test_http_1_0_cannot_upgrade(server, peers, path):
    reader, _ = await peers.open(server, head(path, HANDSHAKE).replace(b"/1.1", b"/1.0"))
    assert (await read_response(reader)).status == 400


@pytest.mark.parametrize(
    "changed",
    [
        {},
        {"Upgrade": "WebSocket", "Connection": "keep-alive, UPGRADE"},
        {"Upgrade": "other, websocket"},
        {"Content-Length": "0"},
        {"Sec-WebSocket-Protocol": "bearer, a-secret-token"},
        {"Sec-WebSocket-Protocol": "\udcff,,", "Sec-WebSocket-Extensions": ";;\udcff"},
    ],
    ids=ascii,
)
async def test_the_example_of_the_rfc_is_accepted_with_no_offer_taken_up_or_logged(
    server, peers, path, changed
):
    example = HANDSHAKE | {"Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ== "}
    reader, writer = await peers.open(server, head(path, example | changed) + PING_MESSAGE)
    response = await read_head(reader)
    assert response.status == 101
    assert {k: v for k, v in response.headers.items() if k.startswith("sec-")} == {
        "sec-websocket-accept": "s3pPLMBiTxaQ9kYGzzhZRbK+xOo="
    }
    client = RawClient(reader, writer)
    assert [await client.next_type(), await client.next_type()] == ["snapshot", "pong"]


@pytest.mark.parametrize("cut", [1, 7, len(PING_MESSAGE), 300 * len(PING_MESSAGE) - 1])
async def test_frames_may_begin_right_behind_the_handshake(server, peers, path, cut):
    frames = PING_MESSAGE * 300
    client = RawClient(*await peers.open(server, head(path, HANDSHAKE) + frames[:cut]))
    assert (await read_head(client.reader)).status == 101
    client.writer.write(frames[cut:])
    assert [await client.next_type() for _ in range(301)] == ["snapshot", *["pong"] * 300]


async def test_control_frames_behind_the_handshake_are_answered(server, peers, path):
    frames = masked(b"early", PING) + masked(Close(1000, "").serialize(), CLOSE)
    client = RawClient(*await peers.open(server, head(path, HANDSHAKE) + frames))
    await read_head(client.reader)
    assert await client.next_type() == "snapshot"
    assert [(await client.next()).opcode for _ in range(2)] == [PONG, CLOSE]


async def test_a_connection_goes_on_after_a_refused_handshake(server, peers, path):
    sent = head("/ws/NOSUCH", HANDSHAKE) + head("/healthz") + head(path, HANDSHAKE) + PING_MESSAGE
    client = RawClient(*await peers.open(server, sent))
    assert [(await read_response(client.reader)).status for _ in range(3)] == [404, 200, 101]
    assert [await client.next_type(), await client.next_type()] == ["snapshot", "pong"]
