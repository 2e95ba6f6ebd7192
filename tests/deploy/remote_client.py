"""Someone who reaches a deployed server from outside, and what must work for them."""

import asyncio
import socket

import aiohttp
from aiohttp.abc import AbstractResolver

from tests.support.lines import winning_line
from tests.support.wire import Wire, waiting

DEAL, LINE = winning_line("freecell")
HALF = len(LINE) // 2
START_SECONDS = 120


class _OneHost(AbstractResolver):
    def __init__(self, address):
        self._found = {"host": address, "family": socket.AF_INET, "proto": 0, "flags": 0}

    async def resolve(self, host, port=0, family=socket.AF_INET):
        return [self._found | {"hostname": host, "port": port}]

    async def close(self):
        pass


class RemoteClient(Wire):
    """Has the address `source`, and finds every name at `server`."""

    def __init__(self, url, *, source="127.0.0.1", server="127.0.0.1"):
        self.url = url
        connector = aiohttp.TCPConnector(
            resolver=_OneHost(server), local_addr=(source, 0), ssl=False
        )
        self._session = aiohttp.ClientSession(
            connector=connector, cookie_jar=aiohttp.DummyCookieJar()
        )

    async def wait_until_ready(self):
        seen = None
        async with waiting(lambda: f"{self.url} to be ready; last seen: {seen!r}", START_SECONDS):
            while True:
                try:
                    if (seen := await self.request("GET", "/readyz")).status == 200:
                        return
                except aiohttp.ClientError as error:
                    seen = error
                await asyncio.sleep(0.05)

    async def half_a_race(self):
        sockets = await self.running_race(deal=DEAL)
        await sockets[0].play(LINE[:HALF])
        return sockets

    async def finish(self, sockets):
        first, second = [await self.connect(old.code, old.guest) for old in sockets]
        assert (first.seq, first.board) == (HALF, sockets[0].board)
        await first.play(LINE[HALF:])
        await second.send({"type": "resign"})
        assert [s["state"] for s in (await first.finished())["standings"]] == ["won", "resigned"]

    async def is_limited(self, **options):
        """Spends one of this address's sign-ins."""
        answer = await self.request("POST", "/api/session", {"transfer": "WRONG"}, **options)
        return answer.status == 429

    async def use_up_sign_ins(self):
        """Claiming a new address each time, which must not help."""
        for n in range(250):
            if await self.is_limited(headers={"X-Forwarded-For": f"198.51.100.{n}"}):
                return
        raise AssertionError("the limit never applied")
