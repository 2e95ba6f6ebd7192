"""A game in which no card can move, however often one draws."""

from random import Random

from samedeal_engine.actions import Move
from samedeal_engine.board import Board
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.moves import is_stuck
from samedeal_engine.rules import ATHENA, BAKERS_GAME, CANDIKE, DOUBLE_FORECELL, FREECELL
from tests.engine.drawing import board, each
from tests.engine.random_play import legal, wander

TABLEAU = "t1: 5C | t2: 5D | t3: 5H | t4: 5S | t5: 9C | t6: 9D | t7: 9H"


def after_a_redeal(rules, text):
    return Board(board(rules, f"{TABLEAU} | {text}").piles, redeals_used=1)


@each(FREECELL, BAKERS_GAME, DOUBLE_FORECELL)
def test_without_a_stock_it_means_that_no_move_is_legal(rules):
    verdicts = set()
    for number in range(1, 16):
        for _, reached in wander(rules, lay_out(rules, Deal(number)), Random(number), 12):
            can_move = any(isinstance(action, Move) for action, _ in legal(rules, reached))
            assert is_stuck(rules, reached) != can_move
            verdicts.add(can_move)
    assert verdicts == {True, False}


def test_unseen_cards_in_the_stock_are_not_looked_at():
    assert not is_stuck(CANDIKE, board(CANDIKE, f"{TABLEAU} | stock: jc jd"))


def test_a_card_that_a_draw_will_turn_up_is_a_move():
    assert not is_stuck(CANDIKE, after_a_redeal(CANDIKE, "stock: ac jd"))
    assert is_stuck(CANDIKE, after_a_redeal(CANDIKE, "stock: jc jd | waste: AC JH"))


def test_endless_redeals_help_only_if_they_turn_up_a_move():
    assert is_stuck(ATHENA, after_a_redeal(ATHENA, "waste: JC AC JD"))
    assert not is_stuck(ATHENA, after_a_redeal(ATHENA, "waste: JC JD AC JH"))
