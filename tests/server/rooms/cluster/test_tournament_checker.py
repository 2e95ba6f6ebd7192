"""The fault harness's checks on tournaments must be able to fail."""

from types import SimpleNamespace as Row

from tests.server.rooms.cluster.faults.tournament_checker import knockout, league, one_at_a_time
from tests.server.rooms.cluster.faults.tournaments import Cup

CUP = Cup("cup", "any", attending=list("abcde"), no_show="f")


def race(code, round_, slot, order):
    times = {"created_at": 10 * round_ + int(code[-1]), "ended_at": 10 * round_ + int(code[-1]) + 1}
    shared = {"code": code, "round": round_, "slot": slot, "called": 5, **times}
    return [Row(player_id=p, rank_key=n, place=n, **shared) for n, p in enumerate(order, 1)]


def table_of(places, points=(0,) * 6):
    rows = enumerate(zip("abcdef", places, points, strict=True), 1)
    return Row(standings=[Row(player=p, seed=n, place=at, points=pt) for n, (p, at, pt) in rows])


def test_a_league_with_a_doubled_round_a_missing_player_or_a_wrong_table_is_reported():
    results = [row for n in (1, 2, 3) for row in race(f"r{n}", n, 0, "abcde")]
    table = table_of([1, 2, 3, 4, 5, 6], [15, 12, 9, 6, 3, 0])
    assert not [*league(CUP, table, results), *one_at_a_time(CUP, table, results)]
    doubled = results + race("again3", 3, 0, "abcde")
    assert "round 3 has the races" in next(league(CUP, table, doubled))
    assert "while playing" in next(one_at_a_time(CUP, table, doubled))
    assert "no result in round 3" in next(league(CUP, table, results[:-1]))
    table.standings[0].place = 2
    assert "the results give 1" in next(league(CUP, table, results))


def test_a_tie_that_was_cut_short_or_went_on_is_reported():
    ties = [(1, 1, "de"), (2, 0, "ad"), (2, 1, "bc"), (3, 0, "ba")]
    results = [row for tie in ties for n in (1, 2) for row in race(f"{tie[2]}{n}", *tie)]
    table = table_of([2, 1, 3, 3, 5, 5])
    assert not list(knockout(CUP, table, results))
    for wrong in (results[:-2], results + race("ba3", 3, 0, "ba")):
        assert "tie 0 of round 3" in next(knockout(CUP, table, wrong))
    assert "the results give" in next(knockout(CUP, table_of([1, 2, 3, 3, 5, 5]), results))
