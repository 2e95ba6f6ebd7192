import asyncio
from unittest.mock import patch

from samedeal_server.features.ratings.queries import rate_races
from tests.support.clock import NOON
from tests.support.features.counts import recount
from tests.support.features.matches import queue, rated_race, rating
from tests.support.features.people import operate

RESTART = {"type": "restart"}


async def beat(server, winner, loser):
    """By making one move against none."""
    sockets = await rated_race(server, winner, loser)
    await sockets[0].play([RESTART])
    for socket in sockets:
        await socket.tell("resign")


async def test_a_rated_race_moves_both_ratings_once_and_is_in_the_history(server):
    north, east = await server.guest("North"), await server.guest("East")
    await beat(server, north, east)
    await server.database.write(rate_races, [1], NOON)
    await server.restart()
    gained, lost = await rating(server, north), await rating(server, east)
    assert gained["rating"] - 1500 == 1500 - lost["rating"] > 0
    assert (gained["races"], gained["provisional"], gained["on_ladder"]) == (1, True, False)
    [change] = (await server.get(f"/api/players/{east.id}/ratings/freecell"))["changes"]
    assert (change["change"], change["opponent"]["name"]) == (lost["rating"] - 1500, "North")


async def test_equals_stay_equal(server):
    north, east = await server.guest(), await server.guest()
    for socket in await rated_race(server, north, east):
        await socket.play([RESTART])
        await socket.tell("resign")
    even = {"rating": 1500, "races": 1, "provisional": True, "on_ladder": False}
    assert await rating(server, north) == await rating(server, east) == even


async def test_thirty_races_in_which_neither_moves_lift_not_even_the_weaker(server):
    north, east = await server.guest(), await server.guest()
    await beat(server, north, east)
    before = [await rating(server, guest) for guest in (north, east)]
    for _ in range(30):
        queues = [await queue(server, guest) for guest in (north, east)]
        server.clock.advance(1)  # to the matchmaker's next turn
        code = (await queues[0].next("matched"))["code"]
        for socket in await server.start(code, north, east):
            await socket.tell("resign")
    assert [await rating(server, guest) for guest in (north, east)] == before


async def test_a_race_between_friends_and_the_rematch_of_a_match_are_not_rated(server):
    north, east = await rated_race(server, await server.guest(), await server.guest())
    for socket in (north, east):
        await socket.tell("resign")
    rematch = await server.post(f"/api/races/{north.code}/rematch", by=north.guest)
    north, east = await server.start(rematch["code"], north.guest, east.guest)
    await north.play(await server.winning_line(north.code))
    await east.tell("resign")
    assert (rematch["rated"], await rating(server, north.guest)) == (False, None)


async def test_two_races_of_one_player_that_end_together_count_in_order(server):
    busy, steady, *others = [await server.guest() for _ in range(6)]
    open_ends = []
    for other in others[:2]:
        own, theirs = await rated_race(server, busy, other)
        await own.play([RESTART])
        await own.tell("resign")
        open_ends.append(theirs)
    await asyncio.gather(*(socket.tell("resign") for socket in open_ends))
    for other in others[2:]:
        await beat(server, steady, other)
    assert await rating(server, busy) == await rating(server, steady)


async def test_a_held_winner_moves_no_rating_until_it_is_released(serve):
    server = await serve(fair_play=True)
    fast, other = await rated_race(server, await server.guest(), await server.guest())
    await fast.play(await server.winning_line(fast.code))
    await other.tell("resign")
    assert await rating(server, fast.guest) is await rating(server, other.guest) is None
    await operate(server, "result", "release", fast.code, fast.guest.id)
    assert (await rating(server, fast.guest))["rating"] > 1500
    await operate(server, "result", "strike", fast.code, fast.guest.id)
    assert await server.sql("SELECT rating, races FROM ratings") == [(1500, 0)] * 2


async def test_the_ladder_takes_only_those_who_met_seasoned_opponents(server):
    farmer, regular = await server.guest("Farmer"), await server.guest("Regular")
    seasoned = "INSERT INTO ratings VALUES (:id, 'freecell', 25, 8, 1500, :races, false)"
    for player, opponents_races in [(farmer, 2), (regular, 3)]:
        await server.sql(seasoned, id=player.id, races=5)
        for _ in range(5):
            opponent = await server.guest()
            await server.sql(seasoned, id=opponent.id, races=opponents_races)
            await server.sql("UPDATE ratings SET rating = 1500")  # within reach at once
            await beat(server, player, opponent)
    ladder = await server.get("/api/ladder/freecell", by=regular)
    assert [(e["name"], e["place"], e["races"]) for e in ladder["entries"]] == [("Regular", 1, 10)]
    assert ladder["you"] == ladder["entries"][0]


async def test_the_ladder_shows_one_game_and_never_a_deleted_player(server):
    stays, leaves = await server.guest("Stays"), await server.guest("Leaves")
    listed = "INSERT INTO ratings VALUES (:id, :game, 25, 8, 1500, 10, true)"
    for player, game in [(stays, "freecell"), (stays, "athena"), (leaves, "freecell")]:
        await server.sql(listed, id=player.id, game=game)
    await recount(server)
    assert len((await server.get("/api/ladder/freecell?limit=1000"))["entries"]) == 2

    winner, loser = await rated_race(server, stays, leaves)
    await winner.play([RESTART])
    await loser.tell("resign")
    assert (await server.request("POST", "/api/me/delete", {}, by=leaves)).status == 200
    with patch("samedeal_server.features.ratings.queries.is_on_ladder", return_value=True):
        await winner.tell("resign")
    assert [e["name"] for e in (await server.get("/api/ladder/freecell"))["entries"]] == ["Stays"]
