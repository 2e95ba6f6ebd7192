"""Help for a player: the next move of a win, and the move that lost a game."""

from typing import Final, Literal

from msgspec import Struct

from samedeal_engine.actions import Action, Draw, Move, Restart, Undo
from samedeal_engine.board import Board, is_won
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.moves import play
from samedeal_engine.rules import Rules
from samedeal_engine.solver.hinted_lines import HintedLines, IndexedLine, after_auto_play, indexed
from samedeal_engine.solver.search import Verdict
from samedeal_engine.solver.solver import Solver

BUDGET: Final = 100_000
"""Is the most states that one hint or one whole analysis may generate."""


class Hint(Struct, frozen=True):
    verdict: Verdict
    action: Move | Draw | None = None
    """Is None unless the game is winnable and not yet won."""
    line: IndexedLine | None = None
    """Holds the whole win. Further hints must come from `HintedLines`, or they may go in circles.
    """


class Analysis(Struct, frozen=True):
    verdict: Literal["lost_at", "winnable", "never_winnable", "unknown"]
    move: int | None
    """Is the losing action's number from 1, undos and restarts counted, if the verdict has one."""
    message: str


def hint(rules: Rules, deal: Deal, actions: list[Action]) -> Hint:
    _, board = _boards_not_taken_back(rules, deal, actions)[-1]
    if is_won(rules, board):
        return Hint("winnable")
    settled = after_auto_play(rules, board)
    outcome = Solver(rules).solve(settled, BUDGET)
    if outcome.verdict != "winnable":
        return Hint(outcome.verdict)
    line, lines = indexed(rules, settled, outcome.line), HintedLines()
    lines.add(line)
    return Hint("winnable", lines.next_action(rules, board), line)


def analyse(rules: Rules, deal: Deal, actions: list[Action]) -> Analysis:
    """Finds the move that lost the game.

    It walks back from the end, so that each proof of a loss shortens the next.
    """
    solver, budget = Solver(rules), BUDGET
    lost_after = None
    for number, board in reversed(_boards_not_taken_back(rules, deal, actions)):
        if is_won(rules, board):
            return Analysis("winnable", None, "You won this game.")
        outcome = solver.solve(board, budget)
        budget -= outcome.states
        if outcome.verdict == "unknown":
            return _undecided(lost_after)
        if outcome.verdict == "winnable":
            if lost_after is None:
                return Analysis("winnable", None, "The game could still be won when it ended.")
            message = f"The game could be won until move {lost_after}, but not after it."
            return Analysis("lost_at", lost_after, message)
        lost_after = number
    return Analysis("never_winnable", None, "This deal cannot be won, however it is played.")


def _undecided(lost_after: int | None) -> Analysis:
    if lost_after is None:
        return Analysis("unknown", None, "The solver could not tell if a win was still possible.")
    message = f"The game was lost by move {lost_after}. The solver could not tell how much sooner."
    return Analysis("unknown", None, message)


def _boards_not_taken_back(
    rules: Rules, deal: Deal, actions: list[Action]
) -> list[tuple[int, Board]]:
    """Returns the deal as number 0, then the board after each action that was not taken back."""
    boards = [(0, lay_out(rules, deal))]
    for number, action in enumerate(actions, start=1):
        if isinstance(action, Undo):
            boards.pop()
        elif isinstance(action, Restart):
            del boards[1:]
        else:
            boards.append((number, play(rules, boards[-1][1], action)))
    return boards
