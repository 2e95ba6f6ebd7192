"""A TCP relay between a client and the server, which cuts the line at a chosen frame."""

import asyncio
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlsplit

ACKNOWLEDGEMENT = b'"type":"diff"'


class Relay:
    def __init__(self, target, prefix):
        self.url = None
        self.target = urlsplit(target)
        self.prefix = prefix
        self.sockets_opened = 0
        self.refusing = False
        self._cut_on = None
        self._writers = set()

    def cut_before(self, marker):
        """The server's next frame with `marker` in it is lost with the line."""
        self._cut_on = marker, False

    def cut_after(self, marker):
        self._cut_on = marker, True

    def cut(self):
        for writer in self._writers:
            writer.close()

    async def serve(self, client_reader, client_writer):
        writers = {client_writer}
        try:
            with suppress(OSError, asyncio.IncompleteReadError):
                method, path, rest = (await client_reader.readuntil(b"\r\n\r\n")).split(b" ", 2)
                if self.refusing or not path.startswith(self.prefix.encode()):
                    client_writer.write(b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n")
                    return
                self.sockets_opened += b"/ws/" in path
                reader, writer = await asyncio.open_connection(
                    self.target.hostname, self.target.port
                )
                writers.add(writer)
                self._writers |= writers
                writer.write(b" ".join([method, path[len(self.prefix) :], rest]))
                await asyncio.gather(
                    self._upstream(client_reader, writer), self._downstream(reader, client_writer)
                )
        finally:
            for each in writers:
                each.close()

    async def _upstream(self, reader, writer):
        while data := await reader.read(65536):
            if not writer.is_closing():
                writer.write(data)
        writer.close()

    async def _downstream(self, reader, writer):
        while data := await reader.read(65536):
            cutting = self._cut_on and self._cut_on[0] in data
            if not writer.is_closing() and (not cutting or self._cut_on[1]):
                writer.write(data)
            if cutting:
                self._cut_on = None
                self.cut()
        writer.close()


@asynccontextmanager
async def relay_to(target, prefix=""):
    relay = Relay(target, prefix)
    listener = await asyncio.start_server(relay.serve, "127.0.0.1", 0)
    relay.url = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}{prefix}"
    try:
        yield relay
    finally:
        listener.close()
        relay.cut()
