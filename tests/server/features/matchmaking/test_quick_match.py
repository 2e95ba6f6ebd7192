import asyncio
from datetime import datetime, timedelta

import aiohttp
import pytest

from tests.support.features.matches import matched, queue, rated_race, rating
from tests.support.wire import eventually


async def tickets(server):
    return await server.sql("SELECT player_id FROM tickets")


async def test_two_people_are_matched_into_a_rated_race_with_reserved_seats(server):
    north, east = await server.guest("North"), await server.guest("East")
    code, queues = await matched(server, north, east)
    race = await server.race(code)
    assert (race["rated"], race["seats"], race["status"]) == (True, 2, "lobby")
    assert (await server.connect(code, await server.guest())).race["standings"] == race["standings"]

    host = await server.connect(code, north if race["host"] == north.id else east)
    await host.tell("ready")
    await host.send({"type": "start"})
    assert (await host.next("error"))["code"] == "not_host"
    await server.start(code, north, east)
    assert [await socket.close_code() for socket in queues] == [1000, 1000]


@pytest.mark.databases("sqlite")
async def test_the_queue_needs_a_token(server):
    with pytest.raises(aiohttp.WSServerHandshakeError, match="401"):
        await queue(server, None)


async def test_nobody_meets_themselves_or_gets_two_matches(server):
    north, east, south = [await server.guest() for _ in range(3)]
    first = await queue(server, north, "athena")
    await eventually(lambda: tickets(server))
    code, _ = await matched(server, north, east)
    assert await first.close_code() == 4001
    await server.start(code, north, east)

    await queue(server, south)
    assert (await (await queue(server, north)).next())["code"] == code
    assert await server.sql("SELECT count(*) FROM races") == [(1,)]


async def test_a_crowd_is_paired_off_once_each(server):
    guests = [await server.guest() for _ in range(20)]
    queues = await asyncio.gather(*(queue(server, guest) for guest in guests))
    codes = [(await socket.next("matched"))["code"] for socket in queues]
    assert sorted(codes.count(code) for code in set(codes)) == [2] * 10


async def test_leaving_the_queue_leaves_no_ticket(server):
    socket = await queue(server, await server.guest())
    await eventually(lambda: tickets(server))
    await socket.close()

    async def empty():
        return not await tickets(server)

    await eventually(empty)


async def test_someone_alone_is_offered_a_ghost_and_stays_in_the_queue(server):
    socket = await queue(server, await server.guest())
    await eventually(lambda: tickets(server))
    server.clock.advance(5)
    assert await socket.next() == {"type": "ghost_offer", "game": "freecell"}
    await queue(server, await server.guest())
    await socket.next("matched")


@pytest.mark.parametrize("how", ["stays away", "declines"])
async def test_whoever_is_requeued_goes_to_the_front_with_no_rating_changed(server, how):
    keen, absent, early, late = [await server.guest() for _ in range(4)]
    code, (keens_queue, absents_queue) = await matched(server, keen, absent)
    waiting = await server.connect(code, keen)
    await waiting.tell("ready")
    await keens_queue.close()
    if how == "declines":
        await (await server.connect(code, absent)).send({"type": "resign"})
    else:
        server.clock.advance(20)
    await waiting.next("requeued")
    assert (await waiting.close_code(), await absents_queue.close_code()) == (1000, 1000)
    assert await rating(server, keen) is await rating(server, absent) is None

    # Two who are out of each other's reach: only someone at the front can take either.
    far_apart = "INSERT INTO ratings VALUES (:id, 'freecell', 25, 8, :rating, 1, false)"
    await server.sql(far_apart, id=early.id, rating=-4000)
    await server.sql(far_apart, id=late.id, rating=9000)
    await queue(server, late)
    await matched(server, early, keen)


async def test_the_first_win_leaves_the_other_a_minute_even_across_a_restart(server):
    winner, other = await rated_race(server, await server.guest(), await server.guest())
    await winner.play(await server.winning_line(winner.code))
    race = await other.race_where(lambda race: race["standings"][0]["state"] == "won")
    assert race["ends_ms"] == race["standings"][0]["time_ms"] + 60_000
    await server.restart()
    server.clock.advance(60)
    assert [s["state"] for s in (await server.race(winner.code))["standings"]] == [
        "won",
        "timed_out",
    ]
    assert (await rating(server, winner.guest))["races"] == 1


async def test_the_same_two_meet_only_five_times_a_day_and_are_told(serve):
    server = await serve(rate_limits=True)
    north, east = await server.guest(), await server.guest()
    for _ in range(5):
        for socket in await rated_race(server, north, east):
            await socket.play([{"type": "restart"}])
            await socket.tell("resign")
    queues = [await queue(server, guest) for guest in (north, east)]

    async def both_wait():
        return len(await tickets(server)) == 2

    await eventually(both_wait)
    server.clock.advance(5)
    assert (await queues[0].next())["type"] == "ghost_offer"
    [*_, first] = (await server.get(f"/api/players/{north.id}/ratings/freecell"))["changes"]
    lifts_at = datetime.fromisoformat(first["rated_at"]) + timedelta(days=1)
    for socket in queues:
        limit = await socket.next("match_limit")
        assert (limit["matches"], datetime.fromisoformat(limit["until"])) == (5, lifts_at)
    server.clock.step(24 * 60 * 60)
    await queues[0].next("matched")


async def test_a_requeued_player_waits_for_the_game_last_asked_for(server):
    keen, absent = await server.guest(), await server.guest()
    code, _ = await matched(server, keen, absent)
    athena = await queue(server, keen, "athena")
    assert (await athena.next())["code"] == code
    await (await server.connect(code, absent)).send({"type": "resign"})
    await queue(server, await server.guest(), "athena")
    assert (await server.race((await athena.next("matched"))["code"]))["game"] == "athena"


async def test_one_socket_waits_for_several_games_and_gets_one_match(server):
    north, east, south, west = [await server.guest() for _ in range(4)]
    several = await queue(server, north, "Baker's Game, FREECELL,,freecell")
    await eventually(lambda: tickets(server))
    server.clock.advance(5)
    assert await several.next() == {"type": "ghost_offer", "game": "bakers-game"}
    [joined] = await server.sql("SELECT joined_at FROM tickets")
    changed = await queue(server, north, "athena,freecell")
    assert await several.close_code() == 4001
    assert await server.sql("SELECT joined_at FROM tickets") == [joined]

    await asyncio.gather(queue(server, east, "freecell"), queue(server, south, "munger,athena"))
    code = (await changed.next("matched"))["code"]
    await (await queue(server, west, "athena,freecell")).next("matched")
    seated = await server.sql("SELECT player_id FROM seats")
    assert sorted(seated) == sorted((guest.id,) for guest in (north, east, south, west))
    assert (await server.race(code))["game"] in ("athena", "freecell")
    for games in ("freecell,chess", ","):
        with pytest.raises(aiohttp.WSServerHandshakeError, match="400"):
            await queue(server, north, games)
