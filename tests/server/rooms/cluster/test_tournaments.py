"""Every node may advance a tournament, and none is needed for it."""

import asyncio

from tests.support.features.tournaments import Cup, guests, new_cup


async def test_two_nodes_make_each_round_once_and_one_finishes_alone(start_nodes):
    first, second = await start_nodes()
    north, east, south, west = await guests(first, 4)
    here = await new_cup(first, north, start=False)
    there = Cup(second, here.id, north)
    page = await second.open_socket(f"/ws/tournaments/{here.id}")
    await page.receive_json()
    await here.ask("entries", north)
    assert await page.receive_json(timeout=10) == {"type": "changed"}
    for guest in (east, south, west):
        await there.ask("entries", guest)
    await asyncio.gather(here.ask("start"), there.ask("start"))
    await asyncio.gather(here.race_of(west), there.race_of(south))

    await there.play(west, north)
    await asyncio.gather(*(cup.ask("entries", east, method="DELETE") for cup in (here, there)))
    await asyncio.gather(here.race_of(west), there.race_of(south))
    await first.stop()
    await there.play(south, west)
    await there.until(status="finished")
    assert await there.table() == [(1, "South"), (2, "West"), (3, "North"), (3, "East")]
    assert await second.sql("SELECT count(*), count(race_id) FROM tournament_races") == [(3, 2)]
