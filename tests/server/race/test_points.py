from datetime import date

import pytest

from samedeal_engine.actions import Draw, Move
from samedeal_server.features.leaderboards.rules import period_end, period_start
from samedeal_server.race.points import par_ms, points_for_cards, points_for_win


def test_par_is_four_seconds_a_placing_and_one_for_anything_else():
    assert par_ms([Move("t1", "t2"), Move("t1", "c"), Move("t1", "fh"), Draw()]) == 10_000


@pytest.mark.parametrize(
    ("minutes", "points"), [(0, 1000), (2.5, 833), (5, 750), (10, 666), (120, 520)]
)
def test_a_win_is_measured_against_par(minutes, points):
    assert points_for_win(int(minutes * 60_000), 300_000) == points


def test_the_slowest_win_beats_the_nearest_miss():
    assert points_for_win(7_200_000, 1000) == 500
    assert [points_for_cards(home, 52) for home in (0, 26, 51)] == [0, 200, 392]


@pytest.mark.parametrize(
    ("period", "day", "start", "end"),
    [
        ("week", "2031-03-10", "2031-03-10", "2031-03-16"),
        ("week", "2031-03-16", "2031-03-10", "2031-03-16"),
        ("week", "2031-01-01", "2030-12-30", "2031-01-05"),
        ("week", "0001-01-01", "0001-01-01", "0001-01-07"),
        ("week", "9999-12-31", "9999-12-27", "9999-12-31"),
        ("month", "2032-02-10", "2032-02-01", "2032-02-29"),
        ("month", "9999-12-31", "9999-12-01", "9999-12-31"),
        ("all", "2031-03-12", "0001-01-01", "9999-12-31"),
    ],
)
def test_a_period_spans_its_calendar_days(period, day, start, end):
    day = date.fromisoformat(day)
    assert (str(period_start(period, day)), str(period_end(period, day))) == (start, end)
