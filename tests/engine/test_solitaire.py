from random import Random

import pytest

from samedeal_engine.actions import Draw, IllegalMove, Restart, Undo
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.rules import CANDIKE, GAMES
from samedeal_engine.solitaire import Solitaire
from tests.engine.drawing import action, board, recorded
from tests.engine.random_play import wander


def candike(text):
    return Solitaire(CANDIKE, board(CANDIKE, text))


def test_undo_is_refused_at_the_deal():
    with pytest.raises(IllegalMove, match="nothing to undo"):
        candike("t1: 5H").apply(Undo())


def test_one_undo_takes_back_the_auto_play_and_the_turned_cards():
    game = candike("t1: 9c 2H ah 7S | t2: 8D")
    game.apply(action("t1-t2", auto=True))
    assert game.board == board(CANDIKE, "t1: 9C | t2: 8D 7S | fh: 2")
    game.apply(Undo())
    assert game.board == board(CANDIKE, "t1: 9c 2H ah 7S | t2: 8D")


def test_undo_gives_a_redeal_back():
    game = candike("waste: 4C 5C")
    game.apply(Draw())
    game.apply(Undo())
    assert game.board == board(CANDIKE, "waste: 4C 5C")


def test_a_refused_move_changes_nothing_and_leaves_nothing_to_undo():
    game = candike("t1: 8h 7S")
    with pytest.raises(IllegalMove):
        game.apply(action("t1-t1"))
    assert (game.board, game.can_undo) == (board(CANDIKE, "t1: 8h 7S"), False)


def test_restart_returns_to_the_same_deal_each_time_and_empties_the_history():
    game = Solitaire(CANDIKE, lay_out(CANDIKE, Deal(number=1)))
    for draws in (0, 20, 35):
        for _ in range(draws):
            game.apply(Draw())
        game.apply(Restart())
        assert (game.board, game.can_undo) == (lay_out(CANDIKE, Deal(number=1)), False)


@pytest.mark.parametrize("case", recorded("wins"), ids=lambda case: case["game"])
def test_a_whole_game_can_be_undone_as_far_as_the_deal(case):
    rules, deal = GAMES[case["game"]], Deal(**case["deal"])
    game = Solitaire(rules, lay_out(rules, deal))
    for step in case["line"].split():
        game.apply(action(step))
    while game.can_undo:
        game.apply(Undo())
    assert game.board == lay_out(rules, deal)


@pytest.mark.parametrize("rules", GAMES.values(), ids=GAMES)
def test_a_resumed_game_is_the_same_and_undoes_the_same(rules):
    dealt, chance = lay_out(rules, Deal(number=1)), Random(6)
    game, so_far = Solitaire(rules, dealt), []
    for taking_back in ([Undo()], [Restart()], [Undo(), Undo()], []):
        steps = [step for step, _ in wander(rules, game.board, chance, 5)] + taking_back
        for step in steps:
            game.apply(step)
        so_far += steps
    resumed = Solitaire(rules, dealt, so_far)
    while game.can_undo:
        assert (resumed.board, resumed.can_undo) == (game.board, True)
        game.apply(Undo())
        resumed.apply(Undo())
    assert (resumed.board, resumed.can_undo) == (dealt, False)


def test_a_resumed_game_undoes_new_moves_first_and_restarts_for_good():
    dealt = lay_out(CANDIKE, Deal(number=1))
    game = Solitaire(CANDIKE, dealt, [Draw(), Draw()])
    game.apply(Draw())
    for cards in (2, 1):
        game.apply(Undo())
        assert len(game.board.piles["waste"]) == cards
    game = Solitaire(CANDIKE, dealt, [Draw()])
    game.apply(Restart())
    assert (game.board, game.can_undo) == (dealt, False)
