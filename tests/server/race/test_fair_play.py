import msgspec
import pytest

from samedeal_engine.actions import Action
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.rules import GAMES
from samedeal_engine.solitaire import Solitaire
from samedeal_engine.solver.proof import prove
from samedeal_server.race.fair_play import judge_speed
from samedeal_server.race.record import best_score, pack_entry
from tests.support.lines import winning_line


def verdict(game, deal, line, time_of_move):
    rules = GAMES[game]
    solitaire, record = Solitaire(rules, lay_out(rules, Deal(**deal))), b""
    for number, action in enumerate(line, 1):
        solitaire.apply(action)
        record += pack_entry(time_of_move(number), action, solitaire.board.cards_home)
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
