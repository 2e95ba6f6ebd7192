"""One player's game: the move function with a history, for undo and restart.

The history is a stack of packed inverse moves, since thousands of boards would take megabytes.
An inverse is, for each pile that changed, the cards to put back followed by three bytes (how
many, how many to keep under them, which pile), and then two bytes: the number of piles and
whether a redeal was used. So it reads from its end.
"""

from samedeal_server.game.actions import Action, Draw, IllegalMove, Move, Undo
from samedeal_server.game.board import Board, shared_bottom
from samedeal_server.game.moves import play
from samedeal_server.game.rules import Rules


class Solitaire:
    __slots__ = ("_dealt", "_history", "board", "rules")

    def __init__(self, rules: Rules, dealt: Board) -> None:
        self.rules = rules
        self.board = self._dealt = dealt
        self._history = bytearray()

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def apply(self, action: Action) -> None:
        """Raises `IllegalMove`, and then nothing has changed."""
        if isinstance(action, (Move, Draw)):
            after = play(self.rules, self.board, action)
            self._push_inverse(after)
            self.board = after
        elif isinstance(action, Undo):
            if not self._history:
                raise IllegalMove("there is nothing to undo")
            self.board = self._pop_inverse()
        else:
            self.board = self._dealt
            self._history.clear()

    def _push_inverse(self, after: Board) -> None:
        history, old_piles, new_piles = self._history, self.board.piles, after.piles
        changed = 0
        for index, name in enumerate(self.rules.piles):
            old = old_piles[name]
            if old is not new_piles[name]:
                keep = shared_bottom(old, new_piles[name])
                history += old[keep:]
                history.extend((len(old) - keep, keep, index))
                changed += 1
        history.extend((changed, after.redeals_used - self.board.redeals_used))

    def _pop_inverse(self) -> Board:
        history, piles = self._history, self.board.piles.copy()
        redealt, changed = history.pop(), history.pop()
        for _ in range(changed):
            name, keep, count = self.rules.piles[history.pop()], history.pop(), history.pop()
            start = len(history) - count
            piles[name] = piles[name][:keep] + history[start:]
            del history[start:]
        return Board(piles, self.board.redeals_used - redealt)
