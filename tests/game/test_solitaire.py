import pytest

from samedeal_server.game.actions import Draw, IllegalMove, Restart, Undo
from samedeal_server.game.deals import Deal, lay_out
from samedeal_server.game.rules import CANDIKE, GAMES
from samedeal_server.game.solitaire import Solitaire
from tests.game.drawing import action, board, recorded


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
