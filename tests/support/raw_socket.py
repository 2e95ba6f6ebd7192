"""Clients that send exactly the bytes that they are given."""

import asyncio
import json
import socket
from dataclasses import dataclass

from websockets.frames import TEXT, Frame
from websockets.protocol import CLIENT, Protocol

from tests.support.wire import waiting

HANDSHAKE = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Key": "A" * 22 + "==",
    "Sec-WebSocket-Version": "13",
}


async def connect(server, source="127.0.0.1"):
    """A reader and a writer, with a receive buffer that is soon full."""
    raw = socket.socket()
    raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    raw.bind((source, 0))
    raw.connect(("127.0.0.1", int(server.url.rpartition(":")[2])))
    return await asyncio.open_connection(sock=raw)


def head(path, headers=None, method="GET"):
    """A header whose value is None is left out."""
    fields = {"Host": "x", **(headers or {})}.items()
    lines = [f"{name}: {value}\r\n" for name, value in fields if value is not None]
    return f"{method} {path} HTTP/1.1\r\n{''.join(lines)}\r\n".encode(errors="surrogateescape")


@dataclass
class Response:
    status: int
    headers: dict
    body: bytes = b""


async def read_head(reader):
    async with waiting(lambda: f"the head of a response on {reader}"):
        received = await reader.readuntil(b"\r\n\r\n")
    first, *lines = received.decode().strip().split("\r\n")
    fields = (line.split(": ", 1) for line in lines)
    return Response(int(first.split()[1]), {name.lower(): value for name, value in fields})


async def read_response(reader):
    response = await read_head(reader)
    response.body = await reader.readexactly(int(response.headers.get("content-length", 0)))
    return response


async def handshake(server, code, guest=None):
    reader, writer = await connect(server)
    authorization = {"Authorization": guest and f"Bearer {guest.token}"}
    writer.write(head(f"/ws/{code}", HANDSHAKE | authorization))
    assert (await read_head(reader)).status == 101
    return reader, writer


def masked(payload, opcode=TEXT, fin=True):
    return Frame(opcode, payload, fin).serialize(mask=True)


class RawClient:
    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer
        self._protocol, self._frames = Protocol(CLIENT), []

    async def next(self):
        while not self._frames:
            async with waiting(lambda: f"a websocket frame on {self.reader}"):
                data = await self.reader.read(4096)
            assert data, "the server has closed the connection"
            self._protocol.receive_data(data)
            self._frames += self._protocol.events_received()
        return self._frames.pop(0)

    async def next_type(self):
        return json.loads((await self.next()).data)["type"]


class Peers:
    """Raw connections, which are all closed when the test ends."""

    def __init__(self):
        self._writers = []

    async def open(self, server, sent=b"", source="127.0.0.1"):
        reader, writer = await connect(server, source)
        self._writers.append(writer)
        writer.write(sent)
        return reader, writer

    async def get(self, server, path, source="127.0.0.1", headers=None):
        reader, _ = await self.open(server, head(path, headers), source)
        return await read_response(reader)

    def close(self):
        for writer in self._writers:
            writer.transport.abort()


def is_closed(reader):
    return reader.at_eof() or reader.exception() is not None
