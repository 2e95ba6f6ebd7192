from hashlib import sha256

import pytest

from samedeal_engine.rules import GAMES
from samedeal_server.features.challenges.service import Challenges
from samedeal_server.features.daily.service import Dailies
from tests.support.features.daily import attempt, pass_days, play_daily, play_out

DAILY = "/api/daily/freecell"


@pytest.fixture
async def server(serve):
    return await serve(frozen=True)


async def streak(server, guest, game="freecell"):
    return (await server.get(f"/api/daily/{game}", by=guest))["streak"]


async def archived(server, query=""):
    return (await server.get(f"{DAILY}/archive{query}"))["days"]


async def test_someone_not_signed_in_sees_every_games_daily_and_nothing_personal(server):
    await play_daily(server, await server.guest())
    today = await server.get("/api/daily")
    assert (today["date"], today["next_at"]) == ("2031-03-12", "2031-03-13T00:00:00Z")
    assert [(d["game"], d["players"], d["attempt"], d["streak"]) for d in today["games"]] == [
        (game, int(game == "freecell"), None, None) for game in GAMES
    ]


async def test_the_share_text_names_the_site(serve):
    server = await serve(frozen=True, site_name="Card Room")
    guest = await server.guest()
    await play_daily(server, guest, moves=1)
    assert (await server.get(DAILY, by=guest))["attempt"]["share"].startswith("Card Room FreeCell")


async def test_the_page_follows_an_attempt_from_its_lobby_to_its_place(server):
    await play_daily(server, await server.guest(), seconds=100)
    guest = await server.guest()

    async def shown():
        own = (await server.get(DAILY, by=guest))["attempt"]
        return own and (own["status"], own["standing"]["moves"], own["standing"]["place"])

    assert await shown() is None
    await server.post(DAILY, by=guest)
    assert await shown() == ("lobby", 0, None)
    socket = await attempt(server, guest)
    await socket.play((await server.winning_line(socket.code))[:3])
    await server.restart()
    assert await shown() == ("running", 3, None)
    server.clock.advance(2 * 60 * 60)
    assert await shown() == ("finished", 3, 2)


async def test_the_share_text_gives_the_result_and_no_card(server):
    winner, idler = await server.guest(), await server.guest()
    await play_daily(server, winner)
    await pass_days(server)
    await play_daily(server, winner, seconds=3725)
    await play_daily(server, idler, moves=0)
    won, lost = [(await server.get(DAILY, by=guest))["attempt"] for guest in (winner, idler)]
    assert won["share"].splitlines() == [
        "Samedeal FreeCell 2031-03-13",
        "🟩" * 10 + " Won in 1:02:05",
        f"#1 of 2 · {won['points']} points · 2-day streak",
    ]
    assert lost["share"].endswith("⬜" * 10 + " 0 of 52 cards home\n#2 of 2 · 0 points")


async def test_a_streak_stands_until_a_day_is_lost_or_missed(server):
    steady, loser, absent = [await server.guest() for _ in range(3)]
    for _ in range(3):
        for guest in (steady, loser, absent):
            await play_daily(server, guest)
        await pass_days(server)
    await play_daily(server, steady)
    await play_daily(server, loser, moves=2)
    assert [await streak(server, guest) for guest in (steady, loser, absent)] == [4, 0, 3]
    assert await streak(server, steady, "munger") == 0
    await pass_days(server)
    await play_daily(server, loser)
    assert [await streak(server, guest) for guest in (steady, loser, absent)] == [4, 1, 0]


async def test_a_held_win_has_no_place_points_or_streak_and_says_why(serve):
    server = await serve(frozen=True, fair_play=True)
    guest = await server.guest()
    await play_daily(server, guest, seconds=1)
    daily = await server.get(DAILY, by=guest)
    own = daily["attempt"]
    assert (daily["players"], daily["streak"]) == (0, 0)
    assert own["standing"]["place"] is own["points"] is None
    assert "faster than a person" in own["standing"]["held"]
    assert own["share"].endswith("Held off the leaderboard")


