import random
from dataclasses import replace

import pytest
from sqlalchemy import select

from samedeal_server.db.tables.rankings import totals
from samedeal_server.features.leaderboards.queries import PERIOD_RANKING
from samedeal_server.features.leaderboards.ranking import Window
from samedeal_server.features.leaderboards.rules import Board
from samedeal_server.race.points import points_for_win
from tests.support.features.daily import attempt, pass_days, play_daily
from tests.support.features.people import placed

DAY_BOARD = "/api/daily/freecell/leaderboard"
BOARDS = [DAY_BOARD, *(f"/api/leaderboards/freecell/{p}" for p in ("week", "month", "all"))]


@pytest.fixture
async def server(serve):
    return await serve(frozen=True)


async def test_the_days_board_ranks_winners_then_scores_then_forfeits_after_a_restart(server):
    await play_daily(server, await server.guest("Idle"), moves=0)
    await play_daily(server, await server.guest("Slow"), seconds=400)
    await play_daily(server, await server.guest("Stuck"), seconds=5, moves=40)
    code = await play_daily(server, await server.guest("Quick"), seconds=90)
    await attempt(server, await server.guest("Still playing"))
    await server.restart()

    board = await server.get(DAY_BOARD)
    assert placed(board) == [(1, "Quick"), (2, "Slow"), (3, "Stuck"), (4, "Idle")]
    assert (board["date"], board["total"], board["you"]) == ("2031-03-12", 4, None)
    [(par,)] = await server.sql("SELECT par_ms FROM challenges WHERE game = 'freecell'")
    first = board["entries"][0]
    assert (first["code"], first["time_ms"]) == (code, 90_000)
    assert first["points"] == points_for_win(90_000, par)


@pytest.mark.parametrize("path", BOARDS[:2])
async def test_pages_own_place_and_around_me_agree_on_ties(server, path):
    guests, seconds = [], [60, 60, 60, 120, 180, 180, 180, 180, 240]
    for number, thought in enumerate(random.Random(1).sample(seconds, len(seconds))):
        guests.append(await server.guest(f"Player {number}"))
        await play_daily(server, guests[-1], seconds=thought)
    whole = (await server.get(path))["entries"]
    assert [entry["place"] for entry in whole] == [1, 1, 1, 4, 5, 5, 5, 5, 9]

    for offset in range(11):
        page = await server.get(f"{path}?limit=3&offset={offset}")
        assert (page["total"], page["offset"]) == (9, offset)
        assert page["entries"] == whole[offset : offset + 3]
    ids = [entry["player"] for entry in whole]
    for guest in guests:
        position = ids.index(guest.id)
        assert (await server.get(f"{path}?limit=1", by=guest))["you"] == whole[position]
        for viewer in (guest, guests[0]):
            page = await server.get(f"{path}?limit=3&around={guest.id.upper()}", by=viewer)
            start = max(0, min(position - 1, 6))
            assert (page["offset"], page["entries"]) == (start, whole[start : start + 3])
            assert page["you"] == whole[ids.index(viewer.id)]


async def test_around_a_player_who_is_not_on_the_board_is_the_top(server):
    await play_daily(server, await server.guest("North"))
    absent = await server.guest()
    for path in BOARDS:
        board = await server.get(f"{path}?around={absent.id}", by=absent)
        assert (placed(board), board["you"]) == ([(1, "North")], None)


async def test_longer_boards_sum_the_points_of_their_own_days_and_game(server):
    guest, points = await server.guest(), []
    for days, moves in ((0, None), (4, 40), (1, None), (15, None)):  # March 12, 16, 17, April 1
        await pass_days(server, days)
        await play_daily(server, guest, seconds=100, moves=moves)
        points.append((await server.get(DAY_BOARD, by=guest))["you"]["points"])
    await play_daily(server, guest, "munger")

    async def sums(query):
        board = await server.get(f"/api/leaderboards/FreeCell/{query}", by=guest)
        return board["start"], board["end"], *(board["you"][f] for f in ("points", "played", "won"))

    assert await sums("week?date=2031-03-14") == ("2031-03-10", "2031-03-16", sum(points[:2]), 2, 1)
    assert await sums("month?date=2031-03-01") == (
        "2031-03-01",
        "2031-03-31",
        sum(points[:3]),
        3,
        2,
    )
    assert await sums("Month") == ("2031-04-01", "2031-04-30", points[3], 1, 1)
    assert await sums("all") == (None, None, sum(points), 4, 3)


async def test_a_held_result_is_on_no_board(serve):
    server = await serve(frozen=True, fair_play=True)
    machine = await server.guest("Machine")
    await play_daily(server, machine, seconds=1)
    await play_daily(server, await server.guest("Person"), seconds=200)
    for path in BOARDS:
        board = await server.get(path, by=machine)
        assert (placed(board), board["total"], board["you"]) == ([(1, "Person")], 1, None)


async def test_any_date_and_any_offset_give_an_empty_page(server):
    await play_daily(server, await server.guest())
    for path in BOARDS:
        for offset in (2**31, 2**63 - 1, 2**64 - 1):
            board = await server.get(f"{path}?offset={offset}")
            assert (board["total"], board["entries"]) == (1, [])
        for day in ("0001-01-01", "2030-06-01", "9999-12-31"):
            board = await server.get(f"{path}?date={day}")
            assert len(board["entries"]) == board["total"] == path.endswith("all")


async def test_a_bad_query_is_told_which_field(server):
    for query in ("limit=0", "limit=x", "offset=-1", "offset=1e999", "date=2031-02-30"):
        for path in BOARDS[:2]:
            answer = await server.request("GET", f"{path}?{query}")
            assert answer.error == (400, "bad_request")
            assert query.partition("=")[0] in answer.body["message"]
    answer = await server.request("GET", "/api/leaderboards/freecell/year")
    assert (answer.status, "week, month, all" in answer.body["message"]) == (400, True)


async def test_a_ranking_whose_details_span_several_boards_fails_rather_than_repeat_rows(server):
    await play_daily(server, await server.guest())
    careless = replace(PERIOD_RANKING, details=select(totals))
    with pytest.raises(ValueError, match="one row for each"):
        await server.database.read(
            careless.page, Board("freecell", "all")._asdict(), Window(limit=20), None
        )
