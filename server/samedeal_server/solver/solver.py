"""The search, fitted to a rule set."""

from samedeal_server.game.board import Board
from samedeal_server.game.rules import Rules
from samedeal_server.solver.cell_games import CellGame
from samedeal_server.solver.line import Line
from samedeal_server.solver.search import Outcome, Search
from samedeal_server.solver.stock_games import StockGame


class Solver:
    """For the boards of one deal: what it proves about one speeds up the next."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._search = Search(StockGame(rules)) if rules.draw else Search(CellGame(rules))

    def solve(self, board: Board, budget: int) -> Outcome:
        """`budget` is the number of states after which the verdict is `unknown`."""
        return self._search.solve(Line(self._rules, board), budget)
