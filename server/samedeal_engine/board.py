"""The place of every card, face-down ones included. A board is a value: moves make new ones."""

from itertools import compress
from operator import ne

from msgspec import Struct

from samedeal_engine.cards import Pile
from samedeal_engine.rules import Rules


class Board(Struct, frozen=True, gc=False):
    piles: dict[str, Pile]
    redeals_used: int = 0

    @property
    def cards_home(self) -> int:
        piles = self.piles
        return len(piles["fc"]) + len(piles["fd"]) + len(piles["fh"]) + len(piles["fs"])


def is_won(rules: Rules, board: Board) -> bool:
    return board.cards_home == rules.cards


def redeals_left(rules: Rules, board: Board) -> int | None:
    """Returns None if the game has no limit on redeals."""
    return None if rules.redeals is None else rules.redeals - board.redeals_used


def changed_piles(before: Board, after: Board) -> list[str]:
    """Names the piles that differ. All boards of a game keep one order of piles."""
    return [*compress(after.piles, map(ne, before.piles.values(), after.piles.values()))]
