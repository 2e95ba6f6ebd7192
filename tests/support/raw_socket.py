"""A websocket client that sends exactly the bytes that it is given."""

import asyncio
import socket

from websockets.frames import TEXT, Frame


async def handshake(server, code, guest=None):
    """A reader and a writer, with a receive buffer that is soon full."""
    raw = socket.socket()
    raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    raw.connect(("127.0.0.1", int(server.url.rpartition(":")[2])))
    reader, writer = await asyncio.open_connection(sock=raw)
    authorization = f"Authorization: Bearer {guest.token}\r\n" if guest else ""
    writer.write(
        f"GET /ws/{code} HTTP/1.1\r\nHost: x\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        f"Sec-WebSocket-Key: {'A' * 22}==\r\nSec-WebSocket-Version: 13\r\n"
        f"{authorization}\r\n".encode()
    )
    assert b" 101 " in await reader.readuntil(b"\r\n\r\n")
    return reader, writer


def masked(payload, opcode=TEXT, fin=True):
    return Frame(opcode, payload, fin).serialize(mask=True)
