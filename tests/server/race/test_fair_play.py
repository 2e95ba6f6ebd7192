import msgspec
import pytest

from samedeal_engine.actions import Action, Move
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.rules import GAMES
from samedeal_engine.solitaire import Solitaire
from samedeal_engine.solver.proof import prove
from samedeal_server.race.fair_play import judge, judge_speed, par_line_ms, track_record
from samedeal_server.race.record import best_score, pack_entry, pack_line
from tests.support.lines import winning_line


def record_of(game, deal, line, time_of_move):
    rules = GAMES[game]
    solitaire, record = Solitaire(rules, lay_out(rules, Deal(**deal))), b""
    for number, action in enumerate(line, 1):
        solitaire.apply(action)
        record += pack_entry(time_of_move(number), action, solitaire.board.cards_home)
    return record


def verdict(*played):
    record = record_of(*played)
    return judge_speed(record, *best_score(record, 0))


def known_win(game):
    deal, line = winning_line(game)
    return game, deal, msgspec.convert(line, list[Action])


@pytest.mark.parametrize("game", GAMES)
def test_five_moves_a_second_pass_and_twenty_are_held(game):
    assert verdict(*known_win(game), lambda number: number * 200) is None
    assert verdict(*known_win(game), lambda number: number * 50).code == "too_fast"


def test_a_very_fast_win_with_auto_play_passes():
    deal, _ = winning_line("freecell")
    line = prove(GAMES["freecell"], deal["seed"]).line
    assert verdict("freecell", deal, line, lambda number: number * 200) is None


def test_a_burst_resent_after_a_reconnect_passes():
    assert verdict(*known_win("freecell"), lambda number: max(number, 60) * 400) is None


def test_waiting_afterwards_does_not_excuse_a_score_reached_at_machine_speed():
    game, deal, line = known_win("freecell")
    line[-1] = msgspec.convert({"type": "restart"}, Action)
    assert verdict(game, deal, line, lambda number: 600_000 if number == len(line) else number)


def held_code(game, seconds, *, par_moves=None, cards=None, track_record=None):
    """Plays a known win at an even pace, until `cards` are home."""
    _, deal, line = known_win(game)
    rules, solvers = GAMES[game], line if par_moves is None else [Move("t1", "t2")] * par_moves
    if cards:
        line = line[: record_of(game, deal, line, int)[6::7].index(cards) + 1]
    record = record_of(game, deal, line, lambda number: round(number * seconds * 1000 / len(line)))
    dealt_home = lay_out(rules, Deal(**deal)).cards_home
    hold = judge(rules, dealt_home, pack_line(solvers), record, track_record)
    return hold and hold.code


@pytest.mark.parametrize("par_moves", [0, 10, 45, 500])
def test_a_newcomers_freecell_ranks_in_three_minutes_and_not_in_thirty_seconds(par_moves):
    assert held_code("freecell", 180, par_moves=par_moves) is None
    assert held_code("freecell", 30, par_moves=par_moves) == "unconfirmed"
    assert held_code("freecell", 1, par_moves=par_moves) == "too_fast"


@pytest.mark.parametrize("game", GAMES)
def test_each_game_has_its_line_and_a_track_record_lowers_it(game):
    line = par_line_ms(GAMES[game], pack_line(known_win(game)[2])) / 1000
    assert held_code(game, line) is held_code(game, line, track_record=9) is None
    assert held_code(game, line - 1) == "unconfirmed"
    assert held_code(game, 0.8 * line, track_record=1) is None
    assert held_code(game, 0.7 * line, track_record=1) == "unconfirmed"


def test_an_unfinished_game_is_held_to_its_share_of_the_line_once_half_is_home():
    assert held_code("freecell", 30, cards=51) == "unconfirmed"
    assert held_code("freecell", 30, cards=26) == "unconfirmed"
    assert held_code("freecell", 60, cards=26) is None
    assert held_code("freecell", 20, cards=25) is None


def test_a_track_record_is_the_pace_of_the_third_best_day():
    assert track_record([0.5, 0.6]) is None
    assert track_record([1.2, 0.5, 0.9, 0.6]) == 0.9
