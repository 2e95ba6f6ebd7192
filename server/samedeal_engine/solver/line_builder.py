"""Builds a line, which is a sequence of actions. The engine checks each action as it is added."""

from samedeal_engine.actions import Draw, Move
from samedeal_engine.auto_play import safe_source
from samedeal_engine.board import Board
from samedeal_engine.moves import play
from samedeal_engine.rules import Rules


class LineBuilder:
    def __init__(self, rules: Rules, board: Board) -> None:
        self.rules = rules
        self.board = board
        self.actions: list[Move | Draw] = []

    def move(self, source: str, target: str, count: int = 1) -> None:
        self._add(Move(source, target, count, auto=True))

    def draw(self) -> None:
        self._add(Draw(auto=True))

    def auto_play(self) -> None:
        """Triggers auto-play, if it has anything to take."""
        if source := safe_source(self.rules, self.board.piles):
            self.move(source, "f")

    def _add(self, action: Move | Draw) -> None:
        self.board = play(self.rules, self.board, action)
        self.actions.append(action)
