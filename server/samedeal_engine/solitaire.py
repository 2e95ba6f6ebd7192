"""One player's game: the move function with a history, for undo and restart.

The history is a stack of packed inverse moves, since thousands of boards would take megabytes.
An inverse is, for each pile that changed, its former cards followed by two bytes (how many, and
which pile), and then two more: the number of piles and whether a redeal was used. So it reads
from its end.
"""

from collections.abc import Iterable

from samedeal_engine.actions import Action, Draw, IllegalMove, Move, Undo
from samedeal_engine.board import Board, changed_piles
from samedeal_engine.moves import play
from samedeal_engine.rules import Rules


class Solitaire:
    __slots__ = ("_dealt", "_history", "_resumed", "board", "rules")

    def __init__(self, rules: Rules, dealt: Board, so_far: Iterable[Action] = ()) -> None:
        """Starts from the dealt board, or resumes after the accepted actions in `so_far`."""
        self.rules, self._dealt = rules, dealt
        self._history = bytearray()
        # The inverses of these actions are built only when an undo needs them, which halves the
        # work of resuming games after a server restart.
        self._resumed = not_taken_back(so_far)
        self.board = play(rules, dealt, *self._resumed)

    @property
    def can_undo(self) -> bool:
        return bool(self._history or self._resumed)

    def apply(self, action: Action) -> list[str]:
        """Plays the action and names the piles that changed. `IllegalMove` changes nothing."""
        before = self.board
        if isinstance(action, (Move, Draw)):
            self.board = play(self.rules, before, action)
            return self._push_inverse(before)
        if isinstance(action, Undo):
            if not self.can_undo:
                raise IllegalMove("there is nothing to undo")
            if not self._history:
                self._replay_resumed()
            self.board = self._pop_inverse()
        else:
            self.board = self._dealt
            self._history.clear()
            self._resumed.clear()
        return changed_piles(before, self.board)

    def _replay_resumed(self) -> None:
        self.board, resumed, self._resumed = self._dealt, self._resumed, []
        for action in resumed:
            self.apply(action)

    def _push_inverse(self, before: Board) -> list[str]:
        history, changed = self._history, changed_piles(before, self.board)
        for name in changed:
            cards = before.piles[name]
            history += cards
            history.append(len(cards))
            history.append(self.rules.piles.index(name))
        history.append(len(changed))
        history.append(self.board.redeals_used - before.redeals_used)
        return changed

    def _pop_inverse(self) -> Board:
        history, piles = self._history, self.board.piles.copy()
        redealt, changed = history.pop(), history.pop()
        for _ in range(changed):
            name, count = self.rules.piles[history.pop()], history.pop()
            start = len(history) - count
            piles[name] = bytes(history[start:])
            del history[start:]
        return Board(piles, self.board.redeals_used - redealt)


def not_taken_back(actions: Iterable[Action]) -> list[Move | Draw]:
    """Returns the moves and draws that no undo or restart took back."""
    line: list[Move | Draw] = []
    for action in actions:
        if isinstance(action, (Move, Draw)):
            line.append(action)
        elif isinstance(action, Undo):
            line.pop()
        else:
            line.clear()
    return line
