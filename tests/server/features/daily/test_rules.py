import random
from datetime import date, timedelta

from samedeal_engine.rules import GAMES
from samedeal_server.features.daily.rules import bin_starts, featured_game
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
