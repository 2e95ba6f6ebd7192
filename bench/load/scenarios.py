"""One function for each scenario in `docs/development/performance.md`."""

import asyncio
import random
import statistics
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing
from typing import Final

from click import echo
from msgspec import Struct

from bench.load.games import deals, templates
from bench.load.measure import Sample, described, measure, spread
from bench.load.players import Entrant, Follower, Player, SamedealPlayer, Tally
from bench.load.servers import Samedeal, Server, for_each
from bench.load.wire import connect
from samedeal_client import Race
from samedeal_server.db.database import Database

ROUNDS: Final = 5
RATES: Final = {"2,000 moves/s": 2000, "saturated": None}


class _OwnRace(Struct):
    your_race: str | None


async def compare(servers: list[Server]) -> dict[str, dict[str, float]]:
    """The servers take turns, so that a change in the machine's load reaches them all."""
    medians: dict[str, dict[str, float]] = {}
    async with AsyncExitStack() as stack:
        for server in servers:
            await stack.enter_async_context(server.running())
            await server.seat(2000)
            await measure(server, None, 1)  # This warms the server up.
        for label, rate in RATES.items():
            samples: dict[str, list[Sample]] = {server.name: [] for server in servers}
            for server in servers * ROUNDS:
                samples[server.name].append(await measure(server, rate, 3))
            for name, taken in samples.items():
                echo(f"{label}, {name}: {described(taken)}")
                medians.setdefault(label, {})[name] = statistics.median(s.cpu_us for s in taken)
    return medians


async def crowd(server: Samedeal) -> None:
    """Each player moves every 2 s. Then, 100 moves into their games, the server is killed."""
    server.deals = [deal for deal in deals() if len(deal.line) > 100]  # These need no restart.
    async with server.running():
        empty = server.memory()
        for size in (1000, 10_000):
            await server.seat(size - len(server.players))
            samples = [await measure(server, size / 2, 4) for _ in range(ROUNDS)]
            each = (server.memory() - empty) / size / 1000
            echo(f"{size} players: {described(samples)}, {each:.0f} KB a player")
        await for_each(server.players, _play_to_100)
        echo(f"100 moves in: {(server.memory() - empty) / size / 1000:.0f} KB a player")

        acknowledged = [player.seq for player in server.players]
        server.kill()
        killed_at = time.perf_counter()
        await server.start()
        started_at = time.perf_counter()

        async def come_back(player: SamedealPlayer) -> None:
            await player.enter(server.port)
            await player.has_board.wait()

        players = [player for player in server.players if isinstance(player, SamedealPlayer)]
        await for_each(players, come_back, at_once=2000)
        echo(
            f"kill -9: listening after {started_at - killed_at:.1f} s, "
            f"all have their boards after {time.perf_counter() - killed_at:.1f} s"
        )
        if [player.seq for player in server.players] != acknowledged:
            raise RuntimeError("an acknowledged action was lost")


async def stadium(server: Samedeal) -> None:
    """Plays 100 seats at two moves a second each, without and with 1,000 spectators in turn."""
    async with server.running():
        await server.seat(100, seats=100)
        await measure(server, 200, 3)  # After this, cards are going home.
        first = server.players[0]
        assert isinstance(first, SamedealPlayer)
        spectators = [SamedealPlayer(Tally(), [], first.code, None) for _ in range(1000)]
        alone, watched = [], []
        for _ in range(ROUNDS):
            alone.append(await measure(server, 200, 4))
            await for_each(spectators, lambda spectator: spectator.enter(server.port))
            await asyncio.sleep(1)  # This keeps their joining out of the sample.
            watched.append(await measure(server, 200, 4))
            for spectator in spectators:
                spectator.socket.abort()
            await asyncio.sleep(1)
        echo(f"100 seats, 1,000 spectators: {described(watched)}")
        echo(
            f"ms of CPU a second: {spread(watched, _cpu_ms_a_second)} with them, "
            f"{spread(alone, _cpu_ms_a_second)} without"
        )


