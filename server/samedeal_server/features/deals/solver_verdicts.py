"""Finds, for every position of a finished game, whether it could still be won.

Undo and restart make the positions a tree. All that leads to a winnable position is winnable, and
all that follows a lost one is lost, so each branch is bisected and few positions are searched.
"""

from bisect import bisect_left
from dataclasses import dataclass, field
from typing import Final

from samedeal_engine.actions import Action, Restart, Undo
from samedeal_engine.board import Board
from samedeal_engine.moves import play
from samedeal_engine.rules import Rules
from samedeal_engine.solver.search import Verdict
from samedeal_engine.solver.solver import Solver

LETTERS: Final[dict[Verdict, str]] = {"winnable": "w", "lost": "l", "unknown": "u"}
"""A game's verdicts are stored as one letter for the deal, and then one for each action."""

BUDGET: Final = 250_000
"""Is the most states that one game's verdicts may generate."""
_SEARCH_BUDGETS: Final = (2_000, 15_000, 80_000)
"""Every branch is tried with each of these in turn, so a hard one cannot use up all the budget."""


@dataclass(eq=False)
class _Position:
    board: Board
    parent: "_Position | None" = None
    children: "list[_Position]" = field(default_factory=list)
    verdict: Verdict = "unknown"
    searched_with: int = 0

    def open_branch(self) -> "list[_Position]":
        """Returns the undecided positions that lead to this one, in the order of play."""
        branch, position = [], self
        while position.verdict != "winnable":
            if position.verdict == "unknown":
                branch.append(position)
            if position.parent is None:
                break
            position = position.parent
        return branch[::-1]

    def decide(self, verdict: Verdict) -> None:
        implied = [self] if verdict != "unknown" else []
        while implied:
            position = implied.pop()
            if position.verdict == "unknown":
                position.verdict = verdict
                before = [position.parent] if position.parent else []
                implied += position.children if verdict == "lost" else before


class _Judge:
    def __init__(self, rules: Rules, budget: int) -> None:
        self._solver, self.budget = Solver(rules), budget

    def bisect(self, branch: list[_Position], states: int) -> None:
        """Searches the end first, as most branches can be won to their end."""
        if not branch or self._verdict(branch[-1], states) == "winnable":
            return
        if branch[-1].verdict == "lost":
            bisect_left(branch, True, key=lambda each: self._verdict(each, states) == "lost")
        bisect_left(branch, True, key=lambda each: self._verdict(each, states) != "winnable")

    def _verdict(self, position: _Position, states: int) -> Verdict:
        states = min(states, self.budget)
        if position.verdict == "unknown" and position.searched_with < states:
            outcome = self._solver.solve(position.board, states)
            self.budget -= outcome.states
            position.searched_with = states
            position.decide(outcome.verdict)
        return position.verdict


def judge(
    rules: Rules, dealt: Board, actions: list[Action], *, is_proven: bool, budget: int = BUDGET
) -> str:
    """Returns the game's verdicts. `is_proven` says that the deal is known to be winnable."""
    positions = _positions(rules, dealt, actions)
    if is_proven:
        positions[0].decide("winnable")
    # The line that stood at the end matters most.
    ends = dict.fromkeys([positions[-1], *(each for each in positions if not each.children)])
    searches = _Judge(rules, budget)
    for states in _SEARCH_BUDGETS:
        for end in ends:
            if searches.budget > 0:
                searches.bisect(end.open_branch(), states)
    return "".join(LETTERS[position.verdict] for position in positions)


def _positions(rules: Rules, dealt: Board, actions: list[Action]) -> list[_Position]:
    """Returns the deal, and the position after each action."""
    positions = [_Position(dealt)]
    for action in actions:
        before = positions[-1]
        if isinstance(action, Restart):
            after = positions[0]
        elif isinstance(action, Undo):
            assert before.parent is not None
            after = before.parent
        else:
            board = play(rules, before.board, action)
            after = next((each for each in before.children if each.board == board), before)
            if after is before:
                before.children.append(after := _Position(board, before))
        positions.append(after)
    return positions
