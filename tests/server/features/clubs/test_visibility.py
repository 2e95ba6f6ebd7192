"""An attempt at a club's event is for the club alone."""

import re
from types import SimpleNamespace

import aiohttp
import pytest

from samedeal_server.features.challenges.service import Challenges
from samedeal_server.mounted import ENDPOINTS
from samedeal_server.rooms.store.visibility import may_see
from tests.support.features.people import new_club, new_event, start_deal


@pytest.fixture
async def cup(still):
    """A finished event whose deal is open, won by one member."""
    organiser, winner = await still.guest("Organiser"), await still.guest("Winner")
    club = await new_club(still, organiser, winner)
    event = await new_event(still, club, organiser)
    attempt = await start_deal(still, event, winner)
    await attempt.play(await still.winning_line(attempt.code))
    await still.post(f"{event}/close", by=organiser)
    await still.services[Challenges].settle()
    return SimpleNamespace(
        club=club, event=event, organiser=organiser, winner=winner, code=attempt.code
    )


async def answers(server, code, runner, viewer):
    """Of every route that takes a race's code, with that code left out."""
    found = {}
    for endpoint in ENDPOINTS:
        if endpoint.path.startswith("/api/races/{code}"):
            path = re.sub(r"\{\w+\}", runner.id, endpoint.path.replace("{code}", code))
            answer = await server.request(endpoint.method, path, by=viewer)
            found[endpoint.method, endpoint.path] = (
                answer.status,
                str(answer.body).replace(code, ""),
            )
    return found


async def handshake_status(server, code, viewer):
    try:
        await server.connect(code, viewer, watch=True)
    except aiohttp.WSServerHandshakeError as refusal:
        return refusal.status
    return 101


@pytest.mark.parametrize("restarts", [False, True])
async def test_to_anyone_else_an_attempt_is_like_a_race_that_does_not_exist(still, cup, restarts):
    stranger, pending = await still.guest(), await still.guest()
    await still.post("/api/memberships", {"invitation": cup.club["invitation"]}, by=pending)
    if restarts:
        await still.restart()
    for viewer in None, stranger, pending:
        told = await answers(still, cup.code, cup.winner, viewer)
        assert told == await answers(still, "AAAAAA", cup.winner, viewer)
        assert await handshake_status(still, cup.code, viewer) == 404


async def test_members_see_an_attempt_and_its_player_always_does(still, cup):
    replay = f"/api/races/{cup.code}/replay"
    assert (await still.get(replay, by=cup.organiser))["race"]["kind"] == "event"
    assert await handshake_status(still, cup.code, cup.organiser) == 101
    await still.request("DELETE", f"/api/clubs/{cup.club['id']}", by=cup.organiser)
    assert (await still.request("GET", replay, by=cup.organiser)).status == 404
    assert (await still.request("GET", replay, by=cup.winner)).status == 200


async def test_a_race_against_an_attempt_is_as_private_as_the_attempt(still, cup):
    race = await still.post(f"/api/races/{cup.code}/runs/{cup.winner.id}", by=cup.organiser)
    path = f"/api/races/{race['code']}"
    assert (await still.request("GET", path, by=await still.guest())).status == 404
    assert (await still.request("GET", path, by=cup.winner)).status == 200


async def test_a_stranger_is_never_given_an_attempt_as_a_ghost(still, cup):
    async def rival(guest):
        race = await still.post("/api/ghosts/freecell", by=guest)
        return {standing["name"] for standing in race["standings"]} - {guest.name}

    assert await rival(await still.guest()) == {"Bot"}
    assert await rival(cup.organiser) == {"Ghost of Winner"}


async def test_someone_removed_from_the_club_stops_watching(still, cup):
    member = await still.guest()
    members = f"/api/clubs/{cup.club['id']}/members/{member.id}"
    await still.post("/api/memberships", {"invitation": cup.club["invitation"]}, by=member)
    await still.request("PUT", members, by=cup.organiser)
    leaving, staying = [await still.connect(cup.code, g) for g in (member, cup.organiser)]
    await still.request("DELETE", members, by=cup.organiser)
    await still.inbox.deliver()
    assert await leaving.close_code() == 1000
    assert (await staying.catch_up())["type"] == "pong"


@pytest.mark.parametrize("deleted", ["club", "event"])
async def test_deleting_a_club_or_its_event_leaves_only_the_player_watching(still, cup, deleted):
    member, player = [await still.connect(cup.code, g) for g in (cup.organiser, cup.winner)]
    path = cup.event if deleted == "event" else f"/api/clubs/{cup.club['id']}"
    await still.request("DELETE", path, by=cup.organiser)
    assert await member.close_code() == 1000
    assert (await player.catch_up())["type"] == "pong"


async def test_leaving_a_club_checks_no_socket_of_anyone_else(still, cup, monkeypatch):
    await still.connect(cup.code, cup.organiser)
    await still.connect(cup.code, cup.winner)
    checked = []

    def spy(connection, race_id, viewer_id):
        checked.append(viewer_id)
        return may_see(connection, race_id, viewer_id)

    monkeypatch.setattr("samedeal_server.rooms.registry.may_see", spy)
    path = f"/api/clubs/{cup.club['id']}/members/{cup.winner.id}"
    await still.request("DELETE", path, by=cup.winner)
    assert checked == [cup.winner.id]
