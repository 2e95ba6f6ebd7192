from datetime import timedelta

import pytest

from samedeal_server.features.tournaments.limits import MAX_UNATTENDED_EDITIONS
from tests.support.features.people import in_hours, operate
from tests.support.features.tournaments import Cup, guests, new_cup

BODY = {"name": "Cup", "game": "freecell", "format": "league"}


async def listed(server, query=""):
    return [each["name"] for each in (await server.get(f"/api/tournaments{query}"))["tournaments"]]


@pytest.mark.databases("sqlite")
async def test_a_bad_request_names_its_cause(still):
    guest, soon = await still.guest(), in_hours(still, 1)
    for change, cause in [
        ({"name": " "}, "visible"),
        ({"game": "chess"}, "no game"),
        ({"first_to": 2}, "for a knockout"),
        ({"format": "knockout", "rounds": 2}, "for a league"),
        ({"games": ["athena"]}, "begin with"),
        ({"ready_seconds": 59}, "ready_seconds"),
        ({"starts_at": in_hours(still, -1)}, "not past"),
        ({"starts_at": "9999-12-31T23:59:59-12:00"}, "within 366 days"),
        ({"repeat": {"every": "daily", "zone": "UTC"}}, "needs `starts_at`"),
        ({"repeat": {"every": "daily", "zone": "../x"}, "starts_at": soon}, "no time zone"),
        ({"repeat": {"every": "daily", "zone": "UTC", "at": 1}, "starts_at": soon}, "at"),
    ]:
        answer = await still.request("POST", "/api/tournaments", BODY | change, by=guest)
        assert (answer.status, cause in answer.body["message"]) == (400, True), answer


@pytest.mark.databases("sqlite")
async def test_only_the_organiser_acts_and_within_the_limits(still, monkeypatch):
    monkeypatch.setattr("samedeal_server.features.tournaments.plan.MAX_KNOCKOUT_PLAYERS", 2)
    north, east, south, west = await guests(still, 4)
    cup = await new_cup(still, north, east, east, start=False)
    for action in ("start", "pause", "resume", "cancel"):
        assert (await cup.attempt(action, east)).error == (403, "not_organiser")
    for action in ("repeat", f"entries/{east.id}"):
        assert (await cup.attempt(action, east, method="DELETE")).error == (403, "not_organiser")
    assert (await cup.attempt("start")).error == (409, "not_open")
    await cup.ask("entries", south)
    assert (await cup.attempt("entries", west)).error == (409, "limit_reached")
    await cup.ask(f"entries/{south.id}", method="DELETE")
    assert (await cup.attempt("entries", south)).error == (409, "not_open")
    await cup.ask("entries", west)
    assert (await cup.ask("start"))["entrants"] == 2
    assert await cup.table("seed") == [(1, "East", 1), (1, "West", 2)]

    for _ in range(9):
        await still.post("/api/tournaments", BODY, by=north)
    refused = await still.request("POST", "/api/tournaments", BODY, by=north)
    assert refused.error == (409, "limit_reached")


@pytest.mark.databases("sqlite")
async def test_a_pause_holds_the_next_round_for_an_hour_at_most(still):
    north, east = await guests(still, 2)
    cup = await new_cup(still, north, north, east, format="league")
    for number in (1, 2):
        await cup.ask("pause")
        await cup.play(north, east)
        await cup.show()
        still.clock.advance(3599)
        await cup.until(round=number, paused=True, your_race=None)
        if number == 1:
            await cup.ask("resume")
    still.clock.advance(1)
    await cup.until(round=3, paused=False)


async def test_cancelling_closes_the_lobbies_and_fixes_the_table(still):
    north, east, south, west = await guests(still, 4)
    cup = await new_cup(still, north, north, east, south, west)
    waiting = await cup.check_in(west)
    playing = await still.start(await cup.race_of(south), south, east)
    table = await cup.table("wins")
    await cup.ask("cancel")
    await waiting.close_code()
    await cup.play_out(playing)
    await cup.until(status="cancelled", cancelled_because="by_organiser", podium=[])
    assert await cup.table("wins") == table
    assert await still.sql("SELECT due_at FROM tournaments") == [(None,)]


async def test_a_tournament_starts_on_time_or_is_cancelled(still):
    north, east, rude = await guests(still, 3)
    timed = {"start": False, "starts_at": in_hours(still, 1)}
    forgotten = await new_cup(still, north, north, east, name="Forgotten", start=False)
    thin = await new_cup(
        still, north, north, name="Thin", **timed | {"starts_at": in_hours(still, 2)}
    )
    full = await new_cup(still, north, north, east, name="Full", **timed)
    banned = await new_cup(still, rude, name="Rude", **timed)
    await operate(still, "player", "ban", rude.id)
    assert await listed(still) == ["Full", "Thin", "Forgotten"]
    still.clock.advance(3599)
    await full.until(status="open")
    still.clock.advance(1)
    await full.until(status="running", round=1)
    await Cup(still, banned.id, north).until(cancelled_because="organiser_gone")
    still.clock.advance(3600)
    await thin.until(status="cancelled", cancelled_because="too_few")
    still.clock.advance(7 * 24 * 3600)
    await forgotten.until(status="cancelled", cancelled_because="not_started")
    assert await listed(still, "?status=cancelled") == ["Forgotten", "Thin"]


async def test_a_cup_repeats_at_its_local_time_until_it_is_stopped(still):
    north, east = await guests(still, 2)
    repeat = {"every": "weekly", "zone": " europe/berlin"}
    first = await new_cup(
        still, north, north, east, starts_at="2031-03-19T20:00:00+01:00", repeat=repeat
    )
    second = Cup(still, (await first.show())["next"], north)
    await second.until(status="open", starts_at="2031-03-26T19:00:00Z", entrants=0)
    third = Cup(still, (await second.ask("cancel"))["next"], north)
    await third.until(starts_at="2031-04-02T18:00:00Z", repeat=repeat | {"zone": "Europe/Berlin"})
    await first.ask("repeat", method="DELETE")
    await third.until(status="open", repeat=None)
    assert (await third.ask("cancel"))["next"] is None


@pytest.mark.databases("sqlite")
async def test_a_cup_that_nobody_enters_stops_repeating(still):
    repeat = {"every": "daily", "zone": "UTC"}
    cup = await new_cup(
        still, await still.guest(), start=False, starts_at=in_hours(still, 1), repeat=repeat
    )
    for _ in range(MAX_UNATTENDED_EDITIONS):
        still.clock.step(timedelta(days=1).total_seconds())
        cup.id = (await cup.until(cancelled_because="too_few"))["next"]
    assert cup.id is None
