import asyncio

import jsonschema_rs
import msgspec
import pytest

from samedeal_engine.rules import GAMES
from samedeal_server.db.database import DatabaseUnavailable
from samedeal_server.features.lobby import service
from samedeal_server.features.lobby.rules import MAX_RACE_BYTES, MAX_RACES, best_races
from samedeal_server.features.lobby.service import PublicLobby
from samedeal_server.race.messages import RaceView
from samedeal_server.rooms.topics import MAX_MESSAGE_BYTES
from tests.support.features.matches import matched, queue, rated_race
from tests.support.features.people import operate
from tests.support.features.social import block, hide, lobby_socket, lobby_where
from tests.support.wire import eventually


@pytest.fixture(autouse=True)
def quick_updates(monkeypatch):
    monkeypatch.setattr(service, "_MIN_GAP_SECONDS", 0.01)
    monkeypatch.setattr(service, "_UPDATE_SECONDS", 0.05)


def codes(lobby, part="races"):
    return [race["code"] for race in lobby[part]]


async def test_a_listed_race_goes_from_lobby_to_replay_and_an_unlisted_one_never_shows(server):
    watcher = await lobby_socket(server)
    empty = {"online": 0, "queues": dict.fromkeys(GAMES, 0), "races": [], "more_races": 0}
    empty |= {"waiting": [], "recent": []}
    assert await server.get("/api/lobby") == empty
    assert await watcher.next() == {"type": "lobby", **empty}

    north, east = await server.guest("North"), await server.guest("East")
    unlisted = await server.new_race(north, seats=1)
    code = await server.new_race(north, seats=2, listed=True)
    assert (await server.get("/api/lobby"))["races"] == [await server.race(code)]
    for each, guests in ((unlisted, [north]), (code, [north, east])):
        winner, *others = await server.start(each, *guests)
        await winner.play(await server.winning_line(each))
    live = await lobby_where(
        watcher, lambda lobby: any(s["score"] == 52 for r in lobby["races"] for s in r["standings"])
    )
    assert (live["online"], codes(live), live["recent"]) == (2, [code], [])

    await others[0].tell("resign")
    over = await lobby_where(watcher, lambda lobby: lobby["recent"] and not lobby["races"])
    [finish] = over["recent"]
    assert (finish["code"], finish["players"], finish["winner"]["name"]) == (code, 2, "North")
    assert finish["time_ms"] == (await server.race(code))["standings"][0]["time_ms"]
    await server.get(f"/api/races/{code}/replay")
    schema = jsonschema_rs.validator_for(await server.get("/api/schemas/from-lobby.json"))
    assert all(map(schema.is_valid, watcher.received))
    assert all(a != b for a, b in zip(watcher.received, watcher.received[1:], strict=False))
    assert unlisted not in str(watcher.received)

    for change in ("results SET held_code = {}", "races SET club_id = {}"):
        await server.sql("UPDATE " + change.format("'struck'"))
        assert (await server.get("/api/lobby"))["recent"] == []
        await server.sql("UPDATE " + change.format("NULL"))
    assert codes(await server.get("/api/lobby"), "recent") == [code]
    await operate(server, "player", "ban", east.id)
    assert (await server.get("/api/lobby"))["recent"] == []


async def test_an_empty_lobby_is_offered_for_two_minutes_even_across_a_restart(server):
    host = await server.guest()
    empty, used = [await server.new_race(host, listed=True) for _ in range(2)]
    await server.restart()
    socket = await server.connect(used, host)
    assert codes(await server.get("/api/lobby")) == [used, empty]
    for _ in range(25):  # Each step is short enough for the socket to answer its pings.
        server.clock.advance(5)
        await socket.catch_up()
    assert codes(await server.get("/api/lobby")) == [used]
    await server.connect(empty, await server.guest())
    assert set(codes(await server.get("/api/lobby"))) == {used, empty}


async def test_those_who_wait_are_named_unless_they_hide_or_block(server):
    north, east, south = [await server.guest(name) for name in ("North", "East", "South")]
    await hide(server, east)
    await block(server, south, north)
    watcher = await lobby_socket(server)
    for count, (guest, games) in enumerate(
        ((north, "athena,freecell"), (east, "munger"), (south, "freecell")), 1
    ):
        await queue(server, guest, games)
        lobby = await lobby_where(watcher, lambda lobby, n=count: len(lobby["waiting"]) == n)
    assert lobby["waiting"] == [
        {
            "player": {"id": north.id, "name": "North", "bot_account": False},
            "games": ["athena", "freecell"],
        },
        {"player": None, "games": ["munger"]},
        {"player": None, "games": ["freecell"]},
    ]
    assert (lobby["online"], lobby["queues"]["freecell"], lobby["queues"]["athena"]) == (2, 2, 1)


