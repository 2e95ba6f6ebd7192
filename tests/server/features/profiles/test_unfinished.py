"""A player is offered every race that they can go back to."""

from samedeal_server.features.profiles.unfinished_queries import MAX_BREAK
from tests.support.features.daily import attempt, play_daily
from tests.support.features.matches import rated_race
from tests.support.features.people import claimed, new_club, new_event, other_device, start_deal


async def offered(server, guest):
    races = (await server.get("/api/me/races", by=guest))["races"]
    return [(race["code"], race["status"], race["role"]) for race in races]


async def practise(server, guest):
    return (await server.start(await server.new_race(guest, seats=1), guest))[0]


async def test_games_of_every_kind_are_offered_on_another_device_until_they_end(server):
    north, _ = await claimed(server, "North")
    south = await server.guest("South")
    await play_daily(server, north, "munger")
    event = await new_event(server, await new_club(server, north), north)
    ghost = await server.post("/api/ghosts/freecell", by=north)
    sockets = [
        (await server.start(ghost["code"], north))[0],
        await practise(server, north),
        await practise(server, north),
        await attempt(server, north),
        await start_deal(server, event, north),
        (await server.start(await server.new_race(south, seats=2), north, south))[0],
        (await rated_race(server, north, south))[0],
    ]
    phone = await other_device(server, north)
    races = (await server.get("/api/me/races", by=phone))["races"][::-1]
    assert [race["code"] for race in races] == [socket.code for socket in sockets]
    kinds = ["ghost", "practice", "practice", "daily", "event", "friendly", "quick_match"]
    assert [race["kind"] for race in races] == kinds
    assert {(race["status"], race["role"]) for race in races} == {("running", "player")}
    assert races[3]["daily"] == "2031-03-12"

    for socket in sockets:
        await socket.tell("resign")
    with_south = [socket.code for socket in sockets[:-3:-1]]
    assert await offered(server, phone) == [(code, "running", "done") for code in with_south]
    assert await offered(server, south) == [(code, "running", "player") for code in with_south]
    assert await offered(server, await server.guest()) == []
    assert (await server.request("GET", "/api/me/races")).error == (401, "unauthorized")


async def test_a_host_without_a_seat_is_offered_the_latest_round_of_the_series(still):
    teacher, pupil = await still.guest("Teacher"), await still.guest("Pupil")
    code, rival = await still.new_race(teacher, seats=2), await still.guest("Rival")
    for _ in range(3):
        assert await offered(still, teacher) == [(code, "lobby", "host")]
        sockets = await still.start(code, pupil, rival)
        assert await offered(still, teacher) == [(code, "running", "host")]
        for socket in sockets:
            await socket.tell("resign")
        assert await offered(still, teacher) == [(code, "finished", "host")]
        assert await offered(still, pupil) == []
        code = (await still.post(f"/api/races/{code}/rematch", by=pupil))["code"]
        assert await offered(still, pupil) == [(code, "lobby", "player")]

    for socket in await still.start(code, pupil, rival):
        await socket.tell("resign")
    still.clock.step(MAX_BREAK.total_seconds())
    assert await offered(still, teacher) == []


async def test_a_seat_that_is_kept_in_a_match_is_offered_until_it_is_given_up(still):
    sockets = await still.running_race(3, first_to=2)
    for socket in sockets:
        await socket.tell("resign")
    host, asker, leaver = (socket.guest for socket in sockets)
    code = (await still.post(f"/api/races/{sockets[0].code}/rematch", by=asker))["code"]
    for guest in host, asker, leaver:
        assert await offered(still, guest) == [(code, "lobby", "player")]

    await (await still.connect(code, leaver)).tell("resign")
    assert await offered(still, leaver) == []


async def test_the_list_pages_back_and_outlasts_a_restart(still):
    guest = await still.guest()
    codes = [(await practise(still, guest)).code for _ in range(3)]
    await still.restart()
    first = await still.get("/api/me/races?limit=2", by=guest)
    second = await still.get(f"/api/me/races?limit=2&before={first['next']}", by=guest)
    assert [race["code"] for race in first["races"] + second["races"]] == codes[::-1]
    assert second["next"] is None
