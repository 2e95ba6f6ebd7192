"""How far a position with cells looks from a win. The weights were found by trial."""

from itertools import pairwise
from typing import Final

from samedeal_server.game.cards import KING, Pile, rank
from samedeal_server.game.rules import Rules
from samedeal_server.solver.building import cards_taken
from samedeal_server.solver.home import Home

_NOT_HOME: Final = 4.75
_USED_CELL: Final = 3.5
_COVERING: Final = (0.7, 0.3, 0.1)
"""For each card that covers one which its foundation wants now, next, or after that."""
_OUTSIDE_BASE_RUN: Final = 0.9
_BREAK: Final = 1.1
_NO_KING_AT_BASE: Final = 2.5
_ABOVE_LOWER_CARD: Final = 1.0


class CellCost:
    """Most steps change two piles, so the cost of each pile is remembered."""

    def __init__(self, rules: Rules) -> None:
        self._kings_only = rules.empty_pile == "king"
        self._taken = cards_taken(rules)
        self._disorders: dict[Pile, float] = {}
        self._by_home: dict[Home, tuple[dict[int, float], dict[Pile, float]]] = {}

    def of(self, piles: list[Pile], cells: Pile, home: Home) -> float:
        if home not in self._by_home:
            self._by_home[home] = _urgency(home), {}
        urgency, known = self._by_home[home]
        total = _NOT_HOME * home.missing + _USED_CELL * len(cells)
        for pile in piles:
            cost = known.get(pile)
            if cost is None:
                cost = self._disorders.get(pile)
                if cost is None:
                    cost = self._disorders[pile] = self._disorder(pile)
                for depth, card in enumerate(reversed(pile)):
                    if card in urgency:
                        cost += depth * urgency[card]
                known[pile] = cost
            total += cost
        return total

    def _disorder(self, pile: Pile) -> float:
        if not pile:
            return 0
        in_base_run = rank(pile[0]) == KING or not self._kings_only
        cost = 0 if rank(pile[0]) == KING else _NO_KING_AT_BASE
        lowest = pile[0] // 4
        for below, card in pairwise(pile):
            if card not in self._taken[below]:
                cost += _BREAK
                in_base_run = False
            if not in_base_run:
                cost += _OUTSIDE_BASE_RUN
            if card // 4 > lowest:
                cost += _ABOVE_LOWER_CARD
            else:
                lowest = card // 4
        return cost


def _urgency(home: Home) -> dict[int, float]:
    return {
        (card + 4 * wait) % 52: weight
        for card in home.wanted
        for wait, weight in enumerate(_COVERING)
    }
