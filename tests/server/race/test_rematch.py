from samedeal_server.race.rematch import rematch_config
from tests.server.race.races import EAST, HOST, NORTH, refusal, started_race, waiting_race


def test_a_rematch_is_for_the_host_and_those_whose_own_game_is_over():
    race = started_race(NORTH, HOST)
    race.resign(race.seat_of(NORTH), 0)
    assert refusal(rematch_config, race, HOST) == "no_rematch"
    assert refusal(rematch_config, race, EAST) == "not_in_race"
    assert rematch_config(race, NORTH).round == 2
    assert rematch_config(started_race(NORTH, EAST), HOST).round == 2


def test_a_lobby_has_no_rematch():
    assert refusal(rematch_config, waiting_race(NORTH)[0], HOST) == "no_rematch"


def test_the_next_round_keeps_the_host_and_the_settings_whoever_asks():
    race = started_race(NORTH, EAST, time_limit=300)
    race.resign(race.seat_of(NORTH), 0)
    config = rematch_config(race, NORTH)
    assert (config.host, config.series, config.seats, config.time_limit) == (HOST.id, 1, 2, 300)
