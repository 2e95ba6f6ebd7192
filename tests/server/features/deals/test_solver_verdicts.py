import random

import msgspec
import pytest

from samedeal_engine.actions import Draw, Move, Restart, Undo
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.moves import legal_moves, play
from samedeal_engine.rules import GAMES
from samedeal_engine.solitaire import Solitaire
from samedeal_engine.solver.solver import Solver
from samedeal_server.features.deals.solver_verdicts import LETTERS, judge
from tests.support.lines import winning_line
from tests.support.mistakes import losing_move


def careless_game(rules, start, rng):
    game, actions, boards = Solitaire(rules, start), [], [start]
    for _ in range(40):
        moves = list(legal_moves(rules, game.board))
        choices = [rng.choice(moves)] * 12 if moves else []
        actions.append(rng.choice([*choices, *[Undo()] * 4 * game.can_undo, Restart()]))
        game.apply(actions[-1])
        boards.append(game.board)
    return actions, boards


@pytest.mark.parametrize("game", ["bakers-game", "munger"])
def test_bisecting_agrees_with_a_search_of_every_position(game):
    rules, (deal, line) = GAMES[game], winning_line(game)
    opening = msgspec.convert(line[: losing_move(game)[0]], list[Move | Draw])
    start, letters = play(rules, lay_out(rules, Deal(**deal)), *opening), set()
    for seed in range(3):
        actions, boards = careless_game(rules, start, random.Random(seed))
        solver = Solver(rules)
        expected = "".join(LETTERS[solver.solve(board, 100_000).verdict] for board in boards)
        assert judge(rules, start, actions, is_proven=False) == expected
        letters |= set(expected)

        hurried = judge(rules, start, actions, is_proven=True, budget=1)
        assert all(got in (true, "u") for got, true in zip(hurried, expected, strict=True))
        assert (hurried[0], "u" in hurried) == ("w", True)
    assert letters == {"w", "l"}
