"""A series, and a club's privacy, hold across nodes."""

from datetime import timedelta

import aiohttp
import pytest

from samedeal_server.common.clock import Clock
from tests.support.features.people import new_club, new_event, start_deal
from tests.support.lines import winning_line

DEAL, LINE = winning_line("freecell")


async def test_a_round_that_is_ended_through_another_node_reaches_the_next_rounds_table(
    start_nodes,
):
    owner, other = await start_nodes()
    host, absent = await owner.running_race(2, deal=DEAL)
    host = await other.connect(host.code, host.guest)
    await host.play(LINE)
    code = (await other.post(f"/api/races/{host.code}/rematch", by=host.guest))["code"]
    lobby = await other.connect(code, host.guest)
    assert [player["id"] for player in lobby.race["missing"]] == [absent.guest.id]
    await host.tell("end")
    owner.clock.advance(15)
    await lobby.race_where(lambda race: race["finished_rounds"] == 1)


async def test_no_node_shows_a_stranger_an_attempt_that_another_node_owns(start_nodes):
    owner, other = await start_nodes()
    member, stranger = await owner.guest(), await owner.guest()
    closes_at = (owner.services[Clock].now() + timedelta(hours=1)).isoformat()
    event = await new_event(owner, await new_club(owner, member), member, closes_at=closes_at)
    code = (await start_deal(owner, event, member)).code
    assert (await other.request("GET", f"/api/races/{code}", by=stranger)).status == 404
    with pytest.raises(aiohttp.WSServerHandshakeError, match="404"):
        await other.connect(code, stranger)
    assert (await other.connect(code, member, watch=True)).race["kind"] == "event"


async def test_a_board_is_followed_through_another_node(start_nodes):
    owner, other = await start_nodes()
    north, south = await owner.running_race(2, deal=DEAL, boards="everyone")
    spectator = await other.connect(north.code)
    assert await spectator.follow(north) == [north.guest.id]
    assert await (await other.connect(north.code, south.guest, watch=True)).follow(north) == [
        "boards_hidden"
    ]
    await north.play(LINE[:3])
    await spectator.catch_up()
    assert spectator.followed[north.guest.id] == north.board
