import asyncio

from tests.support.features.matches import queue
from tests.support.features.social import (
    challenge,
    follow,
    lobby_socket,
    lobby_where,
    online,
    shows_as,
    told,
)


async def test_the_lobby_shows_the_races_and_queues_of_every_node(start_nodes):
    one, other = await start_nodes()
    watcher = await lobby_socket(other)
    north, east, south = [await one.guest() for _ in range(3)]
    codes = {await node.new_race(south, listed=True) for node in (one, other)}
    assert {race["code"] for race in (await other.get("/api/lobby"))["races"]} == codes

    queues = [
        await queue(one, north, "athena,freecell"),
        await queue(other, east, "freecell,athena"),
    ]
    [code] = {(await socket.next("matched"))["code"] for socket in queues}
    winner, _ = await one.start(code, north, east)
    await winner.play(await one.winning_line(code))
    for socket in (watcher, await lobby_socket(one)):
        lobby = await lobby_where(
            socket, lambda lobby: 52 in {s["score"] for r in lobby["races"] for s in r["standings"]}
        )
        assert (lobby["online"], len(lobby["races"]), lobby["waiting"]) == (2, 3, [])


async def test_challenges_and_presence_cross_nodes_and_outlast_one(start_nodes):
    one, other = await start_nodes()
    north, east, south = [await one.guest() for _ in range(3)]
    await follow(one, east, south)
    own = await online(other, east)
    crossed = await asyncio.gather(challenge(one, north, east), challenge(other, east, north))
    assert crossed[0]["code"] == crossed[1]["code"]
    duel = await challenge(one, south, east)
    await told(own, "duels")
    waiting = await one.connect(duel["code"], south)
    await other.post(f"/api/duels/{duel['code']}/decline", by=east)
    assert await waiting.close_code() == 1000

    for node, guest in ((one, south), (one, north), (other, north)):
        await online(node, guest)
    await told(own, "friends")
    await shows_as(other, north, is_online=True)
    await shows_as(other, south, is_online=True)
    assert (await other.get("/api/lobby"))["online"] == 3
    await one.stop()
    assert (await other.get("/api/lobby"))["online"] == 2
    other.clock.advance(5)
    await told(own, "friends")
    await shows_as(other, south, is_online=False)
