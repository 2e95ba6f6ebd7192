"""Players. Each goes through the balancer with the reference client, and knows how to win."""

import asyncio
import random
from contextlib import AsyncExitStack, suppress

import msgspec

from samedeal_client import Action, ApiError, Client, Closed, Replaced, Undo, Unreachable
from samedeal_server.race.record import unpack_line
from tests.server.rooms.cluster.faults.history import Game

MOVES_PER_SECOND = 4
_GAMES = ("freecell", "athena")  # the second has face-down cards and a stock
_MAX_UNANSWERED = 3
_DESERTED_LIMIT = 10


async def persist(request):
    """The client retries neither a request nor a first connection that gets no answer."""
    while True:
        try:
            return await request()
        except ApiError as error:
            if error.status != 503:
                raise
        except Unreachable:
            pass
        await asyncio.sleep(0.3)


class Bots:
    def __init__(self, rig, seed):
        self.games, self.cups = [], []
        self.are_leaving = False
        self._rig, self._seeds = rig, random.Random(seed)

    def dozen(self):
        """Two tables of three, four in quick matches, one at the daily and one who walks away."""
        parts = [self._table] * 2 + [self._quick_matches] * 4 + [self._dailies, self._deserter]
        return [part(random.Random(self._seeds.random())) for part in parts]

    async def _table(self, chance):
        host, *_ = clients = [await self.guest() for _ in range(3)]
        race = None
        while not self.are_leaving:
            if race and chance.random() < 0.5:
                race = await persist(lambda code=race.code: host.rematch(code))
            else:
                race = await persist(lambda: host.create_race(chance.choice(_GAMES), seats=3))
            await asyncio.gather(*(self._race(client, race.code, chance) for client in clients))

    async def _quick_matches(self, chance):
        client = await self.guest()
        while code := await self._match(client):
            try:
                await self._race(client, code, chance)
            except ApiError as error:
                if error.code != "not_found":  # the match has expired
                    raise

    async def _dailies(self, chance):
        while not self.are_leaving:
            client = await self.guest()
            race = await persist(lambda client=client: client.attempt_daily("freecell"))
            await self._race(client, race.code, chance)

    async def _deserter(self, chance):
        client = await self.guest()
        while not self.are_leaving:
            race = await persist(
                lambda: client.create_race("freecell", seats=1, time_limit=_DESERTED_LIMIT)
            )
            await self._race(client, race.code, chance, deserts=True)
            await asyncio.sleep(3)

    async def guest(self):
        client = Client(self._rig.url)
        await persist(lambda: client.sign_up("Brisk Otter"))
        return client

    async def _match(self, client):
        async with asyncio.TaskGroup() as group:
            match = group.create_task(persist(lambda: client.find_match("freecell")))
            while not self.are_leaving and not match.done():
                await asyncio.wait([match], timeout=0.5)
            match.cancel()
        return None if self.are_leaving else match.result()

    async def _race(self, client, code, chance, *, deserts=False):
        async with AsyncExitStack() as stack:
            race = await persist(lambda: stack.enter_async_context(client.connect(code)))
            try:
                race.ready()
                await self._wait_for_start(race)
            except Closed as error:
                if isinstance(error, Replaced) or not race.race.rated:
                    raise
                return  # the opponent did not come
            if race.playing:
                await self.play(race, chance, most_moves=12 if deserts else None, deserts=deserts)

    async def _wait_for_start(self, race):
        while race.race.status == "lobby" and not self.are_leaving:
            with suppress(TimeoutError):
                await asyncio.wait_for(race.until(lambda: race.race.status != "lobby"), 0.5)
        if race.race.status == "lobby":
            race.resign()
            await race.until(lambda: race.settled)
        else:
            await race.until(lambda: race.playing or race.me.over)

    async def play(self, race, chance, *, most_moves=None, deserts=False):
        info = race.race
        game = Game(info.code, race.you, race.commitment, info.ranked and not info.daily)
        game.watch(race)
        self.games.append(game)
        line = await self._winning_line(info.code, chance)
        if most_moves or chance.random() < 0.5:
            line = line[: chance.randrange(4, most_moves or len(line))]
        for action in line:
            await asyncio.sleep(chance.uniform(0, 2 / MOVES_PER_SECOND))
            await race.until(lambda: len(race.pending) < _MAX_UNANSWERED)
            is_refused = any(sent.refusal for sent in game.sent[-_MAX_UNANSWERED:])
            if self.are_leaving or is_refused or not race.playing:
                break
            game.sent.append(race.send(action))
        if not deserts:
            race.resign()  # which changes nothing for a winner
        await race.until(lambda: race.settled)
        game.ending, game.is_left = race.me if race.me.over else None, True

    async def _winning_line(self, code, chance):
        """With moves taken back here and there, so that no two bots' journals are alike."""
        ((packed,),) = await self._rig.sql(
            "SELECT line FROM deals JOIN races ON deal_id = deals.id WHERE code = %s", code
        )
        line = []
        for step in msgspec.convert(msgspec.to_builtins(unpack_line(packed)), list[Action]):
            line += [Undo(), line[-1], step] if line and chance.random() < 0.1 else [step]
        return line
