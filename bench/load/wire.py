"""A websocket client that does as little as it can, so that the server is what gets measured."""

import asyncio
import struct
from collections.abc import Callable
from socket import SO_RCVBUF, SOL_SOCKET
from typing import Final

TEXT: Final = 0x1
BINARY: Final = 0x2
_CLOSE, _PING, _PONG = 0x8, 0x9, 0xA
_NO_MASK: Final = bytes(4)


class Socket(asyncio.Protocol):
    def __init__(self, request: bytes, on_frame: Callable[[bytes], None]) -> None:
        self.opened: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self.is_lost = False
        self._request, self._on_frame = request, on_frame
        self._unread = b""

    def send(self, payload: bytes, opcode: int = TEXT) -> None:
        size = len(payload)
        head = (0x80 | size,) if size < 126 else (0x80 | 126, *divmod(size, 256))
        if not self.is_lost:
            self._transport.write(bytes((0x80 | opcode, *head)) + _NO_MASK + payload)

    def stop_reading(self) -> None:
        """Leaves all further frames unread, with as little room for them as the system allows."""
        self._transport.get_extra_info("socket").setsockopt(SOL_SOCKET, SO_RCVBUF, 1)
        self._transport.pause_reading()

    def abort(self) -> None:
        self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport: asyncio.Transport = transport  # type: ignore[assignment]
        self._transport.write(self._request)

    def connection_lost(self, exc: Exception | None) -> None:
        self.is_lost = True
        if not self.opened.done():
            self.opened.set_exception(ConnectionError("closed during the handshake"))

    def data_received(self, data: bytes) -> None:
        data = self._unread + data
        if not self.opened.done():
            head, ended, rest = data.partition(b"\r\n\r\n")
            if not ended:
                self._unread = data
                return
            if b" 101 " not in head[:16]:
                self.opened.set_exception(ConnectionError(head[:40].decode()))
                self.abort()
                return
            self.opened.set_result(None)
            data = rest
        self._unread = data[self._read_frames(data) :]

    def _read_frames(self, data: bytes) -> int:
        """Returns how many bytes were whole frames."""
        at = 0
        while len(data) - at >= 2:
            opcode, size, start = data[at] & 0xF, data[at + 1], at + 2
            if size >= 126:
                width, code = (2, "!H") if size == 126 else (8, "!Q")
                if len(data) < start + width:
                    break
                size, start = struct.unpack_from(code, data, start)[0], start + width
            if len(data) < start + size:
                break
            at = start + size
            if opcode == _PING:
                self.send(data[start:at], _PONG)
            elif opcode == _CLOSE:
                self.abort()
            else:
                self._on_frame(data[start:at])
        return at


async def connect(
    port: int, path: str, on_frame: Callable[[bytes], None], token: str | None = None
) -> Socket:
    request = (
        f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        f"Sec-WebSocket-Key: {'A' * 22}==\r\nSec-WebSocket-Version: 13\r\n"
        + (f"Authorization: Bearer {token}\r\n" if token else "")
    )
    _, socket = await asyncio.get_running_loop().create_connection(
        lambda: Socket(f"{request}\r\n".encode(), on_frame), "127.0.0.1", port
    )
    await socket.opened
    return socket
