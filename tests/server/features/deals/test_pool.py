import asyncio

import pytest

from samedeal_engine.rules import GAMES
from samedeal_engine.solver.proof import GRADES
from tests.support.lines import KnownDeals
from tests.support.wire import eventually

GAMES_AND_GRADES = len(GAMES) * len(GRADES)


class GatedProver(KnownDeals):
    """Proves deals only while it is open."""

    def __init__(self, *, is_open):
        super().__init__()
        self.open = asyncio.Event()
        if is_open:
            self.open.set()

    async def prove(self, game):
        await self.open.wait()
        return await super().prove(game)


async def stocked(serve, **settings):
    """A server with a full pool, which is not refilled."""
    server = await serve(prover=GatedProver(is_open=True), **settings)
    full = [(GAMES_AND_GRADES * server.settings.pool_size, len(GAMES))]

    async def is_full():
        return full == await server.sql(
            "SELECT count(*), (SELECT count(*) FROM challenges) FROM deals WHERE state = 'pooled'"
        )

    await eventually(is_full)
    server.prover.open.clear()
    return server


async def ready_race(server, seats, **config):
    guests = [await server.guest() for _ in range(seats)]
    code = await server.new_race(guests[0], seats=seats, **config)
    sockets = [await server.connect(code, guest) for guest in guests]
    for socket in sockets:
        await socket.tell("ready")
    return sockets[0]


async def test_with_an_empty_pool_a_race_says_that_it_waits_and_then_starts(serve):
    server = await serve(prover=GatedProver(is_open=False))
    player = await ready_race(server, 2)
    race = await player.race_where(lambda race: race["waiting_for_deal"])
    assert (race["status"], race["commitment"]) == ("lobby", None)
    server.prover.open.set()
    race = (await player.next("snapshot"))["race"]
    assert (race["status"], race["waiting_for_deal"], race["ranked"]) == ("running", False, True)


async def test_a_race_gets_the_grade_that_it_asks_for(server):
    for grade in ("hard", "easy"):
        (player,) = await server.running_race(1, grade=grade)
        assert player.snapshot["race"]["grade"] == grade


async def test_a_room_that_never_starts_takes_no_deal(serve):
    server = await stocked(serve)
    guest = await server.guest()
    await (await server.connect(await server.new_race(guest, seats=2), guest)).tell("ready")
    assert await server.sql("SELECT count(*) FROM deals WHERE state = 'pooled'") == [
        (GAMES_AND_GRADES * 2,)
    ]


async def test_each_deal_goes_to_one_race_across_restarts(serve):
    server = await stocked(serve)
    for _ in range(3):
        await server.running_race(2)
        await server.running_race(2)
        await server.restart()
    used = await server.sql("SELECT deal_id FROM races UNION SELECT deal_id FROM challenges")
    assert len(used) == 6 + len(GAMES)
    assert (await server.race((await ready_race(server, 2)).code))["waiting_for_deal"]


async def test_practice_reuses_an_open_deal_unranked_when_the_pool_is_low(serve):
    server = await stocked(serve, pool_size=4)
    played = []
    for _ in range(5):
        (player,) = await server.running_race(1, grade="easy")
        played.append(player.snapshot["race"])
        await player.tell("resign")
    assert [race["ranked"] for race in played] == [True, True, True, False, False]
    assert played[-1]["deal"] is None
    first, _ = await server.running_race(2, grade="easy")
    assert first.snapshot["race"]["ranked"]


@pytest.mark.databases("sqlite")
async def test_past_their_allowance_of_fresh_deals_a_player_waits_and_others_do_not(serve):
    server = await serve(frozen=True, rate_limits=True)
    greedy, friend = await server.guest(), await server.guest()
    for _ in range(30):
        await server.start(await server.new_race(greedy, seats=2), greedy, friend)
    code = await server.new_race(greedy, seats=2)
    sockets = [await server.connect(code, guest) for guest in (greedy, friend)]
    for socket in sockets:
        await socket.tell("ready")
    await server.running_race(2)
    assert (await server.race(code))["waiting_for_deal"]
    server.clock.advance(30)
    assert (await sockets[0].next("snapshot"))["board"]
