import asyncio

from samedeal_engine.solver.proof import GRADES
from tests.support.features.tournaments import guests, new_cup
from tests.support.lines import KnownDeals
from tests.support.wire import eventually


class RationedProver(KnownDeals):
    """Once it is rationed, it proves a deal only for each `release` of its ration."""

    ration = None

    async def prove(self, game):
        if self.ration:
            await self.ration.acquire()
        return await super().prove(game)


async def test_a_round_is_proved_ahead_and_leaves_deals_for_other_races(serve):
    server = await serve(prover=RationedProver(), frozen=True, pool_size=2)

    def in_pool():
        return sum(server.pool.depth("freecell", grade) for grade in GRADES)

    async def count(table):
        return (await server.sql(f"SELECT count(*) FROM {table}"))[0][0]

    async def is_full():
        return (await count("deals WHERE state = 'pooled'"), await count("challenges")) == (36, 6)

    await eventually(is_full)
    server.prover.ration = asyncio.Semaphore(0)
    entrants = [await server.guest() for _ in range(16)]
    cup = await new_cup(server, entrants[0], *entrants, start=False)
    await cup.show()
    assert (await count("deals WHERE state = 'reserved'"), in_pool()) == (3, 3)

    await cup.ask("start")
    assert (await count("races"), in_pool()) == (5, 1)
    await server.running_race()
    pair = await guests(server, 2)
    code = await server.new_race(pair[0], seats=2)
    sockets = [await server.connect(code, guest) for guest in pair]
    for socket in sockets:
        await socket.tell("ready")
    await cup.show()
    server.prover.ration.release()
    await sockets[0].race_where(lambda race: race["status"] == "running")
    assert await count("tournament_races") == 5

    for _ in range(4):
        server.prover.ration.release()
    for guest in entrants:
        await cup.race_of(guest)
    assert await server.sql("SELECT count(DISTINCT deal_id) FROM tournament_races") == [(8,)]