async def test_a_quick_match_is_listed_once_it_starts_unless_a_player_hides(server):
    north, east, south, west = [await server.guest() for _ in range(4)]
    await hide(server, west)
    code, _ = await matched(server, north, east)
    assert codes(await server.get("/api/lobby")) == []
    await server.start(code, north, east)
    hidden = await rated_race(server, south, west)
    assert codes(await server.get("/api/lobby")) == [code]
    for socket in hidden:
        await socket.play([{"type": "restart"}])
        await socket.tell("resign")
    await server.post(f"/api/races/{hidden[0].code}/rematch", by=west)
    lobby = await server.get("/api/lobby")
    assert (codes(lobby), lobby["recent"]) == ([code], [])


@pytest.mark.databases("sqlite")
async def test_a_long_list_is_capped_with_free_seats_first(server):
    host = await server.guest()
    open_codes = [await server.new_race(host, listed=True) for _ in range(MAX_RACES + 2)]
    await server.running_race(listed=True)
    lobby = await server.get("/api/lobby")
    assert (set(codes(lobby)), lobby["more_races"]) == (set(open_codes[2:]), 3)

    [socket] = await server.running_race(1)
    small = msgspec.convert(socket.race, RaceView)
    large = msgspec.structs.replace(small, standings=small.standings * 100)
    chosen = best_races([large] * 10 + [small] * 10)
    assert chosen.count(large) == MAX_RACE_BYTES // len(msgspec.json.encode(large))
    assert small in chosen
    assert len(msgspec.msgpack.encode(chosen)) < MAX_MESSAGE_BYTES


@pytest.mark.databases("sqlite")
async def test_requests_share_a_build_and_nothing_is_built_unasked(server, monkeypatch):
    builds, overview = [], service.overview
    monkeypatch.setattr(service, "overview", lambda c: builds.append(1) or overview(c))
    await server.running_race(listed=True)
    assert builds == []
    lobby = server.services[service.PublicLobby]
    await asyncio.gather(*(lobby.view() for _ in range(50)))
    assert builds == [1]


async def test_a_race_with_a_banned_host_or_player_is_not_listed(server):
    north, east = await server.guest("North"), await server.guest("East")
    hosted = await server.new_race(north, listed=True)
    played, other = [await server.new_race(east, seats=2, listed=True) for _ in range(2)]
    await server.start(played, east, north)
    await operate(server, "player", "ban", north.id)
    lobby = await server.get("/api/lobby")
    assert (codes(lobby), lobby["more_races"]) == ([other], 0)
    await operate(server, "player", "unban", north.id)
    assert set(codes(await server.get("/api/lobby"))) == {hosted, played, other}


@pytest.mark.databases("sqlite")
async def test_a_match_between_two_rounds_is_not_among_the_races_to_join(server):
    north, east = await server.guest("North"), await server.guest("East")
    first = await server.new_race(north, first_to=2, listed=True)
    sockets = [await server.connect(first, guest) for guest in (north, east)]
    for socket in sockets:
        await socket.tell("ready")
    await sockets[0].tell("start")
    for socket in sockets:
        await socket.tell("resign")
    second = (await server.post(f"/api/races/{first}/rematch", by=north))["code"]
    [running, _] = await server.running_race(listed=True)
    assert codes(await server.get("/api/lobby")) == [running.code, second]


@pytest.mark.databases("sqlite")
async def test_a_request_is_refused_while_the_database_is_away(server, monkeypatch):
    def away(connection):
        raise DatabaseUnavailable("gone")

    with monkeypatch.context() as patch:
        patch.setattr(service, "overview", away)
        patch.setattr(service, "_WAIT_SECONDS", 0.05)
        assert (await server.request("GET", "/api/lobby")).error == (503, "unavailable")
    assert (await server.get("/api/lobby"))["races"] == []


@pytest.mark.databases("sqlite")
async def test_a_win_from_the_last_move_of_another_game_is_no_recent_finish(server):
    [first] = await server.running_race(1)
    line = await server.winning_line(first.code)
    await first.play(line)
    branch = {"code": first.code, "player": first.guest.id, "move": len(line) - 1}
    code = await server.new_race(first.guest, listed=True, **{"from": branch})
    [second] = await server.start(code, first.guest)
    await second.play(line[-1:])
    assert (await server.get("/api/lobby"))["recent"] == []


async def test_a_recent_lobby_needs_no_new_build_and_soon_follows_a_change(server):
    lobby = server.services[PublicLobby]
    built = await lobby.view()
    assert lobby.recent_view() is built
    code = await server.new_race(host := await server.guest("North"), listed=True)
    await server.connect(code, host)

    async def is_listed():
        return (await server.get("/api/lobby?recent=true"))["races"]

    assert [race["code"] for race in await eventually(is_listed)] == [code]


@pytest.mark.databases("sqlite")
async def test_a_socket_that_joins_a_crowd_gets_the_last_frame_without_a_build(server, monkeypatch):
    monkeypatch.setattr(service, "_CROWD", 1)
    monkeypatch.setattr(service, "_UPDATE_SECONDS", 1000)
    first = await (await lobby_socket(server)).next()
    await server.new_race(await server.guest("North"), listed=True)
    late = await lobby_socket(server)
    assert await late.next() == first
    assert len((await server.get("/api/lobby"))["races"]) == 1
    assert len((await late.next())["races"]) == 1
