"""The servers under test, each a process of its own, and seating players on them."""

import asyncio
import itertools
import os
import socket
import subprocess
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Final, Self, TypeVar

import aiohttp
import msgspec
import psutil
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import insert

from bench.load.games import deals, endless, templates
from bench.load.players import ColyseusPlayer, Player, SamedealPlayer, Tally
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.rules import GAMES
from samedeal_engine.solitaire import Solitaire
from samedeal_engine.solver.proof import GRADES
from samedeal_engine.view import diff, view
from samedeal_server.db.database import Database
from samedeal_server.db.schema import migrate
from samedeal_server.db.tables.races import deals as deals_table
from samedeal_server.race.record import pack_line
from samedeal_server.settings import Settings

T = TypeVar("T")
R = TypeVar("R")
_NUMBERS: Final = itertools.count()


async def for_each(
    items: Iterable[T], work: Callable[[T], Awaitable[R]], at_once: int = 200
) -> list[R]:
    turns = asyncio.Semaphore(at_once)

    async def in_turn(item: T) -> R:
        async with turns:
            return await work(item)

    return await asyncio.gather(*map(in_turn, items))


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def _signed(token: str | None) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"} if token else {}


class Server:
    name: str

    def __init__(self) -> None:
        self.port = _free_port()
        self.tally = Tally()
        self.players: list[Player] = []
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith("SAMEDEAL_")}

    def command(self) -> Sequence[str | Path]:
        raise NotImplementedError

    async def seat(self, count: int) -> None:
        """Adds players, two to a race, each with a board."""
        raise NotImplementedError

    @asynccontextmanager
    async def running(self) -> AsyncIterator[Self]:
        connector = aiohttp.TCPConnector(limit=0, keepalive_timeout=2)  # Node's own is 5 s.
        async with aiohttp.ClientSession(
            f"http://127.0.0.1:{self.port}", connector=connector
        ) as http:
            self.http = http
            try:
                await self.start()
                yield self
            finally:
                self.kill()

    async def start(self) -> None:
        self.process = psutil.Popen(self.command(), env=self.environment, stdout=subprocess.DEVNULL)
        async with asyncio.timeout(120):
            while self.process.poll() is None:
                with suppress(aiohttp.ClientConnectionError):
                    async with self.http.get("/healthz"):
                        return
                await asyncio.sleep(0.02)
        raise RuntimeError(f"{self.name} did not start")

    def kill(self) -> None:
        with suppress(psutil.NoSuchProcess):
            self.process.kill()
        self.process.wait()
        for player in self.players:
            player.socket.abort()

    def cpu_seconds(self) -> float:
        times = self.process.cpu_times()
        return times.user + times.system

    def memory(self) -> int:
        return self.process.memory_info().rss

    async def get(self, path: str, answer: type[T], token: str | None = None) -> T:
        async with self.http.get(path, headers=_signed(token), raise_for_status=True) as reply:
            return msgspec.json.decode(await reply.read(), type=answer)

    async def post(self, path: str, body: object = None, token: str | None = None) -> Any:
        async with self.http.post(
            path, json=body, headers=_signed(token), raise_for_status=True
        ) as answer:
            return await answer.json()


class Echo(Server):
    name = "aiohttp echo"

    def command(self) -> Sequence[str | Path]:
        return [sys.executable, "-m", "bench.load.echo", str(self.port)]

    async def seat(self, count: int) -> None:
        lines = [templates(endless(proven)) for proven in deals()]
        players = [Player(self.tally, lines[n % len(lines)]) for n in range(count)]
        await for_each(players, lambda player: player.open(self.port, "/"))
        self.players += players