async def boards(server: Samedeal, spectators: int) -> None:
    """Plays the race of `stadium`, while each spectator follows two of its boards."""
    async with server.running():
        await server.seat(100, seats=100, boards="everyone")
        first, chance = server.players[0], random.Random(1)
        assert isinstance(first, SamedealPlayer)
        race = await server.get(f"/api/races/{first.code}", Race)
        ids = [each.player for each in race.standings]
        await measure(server, 200, 3)  # After this, cards are going home.
        for label, among in {"the same two": ids[:2], "any two": ids}.items():
            samples, diffs = [], []
            for _ in range(ROUNDS):
                pairs = [chance.sample(among, 2) for _ in range(spectators)]
                async with _following(server, race.code, pairs) as readers:
                    samples.append(await measure(server, 200, 4))
                    diffs.append(sum(each.diffs for each in readers) / samples[-1].seconds)
                    if any(each.socket.is_lost or not each.diffs for each in readers):
                        raise RuntimeError("a spectator who kept up was cut off, or saw no move")
            echo(f"{spectators:,} spectators following {label} boards: {described(samples)}")
            echo(
                f"  {statistics.median(diffs):.0f} board_diff frames and "
                f"{spread(samples, _cpu_ms_a_second)} ms of CPU a second"
            )


async def knockout(server: Samedeal, size: int, wait: float) -> None:
    """Starts a knockout `wait` seconds after the last entry, and times its first round's boards."""
    async with server.running():
        tokens = await for_each(range(size), lambda _: server.guest())
        config = {"name": "Bench Cup", "game": "freecell", "format": "knockout"}
        path = f"/tournaments/{(await server.post('/api/tournaments', config, tokens[0]))['id']}"
        await for_each(tokens, lambda token: server.post(f"/api{path}/entries", None, token))

        async def take_seat(token: str) -> Entrant:
            changed, code = asyncio.Event(), None
            news = await connect(server.port, f"/ws{path}", lambda _: changed.set(), token)
            while not code:
                await changed.wait()
                changed.clear()
                code = (await server.get(f"/api{path}", _OwnRace, token)).your_race
            news.abort()
            entrant = Entrant(Tally(), [], code, token)
            await entrant.enter(server.port)
            server.players.append(entrant)
            await entrant.has_board.wait()
            return entrant

        seating = asyncio.gather(*map(take_seat, tokens))
        await asyncio.sleep(wait)
        started_at = time.perf_counter()
        await server.post(f"/api{path}/start", None, tokens[0])
        entrants = await asyncio.wait_for(seating, 600)
        last = max(each.board_at for each in entrants)
        late = max(0, *(each.board_at - each.countdown_ends_at for each in entrants))
        echo(
            f"knockout of {size}, {len({each.code for each in entrants})} races: every board came "
            f"within {late:.2f} s of its own countdown's end; the last came "
            f"{last - min(each.countdown_ends_at for each in entrants):.2f} s after the first "
            f"countdown's end, and {last - started_at:.1f} s after the organiser's start"
        )


async def rush(server: Samedeal) -> None:
    """5,000 players start the daily over 10 s, while 1,000 others race."""
    async with server.running():
        tokens = await for_each(range(5000), lambda _: server.guest())
        await server.seat(1000)
        began, rushers = time.perf_counter(), []

        async def start_daily(number: int, token: str) -> None:
            await asyncio.sleep(began + 10 * number / len(tokens) - time.perf_counter())
            code = (await server.post("/api/daily/freecell", None, token))["code"]
            rushers.append(player := SamedealPlayer(Tally(), [], code, token))
            await player.enter(server.port)
            await player.has_board.wait()

        starts = asyncio.gather(*map(start_daily, range(5000), tokens), return_exceptions=True)
        racing = asyncio.create_task(measure(server, 500, 120, is_over=starts.done))
        errors = sum(outcome is not None for outcome in await starts)
        took = time.perf_counter() - began
        echo(f"daily rush: {errors} errors, the last board after {took:.1f} s")
        echo(f"races meanwhile: {described([await racing])}")


