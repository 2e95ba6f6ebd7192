"""A message that is published on one node reaches the subscribers of every node."""

from functools import partial

from samedeal_server.periodic import PeriodicTasks
from samedeal_server.race.seat import Player
from samedeal_server.rooms.cluster.cluster import Cluster
from samedeal_server.rooms.inbox import Inbox
from samedeal_server.rooms.topics import Topic, Topics
from tests.support.wire import eventually

PLAYERS = Topic("players", Player)


async def connected_nodes(start_nodes):
    first, second = await start_nodes()
    for node, other in (first, second), (second, first):
        link, id_ = node.services[Cluster]._link, other.journal.node.id
        await eventually(partial(link.peer_of, id_))
    return first, second


async def test_each_node_hears_each_message_once_in_order_and_typed(start_nodes):
    nodes = await connected_nodes(start_nodes)
    heard = [[], []]
    for node, own in zip(nodes, heard, strict=True):
        node.services[Topics].subscribe(own.append, PLAYERS)
    sent = [Player(str(number), "North") for number in range(100)]
    for player in sent:
        nodes[0].services[Topics].publish(PLAYERS.of("other"), player)
        nodes[0].services[Topics].publish(PLAYERS, player)
    await eventually(lambda: heard == [sent, sent])


async def test_a_sign_out_reaches_another_node_without_waiting_for_its_next_check(
    start_nodes, monkeypatch
):
    every = PeriodicTasks.every

    def every_but_the_check(tasks, seconds, task):
        if getattr(task, "__func__", None) is not Inbox.check:
            every(tasks, seconds, task)

    monkeypatch.setattr(PeriodicTasks, "every", every_but_the_check)
    first, second = await connected_nodes(start_nodes)
    (player,) = await second.running_race(1)
    await first.request("DELETE", "/api/me/tokens", by=player.guest)
    assert await player.close_code() == 4003
