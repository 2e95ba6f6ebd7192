from tests.support.features.daily import play_daily
from tests.support.features.moderation import new_moderator, report
from tests.support.features.people import new_club, new_event, placed, play_deal
from tests.support.features.tournaments import guests, new_cup


async def strike(server, club, by, code, guest, reason=None):
    body = {"code": code.lower(), "player": guest.id, "reason": reason}
    return await server.request("POST", f"/api/clubs/{club['id']}/strikes", body, by=by)


async def undo(server, club, by, code, guest):
    path = f"/api/clubs/{club['id']}/strikes/{code}/{guest.id}"
    return await server.request("DELETE", path, by=by)


async def test_an_organisers_strike_changes_only_their_own_clubs_table(still):
    north, east, south = await guests(still, 3)
    club, other = await new_club(still, north, east, south), await new_club(still, south, east)
    event = await new_event(still, club, north, points=[5, 3])
    code = await play_deal(still, event, east, seconds=60)
    await play_deal(still, event, north, seconds=90)

    async def site():
        stats = await still.get(f"/api/players/{east.id}/stats", by=east)
        return stats, await still.sql("SELECT * FROM results")

    daily = await play_daily(still, east, moves=3)
    table, before = await still.get(f"{event}/results", by=south), await site()
    assert (await strike(still, club, south, code, east)).error == (403, "not_organiser")
    assert (await strike(still, other, south, code, east)).status == 404
    assert (await strike(still, club, north, daily, east, "why")).status == 404
    assert "give a reason" in (await strike(still, club, north, code, east)).body["message"]

    assert (await strike(still, club, north, code, east, "had help")).status == 201
    [entry] = (await still.get(f"{event}/results", by=south))["entries"]
    assert (entry["name"], entry["points"], await site()) == ("North", 5, before)
    path = f"/api/clubs/{club['id']}/strikes?event={table['event']['id']}"
    [shown] = (await still.get(path, by=south))["strikes"]
    assert (shown["name"], shown["reason"], shown["by_opponent"]) == ("East", "had help", True)
    assert "had help" in str(await still.get("/api/me/messages", by=east))
    assert (await undo(still, club, north, code, east)).status == 200
    assert await still.get(f"{event}/results", by=south) == table


async def test_an_organiser_cannot_overrule_a_moderator(still):
    console, (north, east) = await new_moderator(still), await guests(still, 2)
    club = await new_club(still, north, east)
    event = await new_event(still, club, north)
    code = await play_deal(still, event, east, moves=30)
    await report(still, north, player=east.id, code=code)
    line = await console.act("strike", f"result:{code}:{east.id}")
    assert (await undo(still, club, north, code, east)).error == (403, "not_moderator")
    await console.undo(line)

    await strike(still, club, north, code, east)
    [line] = (await console.get("log", limit=1))["lines"]
    assert (line["action"], line["role"]) == ("club_strike", "organiser")
    await console.undo(line)
    await console.undo(await console.act("strike", f"result:{code}:{east.id}"))
    assert "a moderator has" in (await strike(still, club, north, code, east)).body["message"]
    assert placed(await still.get(f"{event}/results", by=east)) == [(1, "East")]


async def test_a_finished_tournaments_table_and_podium_follow_a_strike_and_its_undo(still):
    north, east, south = await guests(still, 3)
    club = await new_club(still, north, east, south)
    cup = await new_cup(still, north, east, south, club=club["id"])
    code = await cup.play(east, south)
    before = (await cup.until(status="finished"))["standings"]
    await strike(still, club, north, code, east)
    assert (await cup.table(), await cup.podium()) == ([(1, "South"), (2, "East")], [(1, "South")])
    await undo(still, club, north, code, east)
    assert (await cup.show())["standings"] == before
