"""Moves that lose a game which could be won."""

from functools import cache

import msgspec

from samedeal_engine.actions import Draw, Move
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.moves import legal_moves, play
from samedeal_engine.rules import GAMES
from samedeal_engine.solver.solver import Solver
from tests.support.lines import winning_line


@cache
def losing_move(game, after=3):
    """How many messages of `winning_line(game)` to send, and then the message that loses."""
    rules, (deal, line) = GAMES[game], winning_line(game)
    board, solver = lay_out(rules, Deal(**deal)), Solver(rules)
    for made, action in enumerate(msgspec.convert(line, list[Move | Draw])):
        for move in legal_moves(rules, board) if made >= after else ():
            if solver.solve(play(rules, board, move), 500).verdict == "lost":
                return made, msgspec.to_builtins(move)
        board = play(rules, board, action)
    raise LookupError(f"no move beside the known line of {game} is quickly proved to lose")