async def soak(server: Samedeal, minutes: int) -> None:
    """Five two-seat races start each second. One player wins, and the other resigns."""
    async with server.running():
        tokens = await for_each(range(2), lambda _: server.guest())
        sockets_before = len(server.process.net_connections())

        async def race(number: int) -> None:
            await asyncio.sleep(number / 5)
            winner, loser = await server.new_race(tokens, number)
            winner.line = templates(list(deals()[number % len(deals())].line))
            await asyncio.gather(winner.enter(server.port), loser.enter(server.port))
            await winner.has_board.wait()
            loser.socket.send(b'{"type":"resign"}')
            while winner.seq < len(winner.line) or winner.unanswered:
                if winner.seq < len(winner.line):
                    winner.move(time.perf_counter())
                await asyncio.sleep(0.1)
            for player in (winner, loser):
                player.socket.abort()

        racing = asyncio.gather(*map(race, range(minutes * 60 * 5)))
        for minute in range(1, minutes + 1):
            await asyncio.sleep(60)
            server.tally.waits.clear()
            echo(f"minute {minute}: {server.memory() / 1e6:.1f} MB, {await server.gauges()}")
        await racing
        await server.http.close()
        await asyncio.sleep(100)  # By then the last room has left memory.
        left = len(server.process.net_connections()) - sockets_before
        echo(
            f"afterwards: {server.memory() / 1e6:.1f} MB, {left:+} sockets, {await server.gauges()}"
        )


async def relay(owner: Samedeal, edge: Samedeal) -> None:
    """Measures both nodes' CPU, with the players on the races' owner and then on the other."""
    async with owner.running(), edge.running():
        await owner.seat(1000)
        before = _written(owner.database)
        sample = await measure(owner, 500, 10)
        commits, wal = (
            (now - then) / sample.seconds
            for now, then in zip(_written(owner.database), before, strict=True)
        )
        echo(f"1,000 players: {commits:.0f} commits and {wal / 1000:.0f} KB of WAL a second")
        for label, port in {"local": owner.port, "relayed": edge.port}.items():
            for player in owner.players:
                player.socket.abort()
            owner.players.clear()
            await owner.seat(2000, port=port)
            for name, rate in RATES.items():
                samples = [await measure(owner, rate, 3, [edge]) for _ in range(ROUNDS)]
                echo(f"{label}, {name}: {described(samples)}")


@asynccontextmanager
async def _following(
    server: Samedeal, code: str, pairs: list[list[str]]
) -> AsyncIterator[list[Follower]]:
    """Gives a spectator for each pair of players. A tenth as many again never read."""

    async def follow(players: list[str]) -> Follower:
        await (follower := Follower()).enter(server.port, code, players)
        return follower

    readers, stalled = await for_each(pairs, follow), await for_each(pairs[::10], follow)
    for each in stalled:
        each.socket.stop_reading()
    async with asyncio.timeout(30):
        while any(each.boards < 2 for each in readers):
            await asyncio.sleep(0.1)
    await asyncio.sleep(1)  # This keeps their joining out of the sample.
    yield readers
    for each in readers + stalled:
        each.socket.abort()


async def _play_to_100(player: Player) -> None:
    while player.seq < 100:
        player.move(time.perf_counter())
    while player.unanswered:
        await asyncio.sleep(0.02)


def _written(url: str) -> tuple[int, int]:
    """Returns PostgreSQL's count of writing transactions, and its write-ahead log's bytes."""
    with closing(Database(url)) as database, database.transaction(writes=True) as connection:
        position = "SELECT txid_current(), (pg_current_wal_lsn() - '0/0')::bigint"
        commits, wal = connection.exec_driver_sql(position).one()
    return commits, wal


def _cpu_ms_a_second(sample: Sample) -> float:
    return sample.cpu_seconds / sample.seconds * 1000
