import pytest

from samedeal_server.rooms.store import new_races
from tests.support.wire import eventually

DAY = 24 * 60 * 60


async def lobby(server, people=2, **config):
    guests = [await server.guest(name) for name in ("North", "East", "South")[:people]]
    code = await server.new_race(guests[0], deal={"number": 1}, **config)
    return [await server.connect(code, guest) for guest in guests]


async def states(server, code):
    return {s["name"]: s["state"] for s in (await server.race(code))["standings"]}


async def states_become(server, code, expected):
    async def agree():
        return await states(server, code) == expected

    await eventually(agree)


async def test_codes_grow_longer_once_the_short_ones_are_taken(server, monkeypatch):
    monkeypatch.setattr(new_races, "new_code", lambda length: "A" * length)
    host = await server.guest()
    assert [await server.new_race(host) for _ in range(2)] == ["A" * 6, "A" * 7]


@pytest.mark.databases("sqlite")
async def test_time_limits_default_by_game_and_seats(server):
    host = await server.guest()
    asked = [{"game": "munger"}, {"game": "Double ForeCell"}, {"game": "BAKERS-GAME", "seats": 1}]
    races = [await server.post("/api/races", config, by=host) for config in asked]
    assert [race["time_limit"] for race in races] == [1200, 2400, DAY]
    assert [race["seats"] for race in races] == [None, None, 1]


async def test_a_code_works_as_people_type_it(server):
    code = await server.new_race(await server.guest())
    assert (await server.race(f" {code[:3]}-{code[3:]} ".lower()))["code"] == code
    assert (await server.request("GET", "/api/races/ZZZZZZ")).error == (404, "not_found")


@pytest.mark.databases("sqlite")
async def test_a_full_lobby_starts_after_the_countdown_once_all_are_ready(serve):
    server = await serve(frozen=True, countdown=3)
    north, east = await lobby(server, seats=2)
    await north.tell("ready")
    assert (await server.race(north.code))["status"] == "lobby"
    await east.tell("ready")
    await north.race_where(lambda race: race["status"] == "countdown")
    assert north.received[-1]["countdown_ms"] == 3000
    assert (await north.act({"type": "restart"}))["code"] == "not_playing"
    assert (await server.connect(north.code, watch=True)).snapshot["countdown_ms"] == 3000
    assert north.board is None

    server.clock.advance(3)
    snapshot = await north.next("snapshot")
    assert (snapshot["race"]["status"], snapshot["elapsed_ms"]) == ("running", 0)
    assert snapshot["board"]["t1"][0] == "JD"


async def test_the_host_starts_without_those_who_are_not_ready(server):
    north, east, south = await lobby(server, 3)
    await east.tell("ready")
    await north.tell("ready")
    await north.send({"type": "start"})
    assert (await south.next("snapshot"))["board"] is None
    assert await states(server, north.code) == {"North": "playing", "East": "playing"}


@pytest.mark.databases("sqlite")
async def test_a_host_who_only_watches_can_start(server):
    host, pupil = await server.guest("Host"), await server.guest("Pupil")
    code = await server.new_race(host, seats=30)
    projector = await server.connect(code, host, watch=True)
    await (await server.connect(code, pupil)).tell("ready")
    await projector.tell("start")
    assert await states(server, code) == {"Pupil": "playing"}


@pytest.mark.databases("sqlite")
async def test_someone_who_finds_no_seat_watches_until_one_is_free(server):
    north, east, south = await lobby(server, 3, seats=2)
    await south.send({"type": "ready"})
    assert (await south.next("error"))["code"] == "not_seated"
    await east.tell("resign")
    await south.tell("ready")
    assert await states(server, north.code) == {"North": "waiting", "South": "ready"}


@pytest.mark.databases("sqlite")
async def test_the_race_waits_for_a_ready_player_who_left_or_took_it_back(server):
    north, east, south = await lobby(server, 3, seats=3)
    for socket in (north, east):
        await socket.tell("ready")
    await north.close()
    await east.tell("unready")
    await south.tell("ready")
    await states_become(
        server, north.code, {"North": "waiting", "East": "waiting", "South": "ready"}
    )


async def test_a_room_frees_the_seat_of_a_player_who_has_disconnected(still):
    north, east, south = await lobby(still, 3)
    for socket in (north, east):
        await socket.close()
    await eventually(lambda: [len(room.audience) for room in still.rooms] == [1])
    still.clock.advance(60)
    await south.race_where(
        lambda race: [s["name"] for s in race["standings"]] == ["North", "South"]
    )


async def test_an_empty_lobby_leaves_memory_but_lasts_a_day(still):
    (north,) = await lobby(still, 1)
    still.clock.advance(2 * DAY)  # being there keeps it
    await north.close()
    await eventually(lambda: not any(room.audience for room in still.rooms))
    still.clock.advance(DAY - 3600)
    await eventually(lambda: still.clock.advance(1) or len(still.rooms) == 0)
    assert await states(still, north.code) == {"North": "waiting"}

    still.clock.advance(3600)

    async def gone():
        return await still.sql("SELECT * FROM races") == []

    await eventually(gone)
    assert (await still.request("GET", f"/api/races/{north.code}")).status == 404


async def test_a_new_name_shows_in_the_lobby(server):
    north, east = await lobby(server)
    await server.request("PATCH", "/api/me", {"name": " Far   North "}, by=north.guest)
    await east.race_where(lambda race: race["standings"][0]["name"] == "Far North")
    assert (await server.get(f"/api/players/{north.guest.id}"))["name"] == "Far North"


async def test_someone_who_renames_and_then_sits_has_the_new_name(server):
    north, east = await lobby(server)
    await east.tell("resign")
    await server.request("PATCH", "/api/me", {"name": "Far East"}, by=east.guest)
    await east.tell("ready")
    assert await states(server, north.code) == {"North": "waiting", "Far East": "ready"}
