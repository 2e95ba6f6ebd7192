"""What held, struck and released results do to ratings."""

import random

import pytest

from samedeal_server.features.audit.queries import Act, result_id
from samedeal_server.features.moderation.actions import take_action
from samedeal_server.mounted import HOOKS
from tests.support.features.matches import rated_race, rating
from tests.support.features.people import operate

RESTART = {"type": "restart"}


@pytest.fixture
async def pair(server):
    return await server.guest("North"), await server.guest("East")


async def match(server, winner, loser, *, tie=False):
    """Its code. One move beats none."""
    sockets = await rated_race(server, winner, loser)
    for socket in sockets if tie else sockets[:1]:
        await socket.play([RESTART])
    for socket in sockets:
        await socket.tell("resign")
    return sockets[0].code


async def judge(server, verb, code, guest):
    act = Act(None, server.clock.now())
    await server.database.write(take_action, HOOKS, act, verb, "result", result_id(code, guest.id))


async def history(server, guest):
    return (await server.get(f"/api/players/{guest.id}/ratings/freecell"))["changes"]


async def stored(server):
    return [
        await server.sql(f"SELECT * FROM {table} ORDER BY 1, 2")
        for table in ("ratings", "rating_changes")
    ]


async def test_a_loser_who_plays_too_fast_after_the_win_loses_as_usual(serve):
    server = await serve(fair_play=True)
    guests = await server.guest(), await server.guest()
    winner, loser = await rated_race(server, *guests)
    line = await server.winning_line(winner.code)
    server.clock.advance(110)
    await winner.play(line)
    await loser.play([line[0], {"type": "undo"}] * 600 + line[: len(line) // 4])
    await loser.tell("resign")
    standings = (await server.race(winner.code))["standings"]
    assert [bool(standing["held"]) for standing in standings] == [False, True]
    assert [(await rating(server, guest))["rating"] for guest in guests] == [1579, 1421]


@pytest.mark.parametrize(("struck", "ratings"), [(0, []), (1, [(1421,), (1579,)])])
async def test_a_result_struck_before_the_race_ends_counts_by_its_place(
    server, pair, struck, ratings
):
    sockets = await rated_race(server, *pair)
    await sockets[0].play([RESTART])
    await sockets[struck].tell("resign")
    await judge(server, "strike", sockets[0].code, pair[struck])
    await sockets[1 - struck].tell("resign")
    assert await server.sql("SELECT rating FROM ratings ORDER BY 1") == ratings


async def test_only_the_winners_result_decides_whether_a_race_counts(server, pair):
    code = await match(server, *pair)
    before = await stored(server)
    for verb, guest, counts in [
        ("strike", pair[1], True),
        ("strike", pair[0], False),
        ("release", pair[0], True),
        ("strike", pair[0], False),
        ("release", pair[1], False),
        ("release", pair[0], True),
    ]:
        said = await operate(server, "result", verb, code, guest.id)
        assert ("The race counts" in said, "does not count" in said) == (counts, not counts)
        assert (await stored(server) == before) is counts


async def test_a_tie_counts_only_while_neither_result_is_held(server, pair):
    code = await match(server, *pair, tie=True)
    for guest in pair:
        await judge(server, "strike", code, guest)
        assert [await rating(server, each) for each in pair] == [None, None]
        await judge(server, "release", code, guest)
        assert [(await rating(server, each))["races"] for each in pair] == [1, 1]


async def test_a_ban_changes_no_rating(server, pair):
    await match(server, *pair)
    before = await stored(server)
    for guest in pair:
        await operate(server, "player", "ban", guest.id)
    assert await stored(server) == before


async def test_strikes_and_releases_in_any_order_end_where_they_began(server, pair):
    chance, wins = random.Random(1), []
    for winner in (0, 1, 0, 1, 1, 0):
        wins.append((await match(server, pair[winner], pair[1 - winner]), pair[winner]))
    before, struck = await stored(server), set()
    for win in chance.choices(wins, k=30):
        await judge(server, "release" if win in struck else "strike", *win)
        struck ^= {win}
        for guest in pair:
            await assert_history_adds_up(server, guest, len(wins) - len(struck))
    for win in struck:
        await judge(server, "release", *win)
    assert await stored(server) == before


async def assert_history_adds_up(server, guest, races):
    total = 1500
    changes = await history(server, guest)
    for change in reversed(changes):
        total += change["change"]
        assert change["rating"] == total
    shown = await rating(server, guest) or {"rating": 1500, "races": 0}
    assert (shown["rating"], shown["races"], len(changes)) == (total, races, races)


async def test_a_race_between_a_strike_and_its_release_keeps_its_change(server, pair):
    code = await match(server, *pair)
    [first] = await history(server, pair[0])
    await judge(server, "strike", code, pair[0])
    await match(server, *pair)
    [second] = await history(server, pair[0])
    assert second["change"] > 70  # as between equals, which the strike had made them
    await judge(server, "release", code, pair[0])
    shifted = second | {"rating": second["rating"] + first["change"]}
    assert await history(server, pair[0]) == [shifted, first]
    await assert_history_adds_up(server, pair[1], 2)


async def test_a_release_gives_back_the_place_on_the_ladder(server):
    regular = await server.guest("Regular")
    seasoned = "INSERT INTO ratings VALUES (:id, 'freecell', 25, 2, 1500, 5, false)"
    await server.sql(seasoned, id=regular.id)
    codes = []
    for _ in range(5):
        opponent = await server.guest()
        await server.sql(seasoned, id=opponent.id)
        codes.append(await match(server, regular, opponent))
    ladder = await server.get("/api/ladder/freecell")
    await judge(server, "strike", codes[0], regular)
    assert (ladder["total"], (await server.get("/api/ladder/freecell"))["total"]) == (1, 0)
    await judge(server, "release", codes[0], regular)
    assert await server.get("/api/ladder/freecell") == ladder
