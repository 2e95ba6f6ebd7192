"""A node that is alive, but cannot reach what the others can."""

import asyncio
from urllib.parse import urlsplit

import psycopg
import pytest

from samedeal_server.db.database import Fenced
from samedeal_server.features.matchmaking.queries import join_queue
from samedeal_server.rooms.cluster.cluster import Cluster
from tests.server.rooms.cluster.faults.network import Cable, DatabaseCable
from tests.support.features.matches import queue
from tests.support.lines import winning_line
from tests.support.wire import eventually

DEAL, LINE = winning_line("freecell")


@pytest.fixture
async def cables(database_url, redis):
    """For `launch` only: a server in this event loop would block it, and so them, as it stops."""
    async with DatabaseCable(urlsplit(database_url).port) as one, Cable(redis.port) as other:
        yield {"database": one, "redis": other}


@pytest.fixture
def cabled(cables, database_url):
    """The settings of a node that is on them."""
    port = urlsplit(database_url).port
    return {
        "url": database_url.replace(f":{port}/", f":{cables['database'].port}/"),
        "redis": f"redis://127.0.0.1:{cables['redis'].port}",
    }


@pytest.mark.parametrize("what", ["database", "redis"])
async def test_its_players_are_sent_to_the_others_and_it_comes_back_as_a_new_node(
    cabled, cables, launch, serve, redis, what
):
    stranded, other = await launch(**cabled), await serve(redis=redis.url)
    (local,) = await stranded.running_race(1, deal=DEAL)
    await local.play(LINE[:5])
    (away,) = await other.running_race(1, deal=DEAL)
    relayed = await stranded.connect(away.code, away.guest)
    waiting = await queue(stranded, await other.guest())

    cables[what].reset()
    assert [await socket.close_code() for socket in (local, relayed, waiting)] == [1012] * 3

    async def has_moved():
        return (await other.request("GET", f"/api/races/{local.code}")).status == 200

    await eventually(has_moved)
    await (await other.connect(local.code, local.guest)).play(LINE[5:10])
    cables[what].mend()
    await eventually(lambda: stranded.output.count("joined the cluster") > 1)


@pytest.mark.parametrize("stored", [False, True], ids=["before", "after"])
async def test_a_commit_that_is_cut_short_is_stored_once(
    cabled, cables, launch, database_url, stored
):
    node = await launch(**cabled)
    (player,) = await node.running_race(1, deal=DEAL)
    playing = asyncio.create_task(player.play(LINE[:1]))
    async with cables["database"].in_commit(stored=stored):
        assert not playing.done()
    await playing
    with psycopg.connect(database_url) as connection:
        assert connection.execute("SELECT count(*) FROM log").fetchall() == [(1,)]


async def test_a_node_that_was_given_up_for_lost_drops_the_sockets_it_relayed(start_nodes):
    owner, other = await start_nodes()
    (player,) = await owner.running_race(1, deal=DEAL)
    relayed = await other.connect(player.code, player.guest)
    # Its heartbeats reach itself, so only the owner can know that they have stopped arriving.
    link = owner.services[Cluster]._link
    peer = link.peer_of(other.journal.node.id)

    class NeverHeard(dict):
        def __setitem__(self, key, at):
            super().__setitem__(key, 0 if key == peer else at)

    link._heard_at = NeverHeard(link._heard_at)
    assert await relayed.close_code() == 1012


async def test_a_retired_node_cannot_put_anyone_in_the_queue(start_nodes):
    gone, other = await start_nodes()
    guest = await other.guest()
    await gone.stop()
    with pytest.raises(Fenced):
        await other.database.write(
            join_queue, guest.id, "freecell", gone.journal.node, "", other.clock.now()
        )
