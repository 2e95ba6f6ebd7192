"""Estimates how far a position with a stock is from a win. The weights were found by trial."""

from typing import Final

from samedeal_engine.cards import FACE_DOWN, KING, Pile, rank
from samedeal_engine.rules import Rules
from samedeal_engine.solver.building import cards_taken
from samedeal_engine.solver.home import Home

_NOT_HOME: Final = 1.0
_BREAK: Final = 3.0
_NO_KING_AT_BASE: Final = 1.0
_IN_RESERVE: Final = 3.0
_IN_TALON: Final = 1.0
_LAST_WASTE: Final = 2.0
"""Is the cost of each card in a waste that will not be turned over again."""
_NO_REDEAL: Final = 6.0
_ABOVE_OWN_SUIT: Final = 1.5
"""Is the cost of each card above a lower one of its suit, which has to go home before it."""


class StockCost:
    def __init__(self, rules: Rules) -> None:
        self._taken = cards_taken(rules)
        self._disorders: dict[Pile, float] = {}
        self._blocks: dict[Pile, int] = {}

    def of_table(self, piles: list[Pile], reserve: Pile, home: Home) -> float:
        total = _NOT_HOME * home.missing + _IN_RESERVE * len(reserve)
        for pile in piles:
            cost = self._disorders.get(pile)
            if cost is None:
                cost = self._disorders[pile] = self._disorder(pile)
            total += cost
        return total + _ABOVE_OWN_SUIT * self._blocking(reserve)

    def of_talon(self, talon: Pile, drawn: int, redeals: int | None) -> float:
        cost = _IN_TALON * len(talon)
        if redeals == 0:
            cost += _NO_REDEAL + _LAST_WASTE * drawn
            cost += _ABOVE_OWN_SUIT * self._blocking(talon[:drawn])
        return cost

    def _disorder(self, pile: Pile) -> float:
        if not pile:
            return 0
        breaks = sum(pile[at] not in self._taken[pile[at - 1]] for at in range(1, len(pile)))
        base = 0 if rank(pile[0]) == KING else _NO_KING_AT_BASE
        return base + _BREAK * breaks + _ABOVE_OWN_SUIT * self._blocking(pile)

    def _blocking(self, pile: Pile) -> int:
        count = self._blocks.get(pile)
        if count is None:
            count, lowest = 0, [FACE_DOWN] * 4
            for card in pile:
                face = card & ~FACE_DOWN
                if face > lowest[face % 4]:
                    count += 1
                else:
                    lowest[face % 4] = face
            self._blocks[pile] = count
        return count
