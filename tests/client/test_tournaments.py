import asyncio

import pytest

from samedeal_client import Client, Move
from tests.support.wire import eventually

pytestmark = pytest.mark.usefixtures("bounded_waits")


async def test_a_knockout_is_played_through_a_bye_a_walkover_and_a_restart(server):
    north, south, absent = clients = [Client(server.url) for _ in range(3)]
    for client, name in zip(clients, ["North", "South", "Absent"], strict=True):
        await client.sign_up(name)
    cup = await north.create_tournament("Cup", "freecell", "knockout", first_to=2, break_seconds=0)
    for client in clients:
        await client.enter_tournament(cup.id)
    played = []

    async def move_once(seat):
        played.append(seat.race.code)
        await seat.play(Move("t1", "c"))

    async with asyncio.TaskGroup() as group:
        finals = [
            group.create_task(north.play_tournament(cup.id, lambda _: asyncio.sleep(0))),
            group.create_task(south.play_tournament(cup.id, move_once)),
        ]
        await server.restart()
        await north.start_tournament(cup.id)
        code = (await absent.tournament_until(cup.id, lambda now: now.your_race)).your_race
        await eventually(lambda: is_someone_ready(server, code))
        await absent.withdraw(cup.id)
    assert len(set(played)) == len(played) == 2
    for final in finals:
        places = [(row.place, row.name) for row in final.result().standings]
        assert places == [(1, "South"), (2, "North"), (3, "Absent")]


async def is_someone_ready(server, code):
    return any(row["state"] == "ready" for row in (await server.race(code))["standings"])
