from samedeal_server.rooms.audience import SIGNED_OUT
from tests.support.features.matches import queue
from tests.support.features.people import claimed, other_device


async def test_signing_out_on_one_node_closes_that_tokens_sockets_on_all(start_nodes):
    first, second = await start_nodes()
    laptop, _ = await claimed(first, "North")
    phone = await other_device(first, laptop)
    ending = [await queue(second, laptop)]
    await ending[0].next("ghost_offer")
    for owner in (first, second):
        ending.append(await second.connect(await owner.new_race(laptop), laptop))
    [playing] = await second.start(await first.new_race(phone, "munger", seats=1), phone)

    await first.request("DELETE", "/api/session", by=laptop)
    assert [await socket.close_code() for socket in ending] == [SIGNED_OUT] * 3
    await playing.play([{"type": "draw"}])
