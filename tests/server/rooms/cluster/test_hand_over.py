"""What happens to a race when its node, or Redis, goes away."""

import asyncio

import pytest

from tests.support.lines import winning_line
from tests.support.wire import eventually

DEAL, LINE = winning_line("freecell")


def status_becomes(node, path, status):
    async def has_become():
        return (await node.request("GET", path)).status == status

    return eventually(has_become)


async def test_a_node_that_is_told_to_stop_hands_over_board_and_clock_at_once(start_nodes):
    owner, other = await start_nodes(frozen=True)
    other.clock.advance(5000)
    local, relayed = await owner.running_race(2, deal=DEAL)
    relayed = await other.connect(relayed.code, relayed.guest)
    owner.clock.advance(100)
    await relayed.play(LINE[:10])
    await owner.stop()
    assert (await local.close_code(), await relayed.close_code()) == (1012, 1012)

    resumed = await other.connect(relayed.code, relayed.guest)
    assert (resumed.seq, resumed.board) == (10, relayed.board)
    assert resumed.snapshot["elapsed_ms"] == 100_000


@pytest.mark.slow
async def test_a_killed_nodes_races_go_on_elsewhere_and_deserted_ones_end(launch, serve, redis):
    doomed, survivor = await launch(redis=redis.url), await serve(redis=redis.url)
    (player,) = await doomed.running_race(1, deal=DEAL)
    await doomed.running_race(1, deal=DEAL, time_limit=300)
    await player.play(LINE[:10])
    await doomed.kill()
    await status_becomes(survivor, f"/api/races/{player.code}", 200)
    resumed = await survivor.connect(player.code, player.guest)
    assert (resumed.seq, resumed.board) == (10, player.board)

    async def timed_out():
        survivor.clock.advance(10)
        return await survivor.sql("SELECT state FROM results")

    assert await eventually(timed_out) == [("timed_out",)]


async def test_without_redis_play_pauses_on_every_node_and_nothing_is_lost(start_nodes, redis):
    owner, other = nodes = await start_nodes(frozen=True)
    (player,) = await owner.running_race(1, deal=DEAL, time_limit=60)
    player = await other.connect(player.code, player.guest)
    await player.play(LINE[:10])
    redis.stop()
    assert await player.close_code() == 1012
    for node in nodes:
        await status_becomes(node, "/readyz", 503)
        node.clock.advance(3600)

    await asyncio.to_thread(redis.start)
    await status_becomes(other, f"/api/races/{player.code}", 200)
    resumed = await other.connect(player.code, player.guest)
    assert (resumed.seq, resumed.snapshot["elapsed_ms"]) == (10, 0)
    redis.execute("FLUSHALL")
    await resumed.play(LINE[10:])
    assert await owner.sql("SELECT count(*) FROM nodes") == [(2,)]
