"""A moderator is a player too, and gains nothing by the role."""

from tests.support.features.moderation import new_moderator, report
from tests.support.features.people import new_club, new_event, play_deal
from tests.support.features.tournaments import guests, new_cup

CONFLICT = 403, "conflict_of_interest"


async def test_a_moderator_neither_strikes_nor_bans_a_rival_in_their_tournament(still):
    console, (north, east, south) = await new_moderator(still), await guests(still, 3)
    other, west = await new_moderator(still, "Zenith"), console.guest
    cup = await new_cup(still, north, west, north, east, south, break_seconds=60)
    own_race = await cup.race_of(west)
    winner, loser = [each for each in (north, east, south) if await cup.race_of(each) != own_race]
    key = f"result:{await cup.play(winner, loser)}:{winner.id}"
    assert (await console.case(key))["actions"] == []
    assert (await console.attempt("strike", key)).error == CONFLICT
    assert (await console.attempt("ban", f"player:{winner.id}")).error == CONFLICT
    await other.act("ban", f"player:{winner.id}")
    assert (await console.attempt_undo(await other.act("unban", key))).error == CONFLICT
    await console.act("rename", f"player:{winner.id}")
    await cup.ask("cancel")
    await console.act("ban", f"player:{winner.id}")


async def test_a_moderator_judges_no_result_of_an_event_that_they_played_in(still):
    console, (north, east) = await new_moderator(still), await guests(still, 2)
    club = await new_club(still, north, east, console.guest)
    event = await new_event(still, club, north, games=["freecell", "freecell"])
    key = f"result:{await play_deal(still, event, east, moves=3)}:{east.id}"
    assert "strike" in (await console.case(key))["actions"]
    await play_deal(still, event, console.guest, 2, moves=3)
    assert (await console.attempt("strike", key)).error == CONFLICT


async def test_a_ban_waits_for_the_end_of_a_shared_race_and_leaves_its_reports_open(still):
    console, (north, east) = await new_moderator(still), await guests(still, 2)
    sockets = await still.start(await still.new_race(north, seats=2), north, console.guest)
    assert (await console.attempt("ban", f"player:{north.id}")).error == CONFLICT
    for socket in sockets:
        await socket.tell("resign")
    await report(still, east, player=north.id)
    await report(still, east, player=north.id, code=sockets[0].code)
    await console.act("ban", f"player:{north.id}")
    assert [case["kind"] for case in await console.queue()] == ["result"]


async def test_handing_a_club_over_does_not_let_a_moderator_close_its_reports(still):
    console, (north, east) = await new_moderator(still), await guests(still, 2)
    other = await new_moderator(still, "South")
    club = await new_club(still, console.guest, north, east)
    await report(still, east, club=club["id"])
    handover = {"organiser": north.id}
    await still.request("PATCH", f"/api/clubs/{club['id']}", handover, by=console.guest)
    assert (await console.attempt("dismiss", f"club:{club['id']}")).status == 409
    await console.act("rename", f"club:{club['id']}")
    assert [case["report_count"] for case in await other.queue()] == [1]


async def test_a_strike_does_not_open_a_clubs_race_that_nobody_has_questioned(still):
    console, (north, east) = await new_moderator(still), await guests(still, 2)
    event = await new_event(still, await new_club(still, north, east), north)
    code = await play_deal(still, event, east, moves=3)
    key = f"result:{code}:{east.id}"
    shown = await still.request("GET", f"/api/moderation/cases?key={key}", by=console.guest)
    assert (shown.status, (await console.attempt("strike", key)).status) == (404, 404)
    await report(still, north, player=east.id, code=code)
    await console.act("dismiss", key)
    assert (await console.case(key))["actions"] == ["strike", "rename", "ban"]
