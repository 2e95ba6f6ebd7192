import asyncio
import json

import pytest

from samedeal_engine.actions import Restart
from samedeal_engine.rules import GAMES
from samedeal_server.common.limits import Rate
from samedeal_server.features.replays import service as replays
from samedeal_server.features.replays.service import Replays
from samedeal_server.features.replays.verify import read_replay, verify
from samedeal_server.race.config import MAX_MOVES
from samedeal_server.race.record import pack_entry
from tests.support.process import run_command


@pytest.fixture
async def server(serve):
    return await serve(frozen=True)


async def resigned_race(server, players=2, **config):
    sockets = await server.running_race(players, **config)
    for socket in sockets:
        await socket.tell("resign")
    return sockets


async def test_a_replay_has_each_action_as_sent_with_its_time_after_a_restart(server):
    idler, player = await server.running_race(2, "athena")
    sent = [{"type": "draw", "auto": True}, {"type": "undo"}, {"type": "restart"}]
    for action in sent:
        server.clock.advance(1.5)
        await player.play([action])
    for socket in (idler, player):
        await socket.tell("resign")
    await server.restart()

    replay = await server.get(f"/api/races/{player.code}/replay")
    assert replay["race"] == await server.race(player.code)
    assert replay["board"] == player.snapshot["board"]
    first, second = replay["players"]
    assert [(a["at_ms"], a["action"]) for a in first["actions"]] == [
        *zip((1500, 3000, 4500), sent, strict=True)
    ]
    assert second == {"player": idler.guest.id, "name": "Player 1", "actions": []}


@pytest.mark.parametrize("game", GAMES)
async def test_steps_are_the_diffs_that_the_player_got_and_the_replay_verifies(server, game):
    [socket] = await server.running_race(1, game)
    line = await server.winning_line(socket.code)
    await socket.play([*line[:9], {"type": "undo"}, {"type": "restart"}, *line])
    path = f"/api/races/{socket.code}/replay"
    steps = (await server.get(f"{path}/{socket.guest.id}"))["steps"]
    diffs = [message for message in socket.received if message["type"] == "diff"]
    assert [step["changes"] for step in steps] == [diff["changes"] for diff in diffs]
    assert steps[-1]["score"] == GAMES[game].cards
    verify(read_replay(json.dumps(await server.get(path)).encode()))


@pytest.mark.databases("sqlite")
async def test_the_command_verifies_what_the_server_gives(server, tmp_path):
    [socket, _] = await resigned_race(server)
    saved = tmp_path / "replay.json"
    saved.write_text(json.dumps(await server.get(f"/api/races/{socket.code}/replay")))
    status, output = await run_command("verify", saved)
    assert (status, output.split(" race ")[0]) == (0, "Valid: FreeCell")


@pytest.mark.parametrize(("deal", "code"), [(None, "sealed"), ({"number": 1}, "in_play")])
async def test_not_even_ones_own_replay_is_given_while_another_plays(server, deal, code):
    done, _ = await server.running_race(2, deal=deal)
    await done.tell("resign")
    for path in ("replay", f"replay/{done.guest.id}"):
        answer = await server.request("GET", f"/api/races/{done.code}/{path}", by=done.guest)
        assert answer.error == (403, code)


async def test_a_replay_of_nobody_is_not_found(server):
    [socket] = await resigned_race(server, 1)
    for path in (f"{socket.code}/replay/nobody", "NOSUCH/replay"):
        assert (await server.request("GET", f"/api/races/{path}")).error == (404, "not_found")


async def test_a_replay_follows_a_change_of_name(server):
    [socket] = await resigned_race(server, 1)
    path = f"/api/races/{socket.code}/replay"
    for name in ("North", 'A "]}'):
        await server.request("PATCH", "/api/me", {"name": name}, by=socket.guest)
        assert (await server.get(path))["players"][0]["name"] == name
        assert (await server.get(f"{path}/{socket.guest.id}"))["name"] == name


@pytest.mark.databases("sqlite")
async def test_only_a_replay_that_must_be_written_counts_against_the_limit(serve, monkeypatch):
    monkeypatch.setattr(replays, "REPLAYS_PER_ADDRESS", Rate("replays", "replays", 1, 60, burst=1))
    server = await serve(frozen=True, rate_limits=True)
    [socket] = await resigned_race(server, 1)
    path = f"/api/races/{socket.code}/replay"
    await asyncio.gather(*(server.get(path) for _ in range(20)))
    assert (await server.request("GET", f"{path}/{socket.guest.id}")).error == (429, "rate_limited")


@pytest.mark.databases("sqlite")
async def test_a_race_goes_on_while_a_long_replay_is_being_written(server, monkeypatch):
    monkeypatch.setattr(replays, "_WORK_SECONDS", 0)
    monkeypatch.setattr(replays, "_PAUSE_SECONDS", 3600)  # so it never gets past its first slice
    [old] = await resigned_race(server, 1)
    race = (await server.rooms.get(old.code)).race
    race.seats[old.guest.id].record += pack_entry(0, Restart(), 0) * MAX_MOVES
    writing = asyncio.create_task(server.services[Replays].of_race(race, "address"))
    [live] = await server.running_race(1)
    await live.play([{"type": "restart"}])
    assert not writing.done()
    writing.cancel()
