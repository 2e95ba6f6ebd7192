import random
import statistics

import pytest
from sqlalchemy import insert, select

from samedeal_engine.rules import GAMES
from samedeal_server.db.tables.races import challenges, races, results, seats
from samedeal_server.features.challenges.service import Challenges
from samedeal_server.race.standings import rank_key
from tests.support.features.counts import recount
from tests.support.features.daily import attempt, pass_days, play_daily, play_out
from tests.support.features.people import operate
from tests.support.features.social import follow

TIMES = "/api/daily/freecell/distribution"


@pytest.fixture
async def server(serve):
    return await serve(frozen=True)


def figures(answer):
    return answer["players"], answer["won"], answer["median_ms"]


async def test_a_result_is_placed_among_none_one_and_several_others(server):
    north, south, west, east, cheat = [await server.guest() for _ in range(5)]

    async def position(guest):
        you = (await server.get(TIMES, by=guest))["you"]
        return you and (you["place"], you["tied"], you["ahead_of"], you["bin"])

    assert figures(await server.get(TIMES, by=north)) == (0, 0, None)
    await play_daily(server, east, moves=20)
    assert (await server.get(TIMES))["bins"] == []
    assert await position(east) == (1, 0, None, None)
    await play_daily(server, north, seconds=100)
    assert [await position(north), await position(east)] == [(1, 0, 100, 0), (2, 0, 0, None)]
    await play_daily(server, south, seconds=100)
    running = await attempt(server, west)
    assert await position(west) is None
    await play_out(server, running, seconds=301)
    await operate(server, "result", "strike", await play_daily(server, cheat, seconds=20))

    assert [await position(guest) for guest in (north, west, cheat)] == [
        (1, 1, 66, 0),
        (3, 0, 33, 7),
        None,
    ]
    times = await server.get(TIMES)
    assert (figures(times), times["you"]) == ((4, 3, 100_000), None)
    assert times["bins"][0] == {"from_ms": 90_000, "to_ms": 120_000, "count": 2}

    await follow(server, west, cheat)
    assert (await server.get(TIMES, by=west))["following"] is None
    for follower in (west, cheat):
        await follow(server, follower, south)
    assert (await server.get(TIMES, by=west))["following"] == {"place": 2, "players": 2}
    assert (await server.get(TIMES, by=cheat))["following"] == {"place": None, "players": 1}

    await operate(server, "player", "ban", south.id)
    await pass_days(server)
    [past] = (await server.get("/api/daily/freecell/archive"))["days"]
    assert figures(past) == figures(await server.get(f"{TIMES}?date=2031-03-12")) == (3, 2, 200_500)


def store_crowd(connection, player, times):
    """Adds a result for each time, or a loss for None, as further seats of the one attempt."""
    race = connection.scalar(select(races.c.id))
    challenge = connection.execute(select(challenges).filter_by(game="freecell")).one()
    numbered = list(enumerate(times, 10))
    connection.execute(
        insert(seats).values(race_id=race, record=b""), [{"number": n} for n, _ in numbered]
    )
    same = insert(results).values(race_id=race, game="freecell", challenge_id=challenge.id)
    connection.execute(
        same.values(player_id=player, score=0, moves=99, ranked=True, ended_at=challenge.closes_at),
        [
            {
                "seat": seat,
                "state": "won" if ms else "resigned",
                "time_ms": ms,
                "rank_key": rank_key(won=bool(ms), score=9, score_ms=ms or 1, moves=99),
            }
            for seat, ms in numbered
        ],
    )


async def test_ten_thousand_results_are_binned_without_their_outliers_stretching_it(server):
    guest, pick = await server.guest(), random.Random(1)
    await play_daily(server, guest, seconds=240)
    wins = [int(pick.lognormvariate(12.5, 0.4)) for _ in range(7_998)] + [7_000_000]
    await server.database.write(store_crowd, (await server.guest()).id, wins + [None] * 2_000)
    await recount(server)

    times = await server.get(TIMES, by=guest)
    everyone = [*wins, 240_000]
    assert figures(times) == (10_000, 8_000, int(statistics.median(everyone)))
    assert times["you"]["ahead_of"] == 100 * (2_000 + sum(ms > 240_000 for ms in wins)) // 9_999
    assert times["bins"][times["you"]["bin"]]["from_ms"] == 240_000
    assert times["bins"][-1]["to_ms"] is None
    assert times["bins"][-1]["from_ms"] < 900_000
    for each in times["bins"]:
        end = each["to_ms"] or 10**9
        assert each["count"] == sum(each["from_ms"] <= ms < end for ms in everyone)


