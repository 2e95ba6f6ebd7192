import pytest

from samedeal_engine.rules import GAMES
from tests.support.features.daily import pass_days, play_daily, recounted, shown_totals
from tests.support.features.people import claimed, new_club, operate, placed
from tests.support.features.social import follow

OVERALL = "/api/leaderboards/overall"


@pytest.fixture
async def server(serve):
    return await serve(frozen=True)


async def test_the_overall_board_equals_a_recount_through_every_revision(server):
    north, south, west = [await server.guest(name) for name in ("North", "South", "West")]
    days = []
    for skip in (0, 1, 4, 15):  # March 12, 13 and 17, and April 1
        await pass_days(server, skip)
        days.append(server.clock.now().date())
        code = await play_daily(server, north, seconds=100 + skip)
        await play_daily(server, north, "munger", moves=20)
        await play_daily(server, south if skip % 2 else west, "athena", moves=30)
    for game in GAMES.keys() - {"athena"}:
        await play_daily(server, south, game, moves=0)

    async def checked():
        shown = await shown_totals(server, days)
        assert shown == await recounted(server, days)
        return shown

    before = await checked()
    assert before["all", days[0]][north.id][1:] == (8, 4)
    assert before["day", days[-1]][south.id][1:] == (len(GAMES), 0)
    await operate(server, "result", "strike", code)
    assert (await checked())["day", days[-1]][north.id][1:] == (1, 0)
    await operate(server, "player", "ban", north.id)
    assert not any(north.id in board for board in (await checked()).values())
    await operate(server, "player", "unban", north.id)
    assert await checked() != before
    await operate(server, "result", "release", code)
    assert await checked() == before
    await server.post("/api/me/delete", {}, by=west)
    assert await checked() == before
    assert "West" not in [name for _, name in placed(await server.get(f"{OVERALL}/all"))]


async def test_the_overall_board_pages_and_filters_like_the_others(server):
    (north, _), south = await claimed(server, "North"), await server.guest("South")
    west = await server.guest("West")
    club = await new_club(server, south, north)
    await follow(server, south, west)
    await play_daily(server, north, seconds=50)
    await play_daily(server, south, seconds=200)
    await play_daily(server, west, seconds=100)
    await play_daily(server, west, "munger")

    for period in ("day", "week", "month", "all"):
        public, private = f"{OVERALL}/{period}", f"/api/clubs/{club['id']}/leaderboards/overall"
        for path, expected in {
            public: [(1, "West"), (2, "North"), (3, "South")],
            f"{public}?limit=1&offset=1": [(2, "North")],
            f"{public}?limit=1&around={south.id}": [(3, "South")],
            f"{public}?claimed=true": [(1, "North")],
            f"{public}?following=true": [(1, "West"), (2, "South")],
            f"{private}/{period}": [(1, "North"), (2, "South")],
            f"{private}/{period}?following=true": [(1, "South")],
        }.items():
            assert placed(await server.get(path, by=south)) == expected, path
    day = await server.get(f"{OVERALL}/day")
    assert day["start"] == day["end"] == "2031-03-12"
    following = await server.get("/api/daily/freecell/leaderboard?following=true", by=south)
    assert placed(following) == [(1, "West"), (2, "South")]

    assert (await server.request("GET", f"{private}/day", by=west)).error == (403, "not_member")
    assert (await server.request("GET", f"{OVERALL}/day?following=true")).status == 401
    assert "day, week" in (await server.request("GET", f"{OVERALL}/year")).body["message"]
    for date in ("0001-01-01", "9999-12-31"):
        assert (await server.get(f"{OVERALL}/day?date={date}"))["total"] == 0
