"""Whichever node a request or socket comes to, the answer is the same."""

import asyncio

import pytest

from samedeal_server.common.limits import Limits
from samedeal_server.db.server_lock import AlreadyServed
from samedeal_server.features.players.limits import CHANGES_PER_PLAYER
from samedeal_server.rooms.audience import SIGNED_OUT
from samedeal_server.settings import BadSetting
from tests.support.features.matches import queue, rating
from tests.support.features.people import operate
from tests.support.lines import winning_line
from tests.support.wire import eventually

DEAL, LINE = winning_line("freecell")


async def test_three_nodes_start_on_an_empty_database_and_share_a_race(start_nodes):
    nodes = await start_nodes(3)
    guests = [await node.guest() for node in nodes]
    code = await nodes[0].new_race(guests[0], seats=3, deal=DEAL)
    sockets = [await node.connect(code, guest) for node, guest in zip(nodes, guests, strict=True)]
    for socket in sockets:
        await socket.send({"type": "ready"})
    for socket in sockets:
        await socket.next("snapshot")
    await sockets[1].play([{"type": "restart"}] * 300 + LINE)
    assert (await sockets[2].next("progress"))["players"][0]["player"] == guests[1].id
    assert (await sockets[2].act({"type": "undo"}))["code"] == "illegal_move"
    for socket in (sockets[0], sockets[2]):
        await socket.tell("resign")

    race = await sockets[1].finished()
    assert [await node.race(code) for node in nodes] == [race] * 3
    assert (await nodes[2].get(f"/api/races/{code}/replay"))["race"] == race
    asked = (n.post(f"/api/races/{code}/rematch", by=g) for n, g in zip(nodes, guests, strict=True))
    (rematch,) = {race["code"] for race in await asyncio.gather(*asked)}
    assert len((await nodes[1].race(rematch))["standings"]) == 3


async def test_a_new_connection_replaces_the_old_on_another_node(start_nodes):
    owner, other = await start_nodes()
    (first,) = await owner.running_race(1, deal=DEAL)
    second = await other.connect(first.code, first.guest)
    await second.play(LINE[:2])
    third = await owner.connect(first.code, first.guest)
    assert (await first.close_code(), await second.close_code(), third.seq) == (4001, 4001, 2)


async def test_the_daily_has_one_deal_and_one_attempt_and_races_get_different_deals(start_nodes):
    nodes = await start_nodes()
    guest = await nodes[0].guest()
    attempts = await asyncio.gather(*(n.post("/api/daily/athena", by=guest) for n in nodes * 5))
    assert len({attempt["code"] for attempt in attempts}) == 1
    for node in nodes * 4:
        await node.running_race(2)
    dealt = await nodes[0].sql("SELECT deal_id FROM races")
    assert len(set(dealt)) == len(dealt) == 9


async def test_the_queue_and_ratings_span_nodes(start_nodes):
    nodes = await start_nodes()
    guests = [await node.guest() for node in nodes]
    queues = [await queue(node, guest) for node, guest in zip(nodes, guests, strict=True)]
    (code,) = {(await socket.next("matched"))["code"] for socket in queues}
    winner, loser = await nodes[1].start(code, *guests)
    await winner.play(await nodes[0].winning_line(code))
    await loser.tell("resign")
    assert (await rating(nodes[0], winner.guest))["races"] == 1


async def test_a_rename_and_a_hint_reach_the_owner(start_nodes):
    owner, other = await start_nodes()
    (player,) = await owner.running_race(1)
    await other.request("PATCH", "/api/me", {"name": "Renamed"}, by=player.guest)
    await player.race_where(lambda race: race["standings"][0]["name"] == "Renamed")
    await player.play((await owner.winning_line(player.code))[:3])
    assert (await other.post(f"/api/races/{player.code}/hint", by=player.guest))["seq"] == 3
    await player.race_where(lambda race: race["deal"])


async def test_a_ban_closes_local_and_relayed_sockets_and_holds_on_every_node(start_nodes):
    nodes = await start_nodes()
    cheat = await nodes[0].guest()
    codes = [await owner.new_race(cheat) for owner in nodes]
    sockets = [await nodes[0].connect(code, cheat) for code in codes]
    await operate(nodes[0], "player", "ban", cheat.id)
    assert [await socket.close_code() for socket in sockets] == [SIGNED_OUT] * 2
    for node in nodes:
        assert (await node.request("POST", "/api/daily/munger", by=cheat)).error == (403, "banned")


async def test_what_is_spent_on_one_node_counts_on_the_others(start_nodes):
    first, second = await start_nodes(rate_limits=True)
    guest = await first.guest()
    for _ in range(20):
        await first.post("/api/me/transfer", by=guest)

    await eventually(lambda: second.services[Limits].wait(CHANGES_PER_PLAYER, guest.id))
    answer = await second.request("POST", "/api/me/transfer", by=guest)
    assert answer.error == (429, "rate_limited")


async def test_a_node_takes_the_date_from_the_database(start_nodes):
    right, wrong = await start_nodes()
    wrong.clock.step(10 * 24 * 60 * 60)
    assert (await wrong.get("/api/daily"))["date"] == (await right.get("/api/daily"))["date"]


async def test_a_cluster_and_a_single_server_exclude_each_other_but_share_data(serve, redis):
    alone = await serve()
    (player,) = await alone.running_race(1, deal=DEAL)
    await player.play(LINE[:5])
    with pytest.raises(AlreadyServed):
        await serve(redis=redis.url)
    await alone.stop()

    node = await serve(redis=redis.url)

    async def has_taken_over():
        node.clock.advance(1)
        return (await node.request("GET", f"/api/races/{player.code}")).status == 200

    await eventually(has_taken_over)
    await (await node.connect(player.code, player.guest)).play(LINE[5:10])
    with pytest.raises(AlreadyServed):
        await alone.open()
    await node.stop()
    await alone.open()
    await (await alone.connect(player.code, player.guest)).play(LINE[10:])


async def test_a_cluster_needs_postgresql(serve, redis, sqlite_url):
    with pytest.raises(BadSetting, match="PostgreSQL"):
        await serve(sqlite_url, redis=redis.url)
