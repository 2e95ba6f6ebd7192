"""How many players one process holds, alone and beside visitors to the home page."""

import asyncio
import itertools
import re
import statistics
import time
from typing import Final

from click import echo

from bench.load.games import deals
from bench.load.measure import described, measure
from bench.load.scenarios import ROUNDS
from bench.load.servers import Samedeal, for_each
from bench.load.wire import connect
from samedeal_server.settings import Settings
from samedeal_server.web.http.file_limit import max_sockets

_VISITS_A_SECOND: Final = 100
_STAY_SECONDS: Final = 2
_SAMPLE_SECONDS: Final = 4
_FIRST_FILES: Final = re.compile(rb'(?:href|src)="(static/[^"]+\.(?:js|css|svg))"')
_AFTER_OWN_SOCKET: Final = (
    "/api/me/blocks",
    "/api/duels",
    "/api/me/following",
    "/api/me/tournaments",
)
_BROWSER: Final = {"Accept": "text/html", "Accept-Encoding": "gzip"}


async def fill(server: Samedeal, players: int) -> None:
    """Each player moves every 2 s: half of them beside the visitors, and then all of them."""
    server.deals = [deal for deal in deals() if len(deal.line) > 100]  # These need no restart.
    async with server.running():
        empty = server.memory()
        await server.seat(players // 2)
        tokens = await for_each(range(1000), lambda _: server.guest())
        samples, waits = [], []
        for _ in range(ROUNDS):
            visiting = asyncio.create_task(_visit_for_a_sample(server, tokens))
            samples.append(await measure(server, players / 4, _SAMPLE_SECONDS))
            waits += await visiting
        cuts = statistics.quantiles(waits, n=100)
        echo(f"{players // 2} players, {_VISITS_A_SECOND} visitors a second: {described(samples)}")
        echo(
            f"  a page and its files: median {cuts[49] * 1000:.0f} ms, p99 {cuts[98] * 1000:.0f} ms"
        )

        if (size := min(players, max_sockets(Settings()))) < players:
            echo(f"this machine's limit on open files allows {size} sockets")
        await server.seat(size - len(server.players))
        samples = [await measure(server, size / 2, _SAMPLE_SECONDS) for _ in range(ROUNDS)]
        each = (server.memory() - empty) / size / 1000
        echo(f"{len(server.players)} players: {described(samples)}, {each:.0f} KB a player")


async def _visit_for_a_sample(server: Samedeal, tokens: list[str]) -> list[float]:
    """Every other visitor is new. Returns how long each waited for the page and its files."""
    began, callers = time.perf_counter(), itertools.cycle(tokens)

    async def visit(number: int) -> float:
        due = began + number / _VISITS_A_SECOND
        await asyncio.sleep(due - time.perf_counter())
        token = next(callers) if number % 2 else None
        headers = _BROWSER | ({"Cookie": f"samedeal={token}"} if token else {})
        async with server.http.get("/", headers=headers, raise_for_status=True) as page:
            files = _FIRST_FILES.findall(await page.read())
        for path in () if token else files:
            async with server.http.get(
                f"/{path.decode()}", headers=_BROWSER, raise_for_status=True, auto_decompress=False
            ) as file:
                await file.read()
        waited = time.perf_counter() - due
        paths = ("/ws/lobby", "/ws/me") if token else ("/ws/lobby",)
        sockets = [await connect(server.port, path, lambda _: None, token) for path in paths]
        for path in _AFTER_OWN_SOCKET if token else ():
            async with server.http.get(path, headers=headers, raise_for_status=True) as answer:
                await answer.read()
        await asyncio.sleep(_STAY_SECONDS)
        for socket in sockets:
            socket.abort()
        return waited

    return await asyncio.gather(*map(visit, range(_VISITS_A_SECOND * _SAMPLE_SECONDS)))