async def test_the_recap_is_final_and_open_only_once_the_last_attempt_has_ended(server):
    north, south, late = [await server.guest(name) for name in ("North", "South", "Late")]
    await play_daily(server, north, seconds=100)
    code = await play_daily(server, south, seconds=200)
    socket = await attempt(server, late)
    featured = (await server.get("/api/daily"))["featured"]
    await pass_days(server)

    async def own(guest):
        recap = await server.get("/api/daily/recap?mine=true", by=guest)
        assert (recap["date"], recap["featured"]) == ("2031-03-12", featured)
        return [(g["you"]["place"], g["rival"]["name"], bool(g["deal"])) for g in recap["games"]]

    assert [await own(north), await own(late)] == [[(1, "South", False)], []]
    assert (await server.get("/api/daily"))["featured"] != featured
    [(seed,)] = await server.sql(
        "SELECT seed FROM deals JOIN races ON deal_id = deals.id WHERE code = :code", code=code
    )
    for path in ("recap", "calendar", "freecell/distribution"):
        assert seed not in str(await server.get(f"/api/daily/{path}?date=2031-03-12", by=north))
    by_seed = f"/api/daily/freecell/archive?seed={seed.upper()}"
    assert (await server.get(by_seed))["days"] == []

    await play_out(server, socket, seconds=150)
    await server.services[Challenges].settle()
    assert [await own(north), await own(south)] == [[(1, "Late", True)], [(3, "North", True)]]
    review = await server.get(f"/api/races/{code}/review/{south.id}")
    assert review["rival"]["name"] == "North"
    assert [figures(day) for day in (await server.get(by_seed))["days"]] == [(3, 3, 150_000)]
    assert (await server.get(f"/api/daily/freecell/archive?seed={'0' * 32}"))["days"] == []
    assert [each["game"] for each in (await server.get("/api/daily/recap"))["games"]] == [*GAMES]
    assert (await server.request("GET", "/api/daily/recap?mine=true")).status == 401


async def test_the_calendar_has_each_days_results_and_the_streaks_that_the_dailies_show(server):
    guest = await server.guest()

    async def streaks():
        shown = (await server.get("/api/daily/calendar", by=guest))["streaks"]
        dailies = (await server.get("/api/daily", by=guest))["games"]
        assert [each["current"] for each in shown[1:]] == [each["streak"] for each in dailies]
        return {each["game"]: (each["current"], each["best"]) for each in shown if each["best"]}

    codes = []
    for game in ("freecell", "freecell", "munger"):
        codes.append(await play_daily(server, guest, game))
        await pass_days(server)
    assert await streaks() == {"overall": (3, 3), "freecell": (0, 2), "munger": (1, 1)}
    await play_daily(server, guest, "munger", moves=3)
    socket = await attempt(server, guest)
    await pass_days(server)
    assert await streaks() == {"overall": (3, 3), "freecell": (0, 2), "munger": (0, 1)}
    await play_out(server, socket)
    await operate(server, "result", "strike", codes[1])
    assert await streaks() == {"overall": (2, 2), "freecell": (1, 1), "munger": (0, 1)}

    march = await server.get("/api/daily/calendar", by=guest)
    assert (march["today"], march["first"], len(march["days"])) == ("2031-03-16", "2031-03-12", 31)
    outcomes = [[each["outcome"] for each in day["results"]] for day in march["days"][10:16]]
    assert outcomes == [[], ["won"], ["held"], ["won"], ["lost", "won"], []]
    assert (await server.get("/api/daily/calendar"))["streaks"] == []
    for day in ("0001-01-01", "9999-12-31"):
        other = await server.get(f"/api/daily/calendar?date={day}", by=guest)
        assert not any(each["results"] for each in other["days"])
        assert (await server.get(f"/api/daily/recap?date={day}", by=guest))["games"] == []
        assert figures(await server.get(f"{TIMES}?date={day}", by=guest)) == (0, 0, None)
