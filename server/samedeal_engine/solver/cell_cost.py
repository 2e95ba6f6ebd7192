"""Estimates how far a position with cells is from a win. The weights were found by trial."""

from itertools import pairwise
from typing import Final

from samedeal_engine.cards import KING, Pile, rank, suit
from samedeal_engine.rules import Rules
from samedeal_engine.solver.building import cards_taken
from samedeal_engine.solver.home import Home

_NOT_HOME: Final = 4.7
_USED_CELL: Final = 5.5
_WAIT_IN_CELL: Final = 0.25
"""Is the cost of each card that has to go home before a card in a cell can."""
_COVERING: Final = (0.8, 0.35, 0.1)
"""Holds the cost of covering a card that its foundation wants now, next, or after that."""
_OUTSIDE_BASE_RUN: Final = 1.1
_BREAK: Final = 2.2
_NO_KING_AT_BASE: Final = 5.0
_ABOVE_LOWER_CARD: Final = 1.0
"""Applies only with one deck. With two, the lower card may well be needed later."""


class _FoundationCosts:
    """The costs that depend on the foundations."""

    def __init__(self, home: Home) -> None:
        self.waits = [(card // 4 - home.heights[suit(card)]) % KING for card in range(52)]
        self.piles: dict[Pile, float] = {}


class CellCost:
    """A cost function that caches the cost of each pile, because most steps change only two."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._taken = cards_taken(rules)
        self._disorders: dict[Pile, float] = {}
        self._by_home: dict[Home, _FoundationCosts] = {}

    def of(self, piles: list[Pile], cells: Pile, home: Home) -> float:
        costs = self._by_home.get(home) or self._by_home.setdefault(home, _FoundationCosts(home))
        waits, known = costs.waits, costs.piles
        total = _NOT_HOME * home.missing
        for card in cells:
            total += _USED_CELL + _WAIT_IN_CELL * waits[card]
        for pile in piles:
            cost = known.get(pile)
            if cost is None:
                cost = known[pile] = self._of_pile(pile, waits)
            total += cost
        return total

    def _of_pile(self, pile: Pile, waits: list[int]) -> float:
        cost = self._disorders.get(pile)
        if cost is None:
            cost = self._disorders[pile] = self._disorder(pile)
        soon = len(_COVERING)
        for depth, card in enumerate(reversed(pile)):
            if waits[card] < soon:
                cost += depth * _COVERING[waits[card]]
        return cost

    def _disorder(self, pile: Pile) -> float:
        if not pile:
            return 0
        in_base_run = rank(pile[0]) == KING or self._rules.empty_pile == "any"
        cost = 0 if rank(pile[0]) == KING else _NO_KING_AT_BASE
        lowest = pile[0] // 4
        for below, card in pairwise(pile):
            if card not in self._taken[below]:
                cost += _BREAK
                in_base_run = False
            if not in_base_run:
                cost += _OUTSIDE_BASE_RUN
            if card // 4 <= lowest:
                lowest = card // 4
            elif self._rules.decks == 1:
                cost += _ABOVE_LOWER_CARD
        return cost
