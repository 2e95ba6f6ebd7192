import asyncio
from contextlib import suppress
from unittest.mock import patch

import aiohttp
import psutil
import pytest

from samedeal_engine.rules import GAMES
from samedeal_server.rooms.registry import Rooms
from samedeal_server.rooms.store.log import trim_log
from samedeal_server.rooms.store.nodes import begin_alone
from tests.support.lines import winning_line
from tests.support.process import SCRIPTS, run_command
from tests.support.wire import eventually

DEAL, LINE = winning_line("freecell")


async def play_until_cut_off(socket, line):
    with suppress(ConnectionError, aiohttp.ClientError):
        while socket.seq < len(line):
            await socket.play(line[socket.seq : socket.seq + 2])


async def test_after_kill_9_under_load_every_acknowledged_action_is_there(launch):
    server = await launch()
    lines, players = {}, []
    for game in [*GAMES] * 4:
        deal, line = winning_line(game)
        players += await server.running_race(2, game, deal=deal)
        lines[players[-1].code] = line
    lobby = await server.new_race(players[0].guest)

    for moves in (10, 40):
        playing = asyncio.gather(*(play_until_cut_off(p, lines[p.code]) for p in players))
        await eventually(lambda moves=moves, first=players[0]: first.seq >= moves)
        await server.kill()
        await playing
        await server.open()
        resumed = [await server.connect(player.code, player.guest) for player in players]
        for before, after in zip(players, resumed, strict=True):
            assert before.seq <= after.seq <= before.seq + 2
            assert after.seq > before.seq or after.board == before.board
        players = resumed

    await asyncio.gather(*(player.play(lines[player.code][player.seq :]) for player in players))
    for code, line in lines.items():
        standings = (await server.race(code))["standings"]
        assert [(s["state"], s["moves"]) for s in standings] == [("won", len(line))] * 2
    assert (await server.race(lobby))["status"] == "lobby"


@pytest.mark.databases("sqlite")
async def test_the_solver_ends_with_a_killed_server(launch):
    server = await launch(scripts=SCRIPTS, pool_size=1000)
    workers = await eventually(psutil.Process(server.process.pid).children)
    await server.kill()

    def is_gone(worker):
        with suppress(psutil.NoSuchProcess):
            return worker.status() == psutil.STATUS_ZOMBIE
        return True

    await eventually(lambda: all(map(is_gone, workers)))


async def test_thinking_time_is_kept_and_an_outage_refunded(still):
    (player,) = await still.running_race(1, deal=DEAL)
    still.clock.advance(600)

    async def ticked():
        return await still.sql("SELECT clock_ms FROM nodes") == [(600_000,)]

    await eventually(ticked)  # so a crash would find what this clean stop leaves
    await still.restart(outage=60)
    assert (await still.connect(player.code, player.guest)).snapshot["elapsed_ms"] == 600_000


async def test_restarting_the_server_and_then_the_game_gives_the_same_deal(server):
    (player,) = await server.running_race(1, "candike")
    dealt = dict(player.board)
    for _ in range(2):
        await player.play([{"type": "draw"}])
        await server.restart()
        player = await server.connect(player.code, player.guest)
        await player.play([{"type": "undo"}, {"type": "draw"}, {"type": "restart"}])
        assert player.board == dealt


async def test_a_countdown_goes_on_after_a_restart(serve):
    server = await serve(frozen=True, countdown=3)
    guest = await server.guest()
    code = await server.new_race(guest, seats=1)
    await (await server.connect(code, guest)).tell("ready")
    server.clock.advance(1)
    await server.restart(outage=60)
    player = await server.connect(code, guest)
    assert (player.board, player.snapshot["countdown_ms"]) == (None, 2000)
    server.clock.advance(2)
    assert (await player.next("snapshot"))["board"]


async def test_a_win_the_time_limit_and_a_recovery_together_give_one_result_each(still):
    winner, other = await still.running_race(2, deal=DEAL, time_limit=60)
    await winner.play(LINE[:-1])
    still.clock.advance(59.999)
    await winner.play(LINE[-1:])
    await still.restart()
    still.clock.advance(2)
    await asyncio.gather(*(still.connect(s.code, s.guest) for s in (winner, other)))
    await still.restart()
    await still.race(winner.code)
    stored = await still.sql("SELECT state, place FROM results ORDER BY id")
    assert stored == [("won", 1), ("timed_out", 2)]


async def test_the_log_is_checkpointed_into_records_and_trimmed(still):
    (player,) = await still.running_race(1, deal=DEAL)
    await player.play(LINE[:10])
    still.clock.advance(60)

    async def trimmed():
        return await still.sql("SELECT * FROM log") == []

    await eventually(trimmed)
    await player.play(LINE[10:15])
    await still.restart()
    resumed = await still.connect(player.code, player.guest)
    assert (resumed.seq, resumed.board) == (15, player.board)


async def test_fifty_races_finish_at_once(server):
    players = [(await server.running_race(1, deal=DEAL))[0] for _ in range(50)]
    await asyncio.gather(*(player.play(LINE[:-1]) for player in players))
    winning = (player.play(LINE[-1:]) for player in players)
    await asyncio.gather(*winning, *(server.guest() for _ in players))
    assert await server.sql("SELECT count(*) FROM results WHERE state = 'won'") == [(50,)]


async def test_a_second_server_on_the_same_database_refuses_to_start(server, database_url):
    (player,) = await server.running_race(1, deal=DEAL)
    status, output = await run_command("serve", "--port", "0", "--database", database_url)
    assert (status, output.count("\n")) == (1, 1)
    assert "another Samedeal server is using" in output
    await player.play(LINE[:3])


async def test_a_server_that_has_been_replaced_acknowledges_nothing_and_stops(launch, database):
    server = await launch()
    (player,) = await server.running_race(1, deal=DEAL)
    await database.write(begin_alone)
    await play_until_cut_off(player, LINE)
    assert (player.seq, await server.exit_status()) == (0, 1)
    assert "another server has taken over" in server.output


async def test_an_action_that_comes_between_checkpoint_and_trimming_stays_in_the_log(still):
    (player,) = await still.running_race(1, deal=DEAL)
    write = still.database.write

    async def play_first(query, *arguments):
        if query is trim_log:
            await player.play(LINE[player.seq : player.seq + 1])
        return await write(query, *arguments)

    with patch.object(still.database, "write", play_first):
        await still.rooms.checkpoint()
    await still.restart()
    assert (await still.connect(player.code, player.guest)).seq == player.seq > 0


async def test_a_room_stores_its_records_as_it_leaves_memory(serve):
    with patch.object(Rooms, "checkpoint", lambda _: None):
        server = await serve(frozen=True)
    (player,) = await server.running_race(1, deal=DEAL)
    await player.play(LINE[:3])
    await player.close()
    await eventually(lambda: server.clock.advance(1) or len(server.rooms) == 0)
    assert (await server.connect(player.code, player.guest)).seq == 3
