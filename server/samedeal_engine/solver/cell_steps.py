"""The steps that the search may take in a game with cells.

A card is *parked* in a cell only as part of a step that needs it out of the way: to uncover the
card that moves, or the place it moves to. That loses no win, since parking can always be put off
until then. A sequence moves whole for the same reason: its upper cards can be parked later.
"""

from typing import Final

from msgspec import Struct

from samedeal_engine.cards import KING, Card, Pile, rank
from samedeal_engine.rules import Rules
from samedeal_engine.solver.building import cards_taken
from samedeal_engine.solver.home import Home

OFF_TABLEAU: Final = -1
"""Stands in for a pile's index, and means a cell as a source and the foundation as a target."""
_MAX_HASTY_PARKED: Final = 2


class Position(Struct, gc=False):
    piles: list[Pile]
    cells: Pile
    home: Home


class Lift(Struct, gc=False):
    """A group of `count` cards from `card` up, which can leave once `parked` cards are off it."""

    card: Card
    source: int
    parked: int = 0
    count: int = 1


class Step(Struct, gc=False):
    lift: Lift
    target: int
    parked: int = 0
    """Is the number of cards that are first taken off the target."""


Lifts = dict[Card, list[Lift]]


class StepFinder:
    """Lists the steps that can be taken from a position.

    A hasty finder leaves out steps that rarely help, so it wins sooner but proves no loss. It sends
    nearly safe cards home at once, parks few cards in order to build, breaks a sequence only to
    free a card for its foundation, and never moves a whole pile to an empty one.
    """

    def __init__(self, rules: Rules, *, hasty: bool) -> None:
        self._rules = rules
        self._hasty = hasty
        self._taken = cards_taken(rules)
        self._starters = tuple(
            card for card in range(52) if rules.empty_pile == "any" or rank(card) == KING
        )

    def find(self, position: Position) -> list[Step]:
        if self._hasty and (obvious := _obvious_step(position)):
            return [obvious]
        piles, home = position.piles, position.home
        free = self._rules.cells - len(position.cells)
        max_parked = min(free, _MAX_HASTY_PARKED) if self._hasty else free
        lifts = {card: [Lift(card, OFF_TABLEAU)] for card in position.cells}
        steps = [Step(lifts[card][0], OFF_TABLEAU) for card in lifts if card in home.wanted]

        reaches = []
        for index, pile in enumerate(piles):
            reach = max_parked
            for depth, card in enumerate(pile[: -free - 2 : -1]):
                if card in home.wanted:
                    steps.append(Step(Lift(card, index, depth), OFF_TABLEAU))
                    # Uncovering this card sends it home, so parking stops above it.
                    if card in home.safe:
                        reach = min(reach, depth - 1)
                        break
            reaches.append(reach)
            self._add_lifts(lifts, home, index, pile, reach)

        for index, pile in enumerate(piles):
            if pile or index == piles.index(pile):  # One empty pile is as good as another.
                self._add_steps_onto(steps, position, lifts, index, reaches[index], max_parked)
        return steps

    def _add_lifts(self, lifts: Lifts, home: Home, source: int, pile: Pile, reach: int) -> None:
        parked, top = 0, len(pile) - 1
        for at in range(top, -1, -1):
            card = pile[at]
            in_sequence = at > 0 and card in self._taken[pile[at - 1]]
            if not (in_sequence and self._hasty and pile[at - 1] not in home.wanted):
                lifts.setdefault(card, []).append(Lift(card, source, parked, top - at - parked + 1))
            if not in_sequence:
                parked = top - at + 1
                if parked > reach:
                    return

    def _add_steps_onto(
        self,
        steps: list[Step],
        position: Position,
        lifts: Lifts,
        target: int,
        reach: int,
        max_parked: int,
    ) -> None:
        """Adds the steps onto one pile, with up to `reach` of its cards parked first."""
        pile = position.piles[target]
        for parked in range(min(reach, len(pile)) + 1):
            kept = len(pile) - parked
            cards = self._taken[pile[kept - 1]] if kept else self._starters
            if parked and self._hasty and kept and pile[kept] in cards:
                continue
            for card in cards:
                if parked > 1 and card in pile[kept + 1 :]:
                    steps.append(Step(Lift(card, OFF_TABLEAU), target, parked))
                for lift in lifts.get(card, ()):
                    if lift.source != target and lift.parked + parked <= max_parked:
                        step = Step(lift, target, parked)
                        if self._can_carry(position, step) and (
                            kept or not self._only_swaps_piles(position, lift)
                        ):
                            steps.append(step)

    def _can_carry(self, position: Position, step: Step) -> bool:
        room = self._rules.cells - len(position.cells) - step.parked - step.lift.parked + 1
        if step.lift.count > room and self._rules.group == "cells_and_piles":
            room <<= position.piles.count(b"") - (not position.piles[step.target])
        return step.lift.count <= room

    def _only_swaps_piles(self, position: Position, lift: Lift) -> bool:
        if not self._hasty or lift.source == OFF_TABLEAU:
            return False
        return lift.parked + lift.count == len(position.piles[lift.source])


def _obvious_step(position: Position) -> Step | None:
    nearly_safe = position.home.nearly_safe
    for card in position.cells:
        if card in nearly_safe:
            return Step(Lift(card, OFF_TABLEAU), OFF_TABLEAU)
    for index, pile in enumerate(position.piles):
        if pile and pile[-1] in nearly_safe:
            return Step(Lift(pile[-1], index), OFF_TABLEAU)
    return None
