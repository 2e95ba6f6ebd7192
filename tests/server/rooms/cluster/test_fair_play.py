import aiohttp
import pytest

from samedeal_server.features.evidence.service import Evidence
from tests.support.features.daily import attempt, play_out
from tests.support.features.fair_play import held_code, seconds_at, win_on_days
from tests.support.features.people import operate
from tests.support.wire import eventually


async def test_a_track_record_and_a_scout_count_on_every_node(start_nodes):
    owner, other = await start_nodes(frozen=True, fair_play=True, heartbeat=3600)
    veteran, newcomer = await owner.guest(), await owner.guest()
    await win_on_days(owner, veteran, [1, 1, 1], apart=0)
    # A cluster's calendar is the database's, so the test moves what was stored instead.
    await owner.sql("UPDATE results SET ended_at = ended_at - (id + 1) * interval '1 day'")

    code = await owner.new_race(newcomer, seats=2)
    sockets = await other.start(code, veteran, newcomer)
    owner.clock.advance(await seconds_at(owner, code, 0.8))
    for socket in sockets:
        await socket.play(await owner.winning_line(code))
    standings = (await sockets[0].finished())["standings"]
    assert {row["player"]: row["held_code"] for row in standings} == {
        veteran.id: None,
        newcomer.id: "unconfirmed",
    }

    scout = await attempt(other, newcomer)
    await owner.sql("UPDATE marks SET made_at = made_at - interval '1 hour'")
    code = await play_out(owner, await attempt(owner, veteran), seconds=200)
    assert await held_code(other, code) is None

    async def shows_the_scout():
        await owner.sql("UPDATE examinations SET due_at = '2000-01-01' WHERE due_at IS NOT NULL")
        await other.services[Evidence].examine_due()
        return scout.code in await operate(owner, "result", "evidence", code)

    await eventually(shows_the_scout)


async def test_a_bot_account_is_one_on_every_node(start_nodes):
    owner, other = await start_nodes(fair_play=True)
    bot, north = await owner.bot(), await owner.guest("North")
    closed = await owner.new_race(north, seats=2)
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await other.connect(closed, bot)
    assert (await other.race(closed))["standings"] == []
    refusal = await other.request("POST", "/api/daily/freecell", by=bot)
    assert refusal.error == (403, "bot_account")

    code = await owner.new_race(north, seats=2, bots=True)
    winner, loser = await other.start(code, bot, north)
    await winner.play(await owner.winning_line(code))
    await loser.tell("resign")
    race = await winner.finished()
    assert not race["ranked"]
    shown = [(each["bot_account"], each["held_code"]) for each in race["standings"]]
    assert shown == [(True, None), (False, None)]
