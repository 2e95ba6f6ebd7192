import random
import statistics
from collections import defaultdict
from datetime import timedelta

from sqlalchemy import insert

from samedeal_server.db.tables.races import races, results, seats
from tests.support.clock import NOON
from tests.support.features.daily import play_daily
from tests.support.features.people import new_club, new_event, play_deal


def store_history(connection, player_id, games):
    """Stores finished practice games, each a dict of what differs from a plain win."""
    rows = [
        {"id": id_, "race_id": id_, "code": f"Z{id_}", "game": "freecell", "host_id": player_id}
        | {"player_id": player_id, "time_limit": 60, "round": 1, "status": "finished", "seat": 0}
        | {"number": 0, "sealed": False, "ranked": False, "created_at": NOON, "record": b""}
        | {"score": 52, "moves": 9, "rank_key": 0, "state": "won", "hinted": False}
        | {"held_code": None, "chosen_layout": None}
        | game
        for id_, game in enumerate(games, 1000)
    ]
    for table in races, seats, results:
        connection.execute(insert(table), [{k: r[k] for k in r if k in table.c} for r in rows])


async def test_weeks_and_runs_agree_with_a_plain_count(server):
    pick, north, games = random.Random(7), await server.guest("North"), []
    moment = NOON - timedelta(weeks=60)
    for _ in range(300):
        moment += timedelta(hours=pick.choices([1, 24, 400], [12, 8, 1])[0])
        won = pick.random() < 0.7
        game = {
            "ended_at": moment,
            "time_ms": pick.randrange(10**5) * 2,
            "hinted": pick.random() < 0.2,
        }
        ignored = [
            {},
            {"moves": 0},
            {"held_code": "struck"},
            {"chosen_layout": "x"},
            {"game": "munger"},
        ]
        oddity = pick.choices(ignored, [16, 1, 1, 1, 1])[0]
        games.append(game | {"state": "won" if won else "resigned", "counts": not oddity} | oddity)
    await server.database.write(store_history, north.id, games)

    counted = [game for game in games if game["counts"]]
    runs = "".join("w" if game["state"] == "won" else " " for game in counted).split(" ")
    by_week = defaultdict(list)
    for game in counted:
        day = game["ended_at"].date()
        by_week[day - timedelta(days=day.weekday())].append(game)
    last, weeks = max(by_week), []
    assert min(by_week) < last - timedelta(weeks=26)
    for start in (last - timedelta(weeks=ago) for ago in range(25, -1, -1)):
        wins = [game for game in by_week[start] if game["state"] == "won"]
        times = [game["time_ms"] for game in wins if not game["hinted"]]
        week = {"start": str(start), "played": len(by_week[start]), "won": len(wins)}
        week |= {"median_ms": statistics.median(times) if times else None}
        if weeks or week["played"]:
            weeks.append(week | {"best_ms": min(times, default=None)})
    assert not all(week["played"] for week in weeks)
    assert await server.get(f"/api/players/{north.id}/progress/FreeCell") == {
        "played": len(counted),
        "won": sum(map(len, runs)),
        "current_run": len(runs[-1]),
        "longest_run": max(map(len, runs)),
        "weeks": weeks,
    }


async def test_progress_is_by_grade_and_hides_a_clubs_games_from_others(serve):
    server = await serve(frozen=True)
    north, south = await server.guest("North"), await server.guest("South")
    daily = await play_daily(server, north, seconds=80)
    event = await new_event(server, await new_club(server, north), north)
    await play_deal(server, event, north, moves=3)
    path = f"/api/players/{north.id}/progress"

    async def figures(query="", by=south):
        found = await server.get(f"{path}/freecell{query}", by=by)
        return found["played"], found["current_run"], [w["median_ms"] for w in found["weeks"]]

    assert await figures(by=north) == (2, 0, [80_000])
    assert await figures() == await figures(by=None) == (1, 1, [80_000])
    graded = (await server.race(daily))["grade"]
    for grade in "easy", "medium", "hard":
        assert await figures(f"?grade={grade}") == (
            (1, 1, [80_000]) if grade == graded else (0, 0, [])
        )
    assert (await server.request("GET", f"{path}/chess")).body["code"] == "unknown_game"


async def test_a_numbered_deal_lists_only_your_own_games_of_it(server):
    north, south = await server.guest("North"), await server.guest("South")
    games = [{"time_ms": seconds * 1000} for seconds in (70, 90, 80, 85, 95)]
    games += [{"state": "resigned"}, {"moves": 0}, {"game": "munger"}, {"chosen_number": 618}]
    games += [{"player_id": south.id}]
    usual = {"chosen_number": 617, "ended_at": NOON, "time_ms": 1}
    await server.database.write(store_history, north.id, [usual | game for game in games])
    path = "/api/me/deals/freecell"
    found = await server.get(f"{path}/617", by=north)
    assert (found["played"], found["won"], found["best_ms"]) == (6, 5, 70_000)
    assert [game["code"] for game in found["games"]] == [f"Z{n}" for n in range(1005, 1000, -1)]
    assert (await server.get(f"{path}/8,589,934,591", by=north))["played"] == 0
    for number in "0", "x", "9" * 19:
        assert (await server.request("GET", f"{path}/{number}", by=north)).error == (
            400,
            "bad_request",
        )
