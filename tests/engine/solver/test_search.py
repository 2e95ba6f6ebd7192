from dataclasses import replace
from random import Random

import pytest

from samedeal_engine.board import is_won
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.moves import play
from samedeal_engine.rules import ATHENA, BAKERS_GAME, FREECELL, GAMES
from samedeal_engine.solver.cell_games import CellGame
from samedeal_engine.solver.line_builder import LineBuilder
from samedeal_engine.solver.search import Search
from samedeal_engine.solver.solver import Solver
from tests.engine.drawing import action, each, recorded
from tests.engine.solver.endgames import can_be_won, cramped, endgame

every_game = each(*GAMES.values())
PLENTY = 1_000_000


def wins(rules, start, line):
    for step in line:
        start = play(rules, start, step)
    return is_won(rules, start)


@every_game
def test_every_verdict_on_small_endgames_matches_trying_every_legal_move(rules):
    rules, chance, verdicts = cramped(rules), Random(1), []
    for _ in range(150):
        start = endgame(rules, chance)
        outcome = Solver(rules).solve(start, PLENTY)
        assert outcome.verdict == ("winnable" if can_be_won(rules, start) else "lost")
        assert wins(rules, start, outcome.line) == (outcome.verdict == "winnable")
        verdicts.append(outcome.verdict)
    assert min(verdicts.count("winnable"), verdicts.count("lost")) >= 15


@each(*(rules for rules in GAMES.values() if not rules.draw))
def test_the_exhaustive_search_finds_by_itself_each_win_that_the_hasty_one_does(rules):
    rules, chance = cramped(rules), Random(2)
    starts = [endgame(rules, chance) for _ in range(300)]
    won = [start for start in starts if Solver(rules).look_for_win(start, PLENTY).line]
    assert len(won) > 40
    for start in won:
        assert (
            Search(CellGame(rules)).solve(LineBuilder(rules, start), PLENTY).verdict == "winnable"
        )


@every_game
def test_no_board_of_a_recorded_win_is_called_lost(rules):
    solved = 0
    for win in (win for win in recorded("wins") if win["game"] == rules.id):
        current = lay_out(rules, Deal(**win["deal"]))
        for number, step in enumerate(win["line"].split()):
            current = play(rules, current, action(step))
            if number % 15 == 0:
                outcome = Solver(rules).solve(current, 3000)
                assert outcome.verdict != "lost"
                solved += wins(rules, current, outcome.line)
    assert solved >= 8


def test_the_famous_freecell_deal_11982_is_proved_lost():
    assert Solver(FREECELL).solve(lay_out(FREECELL, Deal(number=11982)), PLENTY).verdict == "lost"


def test_a_search_stops_at_its_budget():
    outcome = Solver(FREECELL).solve(lay_out(FREECELL, Deal(number=11982)), 500)
    assert (outcome.verdict, outcome.line) == ("unknown", [])
    assert 500 <= outcome.states < 600


def test_looking_only_for_a_win_never_claims_a_loss():
    start = lay_out(BAKERS_GAME, Deal(number=1))
    assert Solver(BAKERS_GAME).look_for_win(start, PLENTY).verdict == "unknown"


def test_a_loss_once_proved_costs_nothing_again():
    solver, start = Solver(BAKERS_GAME), lay_out(BAKERS_GAME, Deal(number=1))
    first, second = solver.solve(start, PLENTY), solver.solve(start, PLENTY)
    assert (first.verdict, second.verdict) == ("lost", "lost")
    assert first.states > second.states == 0


@pytest.mark.parametrize(
    "rules",
    [
        replace(ATHENA, cells=1),
        replace(ATHENA, group="single"),
        replace(ATHENA, decks=2),
        replace(FREECELL, group="any"),
        replace(FREECELL, face_down_rows=(0,)),
        replace(FREECELL, reserve=4),
    ],
)
def test_a_game_of_neither_family_is_refused_rather_than_misjudged(rules):
    with pytest.raises(ValueError, match="a stock must"):
        Solver(rules)
