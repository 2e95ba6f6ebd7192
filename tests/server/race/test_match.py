"""A match's score, and the rules that keep anyone from stalling it."""

from random import Random

import msgspec
import pytest

from samedeal_server.race import ending
from samedeal_server.race.config import HouseRules
from samedeal_server.race.match import FORFEIT_MS, Match
from samedeal_server.race.rematch import rematch_config
from samedeal_server.race.standings import FORFEIT
from samedeal_server.race.views import race_view, snapshot
from tests.engine.random_play import wander
from tests.server.race.races import (
    EAST,
    HOST,
    LINE,
    NORTH,
    act,
    play,
    refusal,
    started_race,
    states,
    waiting_race,
)


def wins(match):
    return {entry.name: entry.wins for entry in match.score}


def second_round(*players, **config):
    race, lobby = waiting_race(first_to=3, series=1, round=2, **config)
    race.series.roster = {player.id: player for player in players}
    return race, lobby


def test_a_sole_first_place_is_a_win_and_a_tie_counts_for_nobody():
    match = Match().after_race([(HOST, 5), (NORTH, 5), (EAST, 9)], 2)
    match = match.after_race([(HOST, FORFEIT), (NORTH, FORFEIT)], 2)
    assert wins(match) == {"Host": 0, "North": 0, "East": 0}
    match = match.after_race([(HOST, FORFEIT), (NORTH, FORFEIT - 1)], 2)
    assert (wins(match)["North"], match.winner) == (1, None)
    assert match.after_race([(HOST, 2), (NORTH, 1)], 2).winner == NORTH.id


def test_every_match_ends_with_one_player_on_exactly_the_wins_needed():
    chance = Random(1)
    for first_to in range(1, 11):
        match = Match()
        while not match.winner:
            keys = [(player, chance.randrange(3)) for player in (HOST, NORTH, EAST)]
            match = match.after_race(keys, first_to)
        assert [(e.player, e.wins) for e in match.score if e.wins >= first_to] == [
            (match.winner, first_to)
        ]


def test_a_host_cannot_start_a_match_alone():
    race, lobby = waiting_race(HOST, NORTH, first_to=2)
    lobby.set_ready(race.seat_of(HOST), True)
    assert refusal(lobby.order_start, HOST) == "nobody_ready"


def test_a_host_cannot_shed_a_rival_once_the_match_has_begun():
    _race, lobby = second_round(HOST, NORTH, EAST)
    for player in (HOST, EAST):
        lobby.set_ready(lobby.take_seat(player), True)
    assert refusal(lobby.order_start, HOST) == "nobody_ready"
    assert refusal(lobby.remove, HOST, NORTH.id) == "already_started"
    lobby.set_ready(lobby.take_seat(NORTH), True)
    assert lobby.can_start


def test_nobody_joins_a_match_that_has_begun():
    _, lobby = second_round(HOST, NORTH)
    assert lobby.take_seat(EAST) is None


def test_the_time_to_forfeit_runs_only_while_someone_is_ready():
    _race, lobby = second_round(HOST, NORTH)
    seat = lobby.take_seat(HOST)
    for now, is_ready in ((0, True), (FORFEIT_MS - 1, False), (2 * FORFEIT_MS, True)):
        lobby.set_ready(seat, is_ready)
        lobby.advance(now)
    lobby.advance(3 * FORFEIT_MS - 1)
    assert (lobby.walkover, lobby.next_due()) == (None, 3 * FORFEIT_MS)
    lobby.advance(3 * FORFEIT_MS)
    assert lobby.walkover == [HOST.id]


def test_the_others_play_on_when_one_of_three_forfeits():
    _race, lobby = second_round(HOST, NORTH, EAST)
    for player in (NORTH, EAST):
        lobby.set_ready(lobby.take_seat(player), True)
    lobby.advance(0)
    lobby.advance(FORFEIT_MS)
    assert (lobby.can_start, lobby.walkover, lobby.take_seat(HOST)) == (True, None, None)


def test_an_offline_player_is_resigned_only_when_someone_waits_for_them():
    race = started_race(HOST, NORTH, first_to=2)
    for seat in race.seats.values():
        seat.away_since = 0
    assert ending.abandoned_at(race) is None
    play(race, NORTH, LINE)
    ending.end_if_abandoned(race, FORFEIT_MS - 1)
    assert race.status == "running"
    ending.end_if_abandoned(race, FORFEIT_MS)
    assert states(race) == {"Host": "resigned", "North": "won"}


def test_a_host_who_only_watches_cannot_end_a_race_of_a_match_at_will():
    assert refusal(ending.end, started_race(NORTH, EAST, first_to=2), HOST, 0) == "cannot_end"


def test_end_never_shortens_a_last_call():
    race = started_race(HOST, NORTH, last_call=90)
    play(race, HOST, LINE, 1000)
    ending.end(race, HOST, 2000)
    assert (race.ends_ms, ending.can_end(race, 2000)) == (91_000, False)


def test_a_match_has_one_race_at_a_time_and_a_new_series_after_its_winner():
    race = started_race(HOST, NORTH, first_to=1, house_rules=HouseRules(undo=False), listed=True)
    act(race, HOST, LINE[0])
    race.resign(race.seat_of(HOST), 0)
    assert refusal(rematch_config, race, HOST) == "no_rematch"
    race.resign(race.seat_of(NORTH), 0)
    assert race.series.match.winner == HOST.id
    assert rematch_config(race, NORTH) == race.config


@pytest.mark.parametrize(("undo", "state"), [(False, "resigned"), (True, "playing")])
def test_a_player_with_no_move_left_is_finished_if_moves_are_final(undo, state):
    race = started_race(HOST, NORTH, house_rules=HouseRules(undo=undo, restart=False))
    walks = (list(wander(race.rules, race.dealt, Random(seed), 8)) for seed in range(100))
    walk = next(walk for walk in walks if len(walk) < 8)
    play(race, HOST, [msgspec.to_builtins(action) for action, _ in walk])
    assert states(race) == {"Host": state, "North": "playing"}
    race.resign(race.seats[NORTH.id], race.start_ms)
    told = [snapshot(race, race_view(race), None, seat, 0) for seat in race.seats.values()]
    assert [each.out_of_moves for each in told] == [state == "resigned", False]
