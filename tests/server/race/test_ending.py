from samedeal_server.race.ending import can_end, end
from tests.server.race.races import (
    EAST,
    HOST,
    LINE,
    NORTH,
    play,
    refusal,
    started_race,
    waiting_race,
)


def test_only_the_host_can_end_a_round_and_only_once_it_has_started():
    assert refusal(end, waiting_race(NORTH, EAST)[0], HOST, 0) == "cannot_end"
    assert refusal(end, started_race(NORTH, EAST), NORTH, 0) == "not_host"


def test_a_host_without_a_seat_gives_15_seconds_notice_that_a_second_call_does_not_extend():
    race = started_race(NORTH, EAST)
    end(race, HOST, 100_000)
    end(race, HOST, 114_000)
    assert race.ends_ms == race.next_due() == 115_000


def test_a_host_who_plays_may_end_a_round_once_someone_has_won():
    race = started_race(HOST, NORTH, EAST)
    assert refusal(end, race, HOST, 0) == "cannot_end"
    play(race, NORTH, LINE)
    assert can_end(race, 0)
    end(race, HOST, 0)
    assert race.ends_ms == 15_000


def test_a_host_who_played_may_end_a_round_once_the_others_have_been_offline_for_a_minute():
    race = started_race(HOST, NORTH, EAST)
    race.resign(race.seat_of(HOST), 0)
    race.seat_of(NORTH).away_since = 0
    assert not can_end(race, 600_000)
    race.seat_of(EAST).away_since = 5000
    assert (can_end(race, 64_999), can_end(race, 65_000)) == (False, True)


def test_end_never_gives_more_time_than_is_left():
    race = started_race(NORTH, EAST, time_limit=10)
    end(race, HOST, 0)
    assert race.ends_ms == 10_000
