"""Chooses and runs the searches that suit a rule set."""

from msgspec.structs import replace

from samedeal_engine.board import Board
from samedeal_engine.rules import Rules
from samedeal_engine.solver.cell_games import CellGame
from samedeal_engine.solver.line_builder import LineBuilder
from samedeal_engine.solver.search import Outcome, Search
from samedeal_engine.solver.stock_games import StockGame


class Solver:
    """Solves the boards of one deal. What it proves about one board speeds up the next."""

    def __init__(self, rules: Rules) -> None:
        _check_supported(rules)
        self._rules = rules
        self._full = Search(StockGame(rules)) if rules.draw else Search(CellGame(rules))
        self._hasty = None if rules.draw else Search(CellGame(rules, hasty=True))

    def look_for_win(self, board: Board, budget: int) -> Outcome:
        """Runs only the quickest search, for callers who need no proof of a loss."""
        outcome = (self._hasty or self._full).solve(LineBuilder(self._rules, board), budget)
        return replace(outcome, verdict="unknown") if outcome.verdict == "lost" else outcome

    def solve(self, board: Board, budget: int) -> Outcome:
        """Finds a win or proves a loss. After `budget` states, the verdict is `unknown`."""
        spent = 0
        if self._hasty:
            outcome = self._hasty.solve(LineBuilder(self._rules, board), budget)
            if outcome.verdict != "lost":
                return outcome
            spent = outcome.states
        outcome = self._full.solve(LineBuilder(self._rules, board), budget - spent)
        return replace(outcome, states=spent + outcome.states)


def _check_supported(rules: Rules) -> None:
    """Refuses rules for which a search would make illegal moves, or call a winnable game lost."""
    if rules.draw and (rules.cells or rules.group != "any" or rules.decks != 1):
        raise ValueError("a game with a stock must have one deck, no cells and the group `any`")
    if not rules.draw and (rules.face_down_rows or rules.reserve or rules.group == "any"):
        raise ValueError("a game without a stock must show every card and limit its groups")
