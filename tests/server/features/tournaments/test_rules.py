import random
from collections import Counter
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from samedeal_server.features.tournaments.rules.finishes import Finish, sole_first
from samedeal_server.features.tournaments.rules.knockout import (
    Decision,
    bracket,
    decide,
    knockout_places,
    round_count,
    seeded,
)
from samedeal_server.features.tournaments.rules.league import Score, league_places, score_round
from samedeal_server.features.tournaments.rules.repeating import local_time, next_start
from samedeal_server.race.standings import FORFEIT

SIZES = [*range(2, 19), 31, 33, 100, 129, 255, 256]


def play_knockout(count, arrival):
    """Each tie's races are fixed by its seeds, and `arrival` picks which result comes next."""
    decisions, results = {}, {}
    while True:
        live = {
            (number, slot): [seed for seed in pair if seed]
            for number, pairs in enumerate(bracket(count, decisions), 1)
            for slot, pair in enumerate(pairs)
            if (number == 1 or all(pair)) and (number, slot) not in decisions
        }
        if not live:
            return decisions
        playing = [seed for seeds in live.values() for seed in seeds]
        assert len(playing) == len(set(playing))
        for key in arrival.sample(sorted(live), arrival.randint(1, len(live))):
            seeds, winners = live[key], results.setdefault(key, [])
            fate = random.Random(f"{seeds} {len(winners)}")
            absent = [seed for seed in seeds if fate.random() < 0.05]
            if decision := decide(seeds, winners, 2, absent):
                decisions[key] = decision
            winners.append(fate.choice([*seeds, None]))


@pytest.mark.parametrize("count", SIZES)
def test_a_knockout_places_everyone_whatever_the_order_of_its_results(count):
    players = [f"p{seed}" for seed in range(1, count + 1)]
    one, other = (play_knockout(count, random.Random(seed)) for seed in (1, 2))
    places = knockout_places(players, one, ())
    assert places == knockout_places(players, other, ())
    assert sorted(places) == sorted(players)
    shared = Counter(1 if n == 0 else 2 ** (n.bit_length() - 1) + 1 for n in range(count))
    assert Counter(places.values()) == shared


@pytest.mark.parametrize("count", SIZES)
def test_the_best_seeds_get_the_byes_and_meet_last(count):
    first = bracket(count, {})[0]
    assert sorted(seed for pair in first for seed in pair if seed) == list(range(1, count + 1))
    byes = sorted(high for high, low in first if low is None)
    assert byes == list(range(1, 2 ** round_count(count) - count + 1))
    decisions = {}
    for number in range(1, round_count(count) + 1):
        pairs = bracket(count, decisions)[number - 1]
        winners = [min(filter(None, pair)) for pair in pairs]
        assert sorted(winners) == list(range(1, len(pairs) + 1))
        decisions |= {(number, slot): Decision(seed, "wins") for slot, seed in enumerate(winners)}


def test_seeds_follow_ratings_and_then_the_order_of_entry():
    assert seeded({"d": 1500, "c": 1400, "b": 1600, "a": 1500}) == ["b", "d", "a", "c"]


@pytest.mark.parametrize(
    ("winners", "absent", "expected"),
    [
        ([5, None, 4, None], [], None),
        ([5, 4, 5], [], Decision(5, "wins")),
        ([None, 5, None, None], [], Decision(4, "tied_races")),
        ([4], [4], Decision(5, "forfeit")),
        ([5], [4, 5], Decision(4, "both_absent")),
    ],
)
def test_a_tie_is_decided(winners, absent, expected):
    assert decide([5, 4], winners, 2, absent) == expected


def test_a_win_is_a_sole_first_place_with_a_move():
    assert sole_first([Finish("a", 7), Finish("b", 5)]).player == "b"
    assert sole_first([Finish("a", 5), Finish("b", 5)]) is None
    assert sole_first([Finish("a", FORFEIT)]) is None


@pytest.mark.parametrize("seed", range(20))
def test_a_league_places_everyone_whatever_the_order_of_its_results(seed):
    chance = random.Random(seed)
    players = [f"p{n}" for n in range(chance.randint(2, 100))]
    rounds = [
        [
            Finish(player, chance.choice([FORFEIT, *range(30)]), struck=chance.random() < 0.05)
            for player in chance.sample(players, chance.randint(0, len(players)))
        ]
        for _ in range(chance.randint(1, 6))
    ]

    def table():
        scores = [score_round(chance.sample(each, len(each)), len(players)) for each in rounds]
        return league_places(chance.sample(players, len(players)), scores, ()), scores

    places, scores = table()
    assert places == table()[0]
    assert sorted(places) == sorted(players)
    points = [sum(each[player].points for each in scores if player in each) for player in places]
    assert points == sorted(points, reverse=True)
    assert all(n == 1 + sum(other < n for other in places.values()) for n in places.values())


def test_a_round_scores_by_place_among_those_who_were_called():
    keys = {"a": 2, "b": 2, "c": 3, "idle": FORFEIT}
    finishes = [Finish("struck", 1, struck=True), *map(Finish, keys, keys.values())]
    assert score_round(finishes, 6) == {"a": Score(1, 6), "b": Score(1, 6), "c": Score(3, 4)}


def test_equal_points_go_to_the_better_places_and_then_to_the_later_round():
    orders = [["early", "steady", "late"], ["late", "steady", "early"]]
    rounds = [score_round([Finish(p, n) for n, p in enumerate(order)], 3) for order in orders]
    players = [*orders[0], "absent", "away"]
    expected = {"late": 1, "early": 2, "steady": 3, "absent": 4, "away": 4}
    assert league_places(players, rounds, ()) == expected
    assert league_places(players, rounds, ["late"])["late"] == 5


@pytest.mark.parametrize(
    "zone", ["UTC", "Europe/London", "America/New_York", "Australia/Lord_Howe", "America/Nuuk"]
)
@pytest.mark.parametrize(("every", "days"), [("daily", 1), ("weekly", 7)])
def test_a_repetition_keeps_its_local_time_all_year(zone, every, days):
    chance = random.Random(zone + every)
    for hour in (1, 2, 23, chance.randrange(24)):
        start = datetime(2031, 1, chance.randint(1, 7), hour, 30, tzinfo=ZoneInfo(zone))
        first, moved = local_time(start, zone), 0
        for count in range(1, 366 // days):
            start = next_start(first, every, zone, start)
            late = local_time(start, zone) - (first + timedelta(days=count * days))
            assert timedelta() <= late <= timedelta(hours=1)
            moved += bool(late)
        assert moved <= 1  # The clocks skip a time once a year.


def test_a_repetition_skips_the_starts_that_have_passed():
    after = datetime(2031, 7, 1, 18, 0, 1, tzinfo=UTC)
    first = datetime.fromisoformat("2031-01-07T20:00")
    assert next_start(first, "weekly", "Europe/Paris", after) == datetime(
        2031, 7, 8, 18, tzinfo=UTC
    )
