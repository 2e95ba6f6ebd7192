import aiohttp
import pytest

from samedeal_server.features.presence import queries
from samedeal_server.features.presence.service import LINGER_SECONDS, Presence
from tests.support.features.matches import queue
from tests.support.features.social import follow, hide, online, shows_as, told
from tests.support.wire import eventually


async def close(server, socket):
    """Returns once the server has counted the socket as closed."""
    sockets = server.services[Presence]._sockets
    before = sockets.total()
    await socket.close()
    await eventually(lambda: sockets.total() < before)


async def after(server, seconds):
    server.clock.advance(seconds)
    await server.services[Presence].store()
    await server.inbox.check()


async def changes(server, socket):
    """The subjects that the socket has been sent since the last call."""
    await server.database.write(queries.notify, [socket.guest.id], "tournaments")
    await after(server, 0)
    await told(socket, "tournaments")
    subjects = [frame["subject"] for frame in socket.received[:-1]]
    socket.received.clear()
    return subjects


async def test_followers_hear_of_coming_and_going_but_not_of_a_second_tab_or_a_reload(serve):
    server = await serve(frozen=True)
    north, east = await server.guest(), await server.guest()
    await follow(server, east, north)
    follower, first = await online(server, east), await online(server, north)
    await after(server, 1)
    assert await changes(server, follower) == ["friends"]
    rows = await server.sql("SELECT * FROM presence ORDER BY id")

    second = await online(server, north)
    await close(server, first)
    await after(server, LINGER_SECONDS)
    await close(server, second)
    await after(server, LINGER_SECONDS - 1)
    reloaded = await online(server, north)
    await after(server, 1)
    assert await changes(server, follower) == []
    assert await server.sql("SELECT * FROM presence ORDER BY id") == rows

    await close(server, reloaded)
    await after(server, LINGER_SECONDS)
    assert await changes(server, follower) == ["friends"]
    await shows_as(server, north, is_online=False)


async def test_a_race_or_a_queue_counts_as_online_and_a_restart_forgets_everyone(server):
    [racer], waiter = await server.running_race(1), await server.guest()
    await queue(server, waiter)
    await server.connect(racer.code)
    assert (await server.get("/api/lobby"))["online"] == 2
    await server.restart()
    assert (await server.get("/api/lobby"))["online"] == 0
    await online(server, waiter)
    assert (await server.get("/api/lobby"))["online"] == 1
    assert await server.sql("SELECT player_id FROM presence") == [(waiter.id,)]


async def test_a_hidden_player_shows_nowhere_and_still_gets_their_own_news(serve):
    server = await serve(frozen=True)
    north, east = await server.guest("North"), await server.guest("East")
    await follow(server, east, north)
    await hide(server, north)
    follower, own = await online(server, east), await online(server, north)
    await after(server, 1)

    async def seen():
        lists = [await server.get(path, by=east) for path in paths]
        relation = await server.get(f"/api/players/{north.id}/relation", by=east)
        states = {relation["online"], *(each["players"][0]["online"] for each in lists)}
        return states, (await server.get("/api/lobby"))["online"], await changes(server, follower)

    paths = ("/api/me/following", "/api/players?name=north")
    assert await seen() == ({False}, 1, [])
    assert await server.get("/api/me/presence", by=north) == {"hidden": True}
    await hide(server, north, False)
    await told(own, "friends")
    assert await seen() == ({True}, 2, ["friends"])
    await hide(server, north)
    assert await seen() == ({False}, 1, ["friends"])
    await close(server, own)
    await after(server, LINGER_SECONDS)
    assert await seen() == ({False}, 1, [])


@pytest.mark.databases("sqlite")
async def test_the_own_socket_needs_a_token_and_closes_on_signing_out(server):
    with pytest.raises(aiohttp.WSServerHandshakeError, match="401"):
        await online(server, None)
    socket = await online(server, await server.guest())
    await server.request("DELETE", "/api/me/tokens", by=socket.guest)
    assert await socket.close_code() == 4003
