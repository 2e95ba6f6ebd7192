import pytest

from tests.server.race.races import HOST, LINE, act, play, refusal, started_race
from tests.support.lines import first_score

FIRST_SCORE = first_score(LINE)


def solo_starting_at(start_ms):
    race = started_race(HOST, start_ms=start_ms, time_limit=60)
    return race, race.seat_of(HOST)


@pytest.mark.parametrize(
    ("action", "code"),
    [
        ({"type": "undo"}, "illegal_move"),
        ({"type": "draw"}, "illegal_move"),
        ({"type": "move", "from": "t11", "to": "\x1b[2J"}, "illegal_move"),
        ({"type": "move", "from": "t1", "to": "c", "count": 0}, "illegal_move"),
        ({"type": "move", "from": "t1", "to": "t2", "count": 10**15}, "illegal_move"),
        ({"type": "restart", "seq": 2}, "out_of_sequence"),
        ({"type": "restart", "seq": -1}, "out_of_sequence"),
    ],
)
def test_a_refusal_uses_up_no_seq(action, code):
    race = started_race(HOST)
    assert refusal(act, race, HOST, action) == code
    assert act(race, HOST, LINE[0]).seq == 1


def test_reaching_ones_best_score_again_does_not_make_it_later():
    race, seat = solo_starting_at(1000)
    play(race, HOST, LINE[:FIRST_SCORE], now=6000)
    play(race, HOST, [{"type": "undo"}, LINE[FIRST_SCORE - 1]], now=9000)
    assert (seat.score, seat.score_ms) == (1, 5000)


def test_time_is_up_at_the_limit_and_not_before():
    race, _ = solo_starting_at(1000)
    race.advance(60_999)
    assert race.status == "running"
    race.advance(61_000)
    assert (race.status, race.elapsed_ms(99_000)) == ("finished", 60_000)


def test_resigning_in_the_countdown_is_a_forfeit_that_took_no_time():
    race, seat = solo_starting_at(3000)
    race.resign(seat, now=1000)
    assert (race.status, race.elapsed_ms(1000), seat.time_ms) == ("finished", 0, None)
