import asyncio

import pytest

from samedeal_server.features.duels import queries
from samedeal_server.features.duels.rules import LIFE
from tests.support.features.people import operate
from tests.support.features.social import block, challenge, online, told

NOTHING = {"incoming": [], "outgoing": []}


@pytest.fixture
async def pair(server):
    return await server.guest("North"), await server.guest("East")


async def status(server, duel, guest):
    return (await server.get(f"/api/duels/{duel['code']}", by=guest))["status"]


async def refusal(server, method, path, guest, body=None):
    return (await server.request(method, f"/api/duels{path}", body, by=guest)).error[1]


async def test_a_challenge_reaches_its_player_and_keeps_both_seats(server, pair):
    north, east = pair
    own, theirs = await online(server, north), await online(server, east)
    duel = await challenge(server, north, east, "Athena", first_to=2, house_rules={"undo": False})
    code = duel["code"]
    await told(theirs, "duels")
    await told(own, "duels")
    assert await server.get("/api/duels", by=east) == {"incoming": [duel], "outgoing": []}
    assert await server.get("/api/duels", by=north) == {"incoming": [], "outgoing": [duel]}

    stranger = await server.guest()
    race = (await server.connect(code, stranger)).race
    assert (race["standings"], race["listed"], race["kind"]) == ([], False, "friendly")
    assert (race["game"], race["first_to"], race["house_rules"]["undo"]) == ("athena", 2, False)
    assert await refusal(server, "GET", f"/{code}", stranger) == "not_found"
    assert await refusal(server, "POST", f"/{code}/accept", stranger) == "not_found"
    assert await refusal(server, "POST", f"/{code}/accept", north) == "bad_request"
    assert await refusal(server, "DELETE", f"/{code}", east) == "bad_request"

    await server.restart()
    own = await online(server, north)
    for _ in range(2):
        assert (await server.post(f"/api/duels/{code}/accept", by=east))["status"] == "accepted"
    await told(own, "duels")
    await server.start(code, north, east)
    assert await server.get("/api/duels", by=east) == NOTHING
    assert await status(server, duel, north) == "started"
    assert await refusal(server, "POST", f"/{code}/decline", east) == "not_open"


@pytest.mark.parametrize("how", ["by route", "by leaving the lobby"])
async def test_the_challenger_in_the_lobby_learns_of_a_decline(server, pair, how):
    north, east = pair
    duel = await challenge(server, north, east)
    waiting = await server.connect(duel["code"], north)
    if how == "by route":
        await server.post(f"/api/duels/{duel['code']}/decline", by=east)
    else:
        visitor = await server.connect(duel["code"], east)
        await visitor.tell("resign")
        server.clock.advance(3)
    assert await waiting.close_code() == 1000
    declined = duel | {"status": "declined"}
    assert await server.get("/api/duels", by=north) == {"incoming": [], "outgoing": [declined]}
    assert await refusal(server, "POST", f"/{duel['code']}/accept", east) == "not_open"
    await server.request("DELETE", f"/api/duels/{duel['code']}", by=north)
    assert await server.get("/api/duels", by=north) == NOTHING


@pytest.mark.parametrize("why", ["cancel", "remove", "block", "ban", "time", "deletion"])
async def test_a_challenge_that_is_over_closes_its_lobby(server, pair, why):
    north, east = pair
    duel = await challenge(server, north, east)
    watcher, theirs = await server.connect(duel["code"]), await online(server, east)
    match why:
        case "cancel":
            await server.request("DELETE", f"/api/duels/{duel['code']}", by=north)
        case "remove":
            host = await server.connect(duel["code"], north)
            await host.send({"type": "remove", "player": east.id})
            await host.catch_up()
        case "block":
            await block(server, north, east)
        case "ban":
            await operate(server, "player", "ban", north.id)
        case "time":
            server.clock.step(LIFE.total_seconds())
        case "deletion":
            await server.post("/api/me/delete", {}, by=north)
    assert await server.get("/api/duels", by=east) == NOTHING
    server.clock.advance(3)
    await told(theirs, "duels")
    assert await watcher.close_code() == 1000
    assert await status(server, duel, east) == ("expired" if why == "time" else "cancelled")
    server.clock.step(2 * LIFE.total_seconds())
    await server.restart()
    await server.database.write(queries.remove_old, server.clock.now())
    assert await server.sql("SELECT * FROM duels") == []


async def test_repeats_and_crossing_challenges_make_one_race(server, pair, monkeypatch):
    north, east = pair
    first = await challenge(server, north, east)
    body = {"player": f"https://example.org/players/{east.id}", "game": "freecell"}
    again = await server.request("POST", "/api/duels", body, by=north)
    assert (again.status, again.body) == (200, first)

    crossed = await asyncio.gather(
        challenge(server, north, east, "athena"), challenge(server, east, north, "athena")
    )
    assert await server.sql("SELECT code FROM races") == [(crossed[0]["code"],)]
    assert {duel["status"] for duel in crossed} == {"pending", "accepted"}
    assert await status(server, first, east) == "cancelled"

    monkeypatch.setattr(queries, "MAX_PENDING", 1)
    await challenge(server, north, await server.guest())
    for id_, code in (
        ((await server.guest()).id, "limit_reached"),
        (north.id, "bad_request"),
        ("nobody", "not_found"),
    ):
        assert await refusal(server, "POST", "", north, body | {"player": id_}) == code


async def test_a_blocked_players_challenge_only_seems_to_go_unanswered(server, pair):
    north, east = pair
    await block(server, east, north)
    blocker = await online(server, east)
    duel = await challenge(server, north, east)
    usual = await challenge(server, north, await server.guest("East"))
    assert (await server.get("/api/duels", by=north))["outgoing"] == [usual, duel]
    assert duel["status"] == "pending"
    assert await server.get("/api/duels", by=east) == NOTHING
    body = {"player": north.id, "game": "freecell"}
    assert await refusal(server, "POST", "", east, body) == "blocked"
    await server.request("DELETE", "/api/me/tokens", by=east)
    await blocker.close_code()
    assert blocker.received == []
