import random
from datetime import date, timedelta
from itertools import product

from samedeal_engine.rules import GAMES
from samedeal_server.features.daily.rules import (
    Run,
    best_streak,
    bin_starts,
    featured_game,
    joined,
    streak_up_to,
)
from samedeal_server.race.config import ATTEMPT_SECONDS


def test_every_game_is_featured_in_turn_and_on_every_weekday():
    days = [date(2031, 12, 20) + timedelta(days=number) for number in range(7 * len(GAMES))]
    assert {featured_game(day) for day in days[: len(GAMES)]} == set(GAMES)
    assert len({(featured_game(day), day.weekday()) for day in days}) == len(days)


def test_a_few_bins_cover_any_times_that_an_attempt_allows():
    pick, longest = random.Random(1), ATTEMPT_SECONDS * 1000
    spans = [sorted(int(longest ** pick.random()) for _ in range(2)) for _ in range(500)]
    for fastest, slow in [(0, 0), (0, longest), (longest, longest), *spans]:
        starts = bin_starts(fastest, slow)
        assert starts[0] <= fastest < starts[1]
        assert slow < starts.stop
        assert 5 <= len(starts) <= 12


def test_a_streak_passes_over_undecided_days_and_ends_at_any_other():
    days = [date(2031, 12, 29) + timedelta(days=number) for number in range(6)]
    for marks in map("".join, product("w?-", repeat=len(days))):
        won, undecided = ({d for d, m in zip(days, marks, strict=True) if m == k} for k in "w?")
        runs = joined(Run(day, day) for day in won)
        for count, day in enumerate(days, 1):
            expected = marks[:count].split("-")[-1].count("w")
            assert streak_up_to(day, runs, undecided) == expected, marks
        best = max(stretch.count("w") for stretch in marks.split("-"))
        assert best_streak(runs, undecided) == best, marks
