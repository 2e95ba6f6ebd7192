import pytest

from tests.support.features.people import operate
from tests.support.features.tournaments import guests, new_cup


@pytest.fixture
async def strict(serve):
    return await serve(frozen=True, fair_play=True)


def ruling(code, guest, verdict):
    return {"code": code.lower(), "player": guest.id, "verdict": verdict}


async def test_an_undecided_win_stands_but_earns_no_podium_until_it_is_released(strict):
    north, east, south = await guests(strict, 3)
    cup = await new_cup(strict, north, north, east, south)
    code = await cup.play(south, east, solve=True)
    await cup.play(south, north)
    (held,) = (await cup.until(status="finished"))["held"]
    assert (held["code"], held["name"], held["can_strike"]) == (code, "South", False)
    table = await cup.table()
    assert table == [(1, "South"), (2, "North"), (3, "East")]
    assert await cup.podium() == table[1:]
    assert (await strict.get(f"/api/players/{south.id}/podiums"))["podiums"] == []

    assert (await cup.attempt("rulings", body=ruling(code, south, "strike"))).status == 409
    assert (await cup.attempt("rulings", south, ruling(code, south, "release"))).status == 403
    await cup.ask("rulings", body=ruling(code, south, "release"))
    assert await cup.podium() == table
    assert len((await strict.get(f"/api/players/{south.id}/podiums"))["podiums"]) == 1
    assert (await strict.race(code))["standings"][0]["held_code"] == "too_fast"

    await operate(strict, "result", "strike", code, south.id)
    assert await cup.table() == [(1, "North"), (2, "East"), (3, "South")]
    assert await cup.podium() == [(1, "North"), (2, "East")]


@pytest.mark.databases("sqlite")
async def test_a_struck_win_gives_way_and_the_organiser_cannot_release_their_own(strict):
    north, east, south, west = await guests(strict, 4)
    cup = await new_cup(strict, north, north, east, south, west, break_seconds=60)
    own, other = await cup.play(north, west, solve=True), await cup.play(south, east, solve=True)
    refused = await cup.attempt("rulings", body=ruling(own, north, "release"))
    assert refused.error == (403, "not_organiser")
    ruled = await cup.ask("rulings", body=ruling(other, south, "strike"))
    assert ruled["schedule"][1]["ties"][0]["players"] == [north.id, east.id]
    strict.clock.advance(60)
    await cup.play(north, east)
    await cup.until(status="finished")
    assert await cup.table() == [(1, "North"), (2, "East"), (3, "West"), (4, "South")]
    assert await cup.podium() == [(2, "East"), (3, "West")]
    await operate(strict, "result", "release", own, north.id)
    assert (await cup.podium())[0] == (1, "North")


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize("at_the_last_moment", [False, True])
async def test_a_strike_shows_in_the_bracket_at_once(strict, at_the_last_moment):
    north, east, south = await guests(strict, 3)
    cup = await new_cup(strict, north, north, east, south, break_seconds=60)
    code = await cup.play(south, east, solve=True)
    await cup.show()
    strict.clock.step(60 * at_the_last_moment)
    shown = await cup.ask("rulings", body=ruling(code, south, "strike"))
    assert shown["schedule"][1]["ties"][0]["players"] == [north.id, east.id]


@pytest.mark.databases("sqlite")
async def test_the_operator_can_undo_an_organisers_strike(strict):
    north, east, south = await guests(strict, 3)
    cup = await new_cup(strict, north, north, east, south, break_seconds=60)
    code = await cup.play(south, east, solve=True)
    await cup.ask("rulings", body=ruling(code, south, "strike"))
    await cup.ask("pause")
    await operate(strict, "result", "release", code, south.id)
    assert await cup.table("active") == [(1, "North", True), (1, "South", True), (3, "East", False)]


async def test_a_strike_is_undone_by_the_organiser_in_time_or_from_the_log(strict):
    north, east, south = await guests(strict, 3)
    cup = await new_cup(strict, north, north, east, south, break_seconds=60)
    code = await cup.play(south, east, solve=True)
    strike = ruling(code, south, "strike")

    async def undo():
        path = f"/api/tournaments/{cup.id}/rulings/{code.lower()}/{south.id}"
        return await strict.request("DELETE", path, by=north)

    async def finalist():
        return (await cup.show())["schedule"][1]["ties"][0]["players"][1]

    assert (await undo()).error == (409, "not_open")
    assert [win["name"] for win in (await cup.ask("rulings", body=strike))["struck"]] == ["South"]
    assert (await undo()).status == 200
    shown = await cup.show()
    assert (shown["struck"], len(shown["held"]), await finalist()) == ([], 1, south.id)

    await cup.ask("rulings", body=strike)
    assert await finalist() == east.id
    lines = await strict.sql("SELECT id, undoes FROM audit_log ORDER BY id")
    assert [undoes for _, undoes in lines] == [None, lines[0][0], None]
    await operate(strict, "moderation", "undo", str(lines[-1][0]))
    await cup.ask("pause")
    assert await finalist() == south.id

    await cup.ask("rulings", body=strike)
    await cup.ask("resume")
    strict.clock.advance(60)
    assert (await cup.until(round=2))["struck"] == []
    assert (await undo()).error == (409, "not_open")


async def test_an_outage_leaves_the_organiser_time_to_judge(strict):
    north, east, south = await guests(strict, 3)
    cup = await new_cup(strict, north, north, east, south, break_seconds=60)
    await cup.play(south, east, solve=True)
    await cup.show()
    await strict.restart(outage=3600)
    await cup.show()
    strict.clock.advance(59)
    assert (await cup.show())["held"][0]["can_strike"]

    strict.journal.pause("a test", "a test")
    strict.clock.advance(3600)
    strict.journal.resume("a test")
    assert (await cup.show())["held"][0]["can_strike"]
    strict.clock.advance(60)
    assert not (await cup.until(round=2))["held"][0]["can_strike"]


async def test_a_held_win_reaches_the_organiser_on_any_page(strict):
    north, east, south = await guests(strict, 3)
    cup = await new_cup(strict, north, east, south, format="league", rounds=2, break_seconds=60)

    async def to_judge(guest):
        await cup.show()
        own = await strict.get("/api/me/tournaments", by=guest)
        return [each["to_judge"] for each in own["tournaments"]]

    await strict.inbox.check()
    own = await strict.open_socket("/ws/me", north)
    code = await cup.play(south, east, solve=True)
    assert (await to_judge(north), await to_judge(east)) == ([1], [0])
    while (await own.receive_json(timeout=10)).get("subject") != "tournaments":
        pass
    await cup.ask("rulings", body=ruling(code, south, "release"))
    assert await to_judge(north) == [0]

    strict.clock.advance(60)
    await cup.play(south, east, solve=True)
    await cup.until(status="finished")
    assert (await to_judge(north), await to_judge(east)) == ([1], [])
    strict.clock.step(24 * 3600 + 1)
    assert await to_judge(north) == []
