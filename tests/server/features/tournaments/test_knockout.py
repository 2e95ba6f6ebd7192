import asyncio

import pytest

from samedeal_server.features.tournaments.service import Tournaments
from tests.support.features.people import operate
from tests.support.features.tournaments import guests, new_cup


async def test_a_knockout_runs_itself_from_the_seeding_to_the_podium(still):
    north, east, south = await guests(still, 3)
    await still.sql(
        "INSERT INTO ratings VALUES (:id, 'freecell', 30, 1, 2000, 9, true)", id=south.id
    )
    cup = await new_cup(still, await still.guest(), north, east, south, first_to=2)
    assert await cup.table("seed") == [(1, "South", 1), (1, "North", 2), (1, "East", 3)]
    assert (await cup.show(south))["your_race"] is None
    assert (await cup.attempt("entries")).error == (409, "not_open")

    codes = [await cup.play(*order) for order in [(east, north), (north, east), (east, north)]]
    race = await still.race(codes[-1])
    assert (race["kind"], race["tournament"], race["host"]) == ("tournament", cup.id, "")
    assert (race["round"], race["match"]["winner"]) == (3, east.id)
    codes += [await cup.play(east, south) for _ in range(2)]

    shown = await cup.until(status="finished")
    assert await cup.table("points", "wins") == [
        (1, "East", 2, 4),
        (2, "South", 0, 0),
        (3, "North", 0, 1),
    ]
    assert await cup.podium() == [(1, "East"), (2, "South"), (3, "North")]
    ties = [tie for round_ in shown["schedule"] for tie in round_["ties"]]
    assert [(tie["players"], tie["wins"], tie["reason"]) for tie in ties] == [
        ([south.id, None], [0, 0], "bye"),
        ([north.id, east.id], [1, 2], "wins"),
        ([south.id, east.id], [0, 2], "wins"),
    ]
    assert [race["code"] for tie in ties for race in tie["races"]] == codes
    assert await still.sql("SELECT count(DISTINCT deal_id) FROM races") == [(5,)]
    (podium,) = (await still.get(f"/api/players/{south.id}/podiums"))["podiums"]
    assert (podium["tournament"], podium["place"], podium["entrants"]) == (cup.id, 2, 3)


async def test_absences_and_tied_races_decide_ties(still):
    north, east, south, west = await guests(still, 4)
    cup = await new_cup(still, north, north, east, south, west)
    await cup.check_in(west)
    await cup.miss_deadline()
    await cup.until(round=2)
    for _ in range(3):
        await cup.play(west, east, scoring=0)
    await cup.until(status="finished")
    assert await cup.reasons() == [["forfeit", "both_absent"], ["tied_races"]]
    assert await cup.table() == [(1, "East"), (2, "West"), (3, "North"), (3, "South")]
    assert await cup.podium() == [(1, "East"), (2, "West")]
    # The deals of the two races that never started were taken back.
    unplayed = "state = 'sealed' AND id NOT IN (SELECT deal_id FROM challenges)"
    assert await still.sql(f"SELECT count(*) FROM deals WHERE {unplayed}") == [(0,)]


async def test_those_who_leave_in_any_way_forfeit_at_once(still):
    organiser, *others = await guests(still, 6)
    east, south, west, zenith, nadir = others
    cup = await new_cup(still, organiser, organiser, *others)
    await cup.ask("entries", south, method="DELETE")
    await cup.ask(f"entries/{zenith.id}", method="DELETE")
    await cup.until(round=2)
    playing, _ = await still.start(await cup.race_of(west), west, organiser)
    await still.post("/api/me/delete", {}, by=organiser)
    cup.organiser = west
    await operate(still, "player", "ban", east.id)
    await still.services[Tournaments].follow_departures()
    await cup.play_out([playing])
    await cup.play(nadir, west)
    await cup.until(status="finished")
    assert await cup.table("left") == [
        (1, "Nadir", None),
        (2, "West", None),
        (3, "Deleted player", "deleted"),
        (4, "South", "withdrew"),
        (5, "East", "banned"),
        (6, "Zenith", "removed"),
    ]


async def test_a_race_that_vanishes_is_made_again_and_decides_nothing(still):
    north, east = await guests(still, 2)
    cup = await new_cup(still, north, north, east)
    lost = await cup.race_of(east)
    await still.sql("DELETE FROM races")
    assert await cup.race_of(east) != lost
    await cup.play(east, north)
    await cup.until(status="finished")
    assert await cup.table() == [(1, "East"), (2, "North")]


async def test_an_outage_uses_up_no_deadline_and_makes_no_round_twice(still):
    north, east, south, west = await guests(still, 4)
    cup = await new_cup(still, north, north, east, south, west)
    code = await cup.race_of(west)
    await cup.play(south, east)
    await still.restart(outage=3600)
    await still.rooms.load_due()
    assert await cup.play(west, north) == code
    await still.restart()
    await asyncio.gather(*(cup.show() for _ in range(3)))
    assert await still.sql("SELECT count(*) FROM races") == [(3,)]
    await cup.play(south, west)
    await cup.until(status="finished")
    assert await cup.table() == [(1, "South"), (2, "West"), (3, "North"), (3, "East")]


@pytest.mark.databases("sqlite")
async def test_a_champion_who_never_had_a_race_to_come_to_is_on_the_podium(still):
    north, east, south = await guests(still, 3)
    cup = await new_cup(still, north, north, east, south, break_seconds=60)
    await cup.play(east, south)
    await cup.ask("entries", east, method="DELETE")
    still.clock.advance(60)
    await cup.until(status="finished")
    assert await cup.podium() == [(1, "North"), (2, "East"), (3, "South")]


@pytest.mark.databases("sqlite")
async def test_a_race_that_nobody_returns_to_after_a_restart_ends_before_its_time_limit(still):
    north, east = await guests(still, 2)
    cup = await new_cup(still, north, north, east, time_limit=7200)
    _, socket = await still.start(await cup.race_of(east), north, east)
    await socket.play((await still.winning_line(socket.code))[:1])
    await socket.tell("resign")
    await still.restart()
    await still.services[Tournaments].load_races_in_play()
    still.clock.advance(120)
    await cup.until(status="finished")
    assert await cup.table() == [(1, "East"), (2, "North")]