async def test_a_day_is_archived_only_when_its_last_attempt_has_ended(server):
    early, late = await server.guest(), await server.guest()
    code = await play_daily(server, early)
    socket = await attempt(server, late)
    await pass_days(server)
    daily = await server.get(DAILY, by=late)
    assert (daily["date"], daily["attempt"]) == ("2031-03-13", None)
    assert daily["left_running"] == socket.code
    assert await archived(server) == []
    assert (await server.request("GET", f"/api/races/{code}/replay")).error == (403, "sealed")

    await socket.play(await server.winning_line(socket.code))
    await server.services[Challenges].settle()
    [day] = await archived(server)
    assert (day["date"], day["players"]) == ("2031-03-12", 2)
    assert day["commitment"] == socket.snapshot["race"]["commitment"]
    assert day["commitment"] == sha256(f"freecell:{day['deal']['seed']}".encode()).hexdigest()
    assert (await server.get(f"/api/races/{code}/replay"))["race"]["deal"] == day["deal"]
    daily = await server.get(DAILY, by=late)
    assert (daily["streak"], daily["left_running"]) == (1, None)


async def test_a_past_day_keeps_its_place_points_streak_and_share(server):
    early, late = await server.guest(), await server.guest()
    await play_daily(server, late)
    await pass_days(server)
    await play_daily(server, early, seconds=100)
    before_midnight = await server.get(DAILY, by=early)
    socket = await attempt(server, late)
    await pass_days(server)
    path = f"{DAILY}?date=2031-03-13"
    assert (await server.get(path, by=late))["attempt"]["status"] == "running"
    assert (await server.get(path, by=early))["attempt"] == before_midnight["attempt"]

    await play_out(server, socket, seconds=200)
    await play_daily(server, late, moves=1)  # which ends the streak
    await pass_days(server, 40)
    daily = await server.get(path, by=late)
    own = daily["attempt"]
    assert (daily["date"], daily["players"], daily["streak"]) == ("2031-03-13", 2, 2)
    assert (own["code"], own["standing"]["place"]) == (socket.code, 2)
    assert own["share"].startswith("Samedeal FreeCell 2031-03-13")
    assert own["share"].endswith(f"#2 of 2 · {own['points']} points · 2-day streak")


@pytest.mark.parametrize("day", ["0001-01-01", "2031-03-11", "2031-03-13", "9999-12-31"])
async def test_a_day_without_a_daily_is_empty(server, day):
    guest = await server.guest()
    await play_daily(server, guest)
    daily = await server.get(f"{DAILY}?date={day}", by=guest)
    assert (daily["date"], daily["players"], daily["streak"], daily["attempt"]) == (day, 0, 0, None)


async def test_an_archived_day_leads_to_its_replays(server):
    await play_daily(server, await server.guest(), seconds=200)
    best = await play_daily(server, await server.guest(), seconds=100)
    board = f"{DAILY}/leaderboard?date=2031-03-12"
    assert not (await server.get(board))["archived"]
    await pass_days(server)
    await server.services[Dailies].open_today("freecell")
    await pass_days(server)
    assert (await server.get(board))["archived"]
    assert [day["best"] for day in await archived(server)] == [None, best]


async def test_the_archive_pages_back_from_the_newest_day(server):
    for _ in range(3):
        await server.services[Dailies].open_today("freecell")
        await pass_days(server)
    for query, days in {
        "?limit=2": ["14", "13"],
        "?before=2031-03-13": ["12"],
        "?before=9999-12-31": ["14", "13", "12"],
        "?before=0001-01-01": [],
    }.items():
        assert [day["date"][-2:] for day in await archived(server, query)] == days


async def test_no_page_holds_the_seed_of_a_daily_that_is_sealed(server):
    guest = await server.guest()
    code = await play_daily(server, guest, moves=5)
    seeds = [seed for (seed,) in await server.sql("SELECT seed FROM deals")]
    for path in (
        *("daily", "daily/freecell/archive", "daily/freecell/leaderboard"),
        *(f"players/{guest.id}/{page}" for page in ("results", "stats")),
        *(f"races/{code}/{page}" for page in ("replay", f"replay/{guest.id}", "analysis")),
    ):
        answer = await server.request("GET", f"/api/{path}", by=guest)
        assert answer.status == (403 if path.startswith("races") else 200)
        assert not any(seed in str(answer.body) for seed in seeds)