class Colyseus(Server):
    """A Colyseus room that knows no rules. A move is sent as the changes that it makes."""

    name = "Colyseus"

    def command(self) -> Sequence[str | Path]:
        self.environment["NODE_ENV"] = "production"
        return ["node", Path(__file__).parents[1] / "colyseus" / "server.js", str(self.port)]

    async def seat(self, count: int) -> None:
        games = [self._as_changes(index) for index in range(len(deals()))]

        async def seat_race(number: int) -> None:
            board, line = games[number % len(games)]
            path = "/matchmake/create/race"
            for _ in range(2):
                seat = await self.post(path, {"board": board})
                path = f"/matchmake/joinById/{seat['roomId']}"
                player = ColyseusPlayer(self.tally, line)
                room = f"/{seat['processId']}/{seat['roomId']}?sessionId={seat['sessionId']}"
                await player.join(self.port, room)
                self.players.append(player)

        await for_each(range(count // 2), seat_race)

    def _as_changes(self, index: int) -> tuple[list[list[str]], list[bytes]]:
        proven = deals()[index]
        rules = GAMES[proven.game]
        game = Solitaire(rules, lay_out(rules, Deal(seed=proven.seed)))
        board, line = list(view(game.board).values()), []
        for action in endless(proven):
            before = game.board
            game.apply(action)
            changes = [(rules.piles.index(c.pile), c.keep, c.add) for c in diff(before, game.board)]
            line.append(msgspec.msgpack.encode([game.board.cards_home, changes]))
        return board, line


class Samedeal(Server):
    """Samedeal with a full pool, no rate limits, and otherwise its default settings."""

    name = "Samedeal"

    def __init__(
        self, database: str | None, redis: str | None = None, *, metrics: bool = False
    ) -> None:
        super().__init__()
        self.deals = deals()
        self._folder = TemporaryDirectory()
        self.database = database or f"sqlite:///{self._folder.name}/bench.db"
        self.environment |= {"SAMEDEAL_RATE_LIMITS": "off", "SAMEDEAL_REDIS": redis or ""}
        if metrics:
            self.environment["SAMEDEAL_METRICS_PORT"] = str(_free_port())
        self._fill_pool()

    def command(self) -> Sequence[str | Path]:
        program = Path(sys.executable).with_name("samedeal-server")
        return [program, "serve", "--port", str(self.port), "--database", self.database]

    async def gauges(self) -> str:
        url = f"http://127.0.0.1:{self.environment['SAMEDEAL_METRICS_PORT']}/metrics"
        async with aiohttp.request("GET", url) as answer:
            families = list(text_string_to_metric_families(await answer.text()))
        totals = {family.name: sum(s.value for s in family.samples) for family in families}
        return ", ".join(
            f"{totals[f'samedeal_{n}']:.0f} {n}" for n in ("rooms", "sockets", "tasks")
        )

    async def guest(self) -> str:
        return str((await self.post("/api/players", {"name": f"Load {next(_NUMBERS)}"}))["token"])

    async def new_race(
        self, tokens: list[str], number: int = 0, **options: object
    ) -> list[SamedealPlayer]:
        """Makes a race and returns its players, who have yet to `enter`."""
        proven = self.deals[number % len(self.deals)]
        config = {"game": proven.game, "deal": {"seed": proven.seed}, "seats": len(tokens)}
        code = (await self.post("/api/races", config | options, tokens[0]))["code"]
        line = templates(endless(proven))
        return [SamedealPlayer(self.tally, line, code, token) for token in tokens]

    async def seat(
        self, count: int, seats: int = 2, port: int | None = None, **options: object
    ) -> None:
        async def seat_race(number: int) -> None:
            tokens = [await self.guest() for _ in range(seats)]
            for player in await self.new_race(tokens, number, **options):
                await player.enter(port or self.port)
                self.players.append(player)

        await for_each(range(count // seats), seat_race)
        for player in self.players:
            await player.has_board.wait()

    def _fill_pool(self) -> None:
        copies = Settings().pool_size + 1  # The daily takes one.
        rows = [
            {"game": p.game, "seed": p.seed, "grade": grade, "line": pack_line(p.line)}
            for p in deals()
            for grade in GRADES * copies
        ]
        with closing(Database(self.database)) as database:
            migrate(database)
            with database.transaction(writes=True) as connection:
                connection.execute(insert(deals_table).values(state="pooled"), rows)
