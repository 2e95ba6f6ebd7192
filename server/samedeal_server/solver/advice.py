"""Help for a player: the next move of a win, and the move that lost a game."""

from collections import deque
from typing import Final, Literal

from msgspec import Struct
from msgspec.structs import replace

from samedeal_server.game.actions import Action, Draw, Move, Restart, Undo
from samedeal_server.game.auto_play import safe_source
from samedeal_server.game.board import Board, is_won
from samedeal_server.game.deals import Deal, lay_out
from samedeal_server.game.moves import play
from samedeal_server.game.rules import Rules
from samedeal_server.solver.search import Verdict
from samedeal_server.solver.solver import Solver

BUDGET: Final = 100_000
"""States for one hint or one whole analysis."""
REMEMBERED_LINES: Final = 256


class Hint(Struct, frozen=True):
    verdict: Verdict
    action: Move | Draw | None = None
    """None unless the game is winnable and not yet won."""


class Analysis(Struct, frozen=True):
    verdict: Literal["lost_at", "winnable", "never_winnable", "unknown"]
    move: int | None
    """For `lost_at`: the action's number from 1, undos and restarts counted."""
    message: str


class HintedLines:
    """The latest wins that hints have started on.

    Searches from two neighbouring boards may each begin by moving to the other. Keeping to a line
    once found is what makes hints reach the win, and every hint after the first is then free.
    """

    def __init__(self) -> None:
        self._lines: deque[dict[bytes, Move | Draw]] = deque(maxlen=REMEMBERED_LINES)

    def add(self, rules: Rules, board: Board, line: list[Move | Draw]) -> None:
        next_actions = {}
        for action in line:
            next_actions[_key(rules, board)] = action
            board = play(rules, board, action)
        self._lines.appendleft(next_actions)

    def next_action(self, rules: Rules, board: Board) -> Move | Draw | None:
        key = _key(rules, board)
        return next((line[key] for line in self._lines if key in line), None)


def hint(rules: Rules, deal: Deal, actions: list[Action], lines: HintedLines | None = None) -> Hint:
    """For hints that lead to the win when followed in turn, pass the same `lines` each time."""
    lines = lines or HintedLines()
    _, board = _boards_in_force(rules, deal, actions)[-1]
    # Lines assume auto-play. For a player without it, hints first make its moves one by one.
    source = safe_source(rules, board.piles)
    settled = play(rules, board, Move(source, "f", auto=True)) if source else board
    action = lines.next_action(rules, settled)
    if action is None:
        outcome = Solver(rules).solve(settled, BUDGET)
        if outcome.verdict != "winnable":
            return Hint(outcome.verdict)
        if outcome.line:
            lines.add(rules, settled, outcome.line)
            action = outcome.line[0]
    if source:
        return Hint("winnable", Move(source, "f", 1))
    return Hint("winnable", action and replace(action, auto=False))


def analyse(rules: Rules, deal: Deal, actions: list[Action]) -> Analysis:
    """Walks back from the end, so that each proof of a loss shortens the next."""
    solver, budget = Solver(rules), BUDGET
    lost_after = None
    for number, board in reversed(_boards_in_force(rules, deal, actions)):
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


def _boards_in_force(rules: Rules, deal: Deal, actions: list[Action]) -> list[tuple[int, Board]]:
    """The deal as number 0, then the board after each action that was not taken back."""
    boards = [(0, lay_out(rules, deal))]
    for number, action in enumerate(actions, start=1):
        if isinstance(action, Undo):
            boards.pop()
        elif isinstance(action, Restart):
            del boards[1:]
        else:
            boards.append((number, play(rules, boards[-1][1], action)))
    return boards


def _key(rules: Rules, board: Board) -> bytes:
    redeals = 0 if rules.redeals is None else board.redeals_used
    return b"\xff".join([rules.id.encode(), bytes([redeals]), *board.piles.values()])
