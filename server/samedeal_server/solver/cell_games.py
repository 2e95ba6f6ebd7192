"""The games with cells, where every card is face up.

A card is *parked* in a cell only as part of a step that needs it out of the way: to uncover the
card that moves, or the place it moves to. That loses no win, since parking can always be put off
until then. A sequence moves whole for the same reason: its upper cards can be parked later.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Final

from msgspec import Struct

from samedeal_server.game.board import Board
from samedeal_server.game.cards import KING, Card, Pile, rank
from samedeal_server.game.rules import Rules
from samedeal_server.solver.building import cards_taken
from samedeal_server.solver.cell_cost import CellCost
from samedeal_server.solver.home import Home, Homes
from samedeal_server.solver.line import Line

_OFF_TABLEAU: Final = -1
"""In place of a pile's index: a cell as the source, the foundation as the target."""


class Position(Struct, gc=False):
    piles: list[Pile]
    cells: Pile
    home: Home


class Lift(Struct, gc=False):
    """`count` cards led by `card`, which can leave `source` once `parked` cards are off them."""

    card: Card
    source: int
    parked: int = 0
    count: int = 1


class Step(Struct, gc=False):
    lift: Lift
    target: int
    parked: int = 0
    """How many cards are first taken off the target."""


class CellGame:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._homes = Homes(rules)
        self._taken = cards_taken(rules)
        self._starters = tuple(
            card for card in range(52) if rules.empty_pile == "any" or rank(card) == KING
        )
        self._cost = CellCost(rules)

    def position(self, board: Board) -> Position:
        piles, rules = board.piles, self._rules
        cells = b"".join(piles[name] for name in rules.cell_piles)
        return Position([piles[name] for name in rules.tableau_piles], cells, self._homes.of(board))

    def key(self, position: Position) -> bytes:
        return b"\xff".join([*sorted(position.piles), bytes(sorted(position.cells))])

    def cost(self, position: Position) -> float:
        return self._cost.of(position.piles, position.cells, position.home)

    def steps(self, position: Position) -> Iterator[tuple[Step, Position]]:
        for step in self._choices(position):
            yield step, _after(position, step)

    def play(self, step: Step, line: Line) -> None:
        rules, lift = self._rules, step.lift
        target = "f" if step.target == _OFF_TABLEAU else rules.tableau_piles[step.target]
        for _ in range(step.parked):
            line.move(target, "c")
        if lift.source == _OFF_TABLEAU:
            held = bytes([lift.card])
            line.move(next(c for c in rules.cell_piles if line.board.piles[c] == held), target)
            return
        source, home = rules.tableau_piles[lift.source], line.board.cards_home
        for _ in range(lift.parked):
            line.move(source, "c")
        if line.board.cards_home > home:  # auto-play took the card as it was uncovered
            return
        if rules.group == "single":
            _move_card_by_card(line, source, target, lift.count)
        else:
            line.move(source, target, lift.count)

    def _choices(self, position: Position) -> Iterator[Step]:
        piles, home = position.piles, position.home
        free = self._rules.cells - len(position.cells)
        lifts: defaultdict[Card, list[Lift]] = defaultdict(list)
        for card in dict.fromkeys(position.cells):
            lifts[card].append(Lift(card, _OFF_TABLEAU))
            if card in home.wanted:
                yield Step(lifts[card][0], _OFF_TABLEAU)

        reaches = []
        for index, pile in enumerate(piles):
            reach = free
            for depth, card in enumerate(pile[: -free - 2 : -1]):
                if card in home.wanted:
                    yield Step(Lift(card, index, depth), _OFF_TABLEAU)
                    if card in home.safe:  # uncovering it sends it home, so digging ends above it
                        reach = depth - 1
                        break
            reaches.append(reach)
            self._add_lifts(lifts, index, pile, reach)

        first_empty = piles.index(b"") if b"" in piles else None
        for index, pile in enumerate(piles):
            if pile or index == first_empty:
                for parked in range(min(reaches[index], len(pile)) + 1):
                    yield from self._landings(piles, lifts, index, parked, free - parked)

    def _add_lifts(
        self, lifts: defaultdict[Card, list[Lift]], index: int, pile: Pile, reach: int
    ) -> None:
        parked, above = 0, None
        for depth, card in enumerate(reversed(pile)):
            if above not in self._taken[card]:
                parked = depth
                if parked > reach:
                    return
            lifts[card].append(Lift(card, index, parked, depth - parked + 1))
            above = card

    def _landings(
        self, piles: list[Pile], lifts: dict[Card, list[Lift]], target: int, parked: int, free: int
    ) -> Iterator[Step]:
        """The steps onto one pile, once `parked` cards are off it and `free` cells are left."""
        pile = piles[target]
        kept = len(pile) - parked
        for card in self._taken[pile[kept - 1]] if kept else self._starters:
            if card in pile[kept + 1 :]:
                yield Step(Lift(card, _OFF_TABLEAU), target, parked)
            for lift in lifts.get(card, ()):
                room = free - lift.parked + 1
                if room < 1 or lift.source == target:
                    continue
                if lift.count > room and self._rules.group == "cells_and_piles":
                    room <<= piles.count(b"") - (not pile)
                if lift.count <= room:
                    yield Step(lift, target, parked)


def _after(position: Position, step: Step) -> Position:
    piles, cells, home = position.piles.copy(), position.cells, position.home
    lift, target = step.lift, step.target
    if step.parked:
        cells += piles[target][-step.parked :]
        piles[target] = piles[target][: -step.parked]
    if lift.source == _OFF_TABLEAU:
        moved = bytes([lift.card])
        cells = cells.replace(moved, b"", 1)
    else:
        pile = piles[lift.source]
        end = len(pile) - lift.parked
        moved = pile[end - lift.count : end]
        cells += pile[end:]
        piles[lift.source] = pile[: end - lift.count]
    if target == _OFF_TABLEAU:
        home = home.after(lift.card)
    else:
        piles[target] += moved
    return _auto_played(piles, cells, home) if home.safe else Position(piles, cells, home)


def _auto_played(piles: list[Pile], cells: Pile, home: Home) -> Position:
    while True:
        before = home
        for index, pile in enumerate(piles):
            if pile and pile[-1] in home.safe:
                piles[index], home = pile[:-1], home.after(pile[-1])
        for card in cells:
            if card in home.safe:
                cells, home = cells.replace(bytes([card]), b"", 1), home.after(card)
        if home is before:
            return Position(piles, cells, home)


def _move_card_by_card(line: Line, source: str, target: str, count: int) -> None:
    cells = [name for name in line.rules.cell_piles if not line.board.piles[name]][: count - 1]
    for cell in cells:
        line.move(source, cell)
    line.move(source, target)
    for cell in reversed(cells):
        if line.board.piles[cell]:  # unless auto-play has taken it
            line.move(cell, target)
