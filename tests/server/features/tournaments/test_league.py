import pytest

from samedeal_server.features.tournaments.service import Tournaments
from tests.support.features.people import operate
from tests.support.features.tournaments import guests, new_cup


@pytest.mark.databases("sqlite")
async def test_a_league_rotates_its_games_and_takes_a_latecomer_and_a_no_show(still):
    north, east = await guests(still, 2)
    late = await still.guest("=1+1")
    games = ["freecell", "Baker's Game"]
    cup = await new_cup(still, north, north, east, format="league", games=games, break_seconds=30)
    await cup.ask("entries", late)
    assert (await cup.show(late))["your_race"] is None
    await cup.play(north, east, scoring=2)
    assert (await cup.show())["next_round_at"]
    still.clock.advance(30)

    sockets = [await cup.check_in(guest) for guest in (late, east)]
    still.clock.advance(91)
    for socket in sockets:
        await socket.race_where(lambda race: race["status"] == "running")
    await cup.play_out(sockets, scoring=2)
    await cup.show()
    still.clock.advance(30)
    await cup.until(round=3)
    assert (await cup.attempt("entries", await still.guest())).error == (409, "not_open")
    last = await cup.play(east, late, north, scoring=2)

    shown = await cup.until(status="finished")
    assert [round_["game"] for round_ in shown["schedule"]] == [*shown["games"], "freecell"]
    assert await still.get(f"{cup.path}/results.txt") == (
        "Cup\nFreeCell, Baker's Game league, finished\n\n"
        "1. East: 6 points\n2. =1+1: 5 points\n3. North: 2 points\n"
    )
    rows = (await still.get(f"{cup.path}/results.csv")).splitlines()
    assert rows[0].endswith(
        "note,round_1_place,round_1_points,round_2_place,round_2_points,round_3_place,round_3_points"
    )
    assert rows[2].startswith("2,'=1+1,")
    assert rows[2].endswith(",,5,1,,,,1,3,2,2")

    await operate(still, "player", "ban", east.id)
    assert (await cup.attempt("entries", late, method="DELETE")).error == (409, "not_open")
    assert await cup.show() == shown
    await operate(still, "result", "strike", last, east.id)
    assert await cup.table("points") == [(1, "=1+1", 6), (2, "East", 3), (3, "North", 2)]
    assert (await still.get(f"/api/players/{late.id}/podiums"))["podiums"][0]["place"] == 1


@pytest.mark.databases("sqlite")
async def test_a_league_ends_when_everyone_has_left_or_nobody_comes(still):
    north, east = await guests(still, 2)
    left, ignored = [
        await new_cup(still, north, north, east, format="league", rounds=30) for _ in range(2)
    ]
    await left.play(east, north)
    await left.until(round=2)
    await left.ask("entries", east, method="DELETE")
    assert (await left.ask("entries", east))["entered"]
    for guest in (north, east):
        await left.ask("entries", guest, method="DELETE")
    await left.until(status="finished", round=2)
    assert await left.table("points") == [(1, "East", 2), (2, "North", 0)]

    for number in (1, 2, 3):
        await ignored.until(round=number)
        await ignored.race_of(north)
        await ignored.miss_deadline()
    await ignored.until(status="finished", round=3, podium=[])


async def test_a_player_in_two_tournaments_is_sent_first_to_the_race_in_play(still):
    north, east = await guests(still, 2)
    first, second = [await new_cup(still, north, north, east, format="league") for _ in range(2)]

    async def calls():
        own = (await still.get("/api/me/tournaments", by=east))["tournaments"]
        return [each["your_race"] for each in own]

    codes = [await first.race_of(east), await second.race_of(east)]
    assert await calls() == codes
    socket, _ = await still.start(codes[1], east, north)
    assert await calls() == codes[::-1]
    await socket.tell("resign")
    assert await calls() == [codes[0], None]


@pytest.mark.databases("sqlite")
async def test_withdrawing_does_not_escape_a_ban(still):
    north, east = await guests(still, 2)
    cup = await new_cup(still, north, north, east, format="league")
    await cup.play(east, north)
    await cup.ask("entries", east, method="DELETE")
    await operate(still, "player", "ban", east.id)
    await still.services[Tournaments].follow_departures()
    assert await cup.table("left") == [(1, "North", None), (2, "East", "banned")]
