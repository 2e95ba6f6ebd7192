import asyncio

from tests.support.features.moderation import Console, new_moderator, report
from tests.support.features.people import operate


async def test_a_report_is_decided_once_and_its_undo_reaches_a_room_on_another_node(start_nodes):
    first, second = await start_nodes()
    here = await new_moderator(first)
    there = Console(second, here.guest)
    north, east = await first.guest("North"), await first.guest("East")
    socket = await first.connect(await first.new_race(north), north)
    await asyncio.gather(*(report(node, east, player=north.id) for node in (first, second)))
    [case] = await there.queue()
    assert case["report_count"] == 1

    clicks = (each.attempt("rename", case["key"], version=0) for each in (here, there))
    taken, refused = sorted(await asyncio.gather(*clicks), key=lambda answer: answer.status)
    assert (taken.status, refused.error) == (201, (409, "already_decided"))
    await socket.race_where(lambda race: race["standings"][0]["name"] == taken.body["new_name"])
    await there.undo(taken.body)
    await socket.race_where(lambda race: race["standings"][0]["name"] == "North")

    await operate(first, "player", "demote", here.guest.id)
    assert (await there.attempt("ban", case["key"])).error == (403, "not_moderator")
