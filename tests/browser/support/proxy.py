"""A reverse proxy through which each request passes by itself."""

import asyncio
from contextlib import asynccontextmanager, suppress


@asynccontextmanager
async def proxy(choose_port, prefix=""):
    """Yields its address. It strips `prefix`, and hangs up on any other path.

    `choose_port` is given each request's path and headers, and returns its server's port.
    """

    async def pump(reader, writer):
        with suppress(ConnectionError):
            while data := await reader.read(65536):
                writer.write(data)
        writer.close()

    async def forward(reader, writer):
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            method, rest = (await reader.readuntil(b"\r\n\r\n")).split(b" ", 1)
            if rest.startswith(f"{prefix}/".encode()):
                answers, upstream = await asyncio.open_connection("127.0.0.1", choose_port(rest))
                # One request a connection, so that each passes through here.
                rest = rest[len(prefix) :].replace(b"Connection: keep-alive", b"Connection: close")
                upstream.write(method + b" " + rest)
                await asyncio.gather(pump(reader, upstream), pump(answers, writer))
        writer.close()

    server = await asyncio.start_server(forward, "127.0.0.1", 0)
    yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}{prefix}"
    server.close()
