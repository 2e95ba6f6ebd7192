"""The games with a stock, played with every face-down card known.

Draws are made only as part of a step that plays the card drawn, and a sequence is split only to
free a card for its foundation. Neither loses a win: draws can always be put off, and a split
merely swaps which of two cards of one rank and colour is uncovered.
"""

from collections.abc import Iterator
from typing import Final

from msgspec import Struct

from samedeal_engine.board import Board, redeals_left
from samedeal_engine.cards import FACE_DOWN, KING, Card, Pile, rank, turned_over
from samedeal_engine.rules import Rules
from samedeal_engine.solver.building import cards_taken
from samedeal_engine.solver.home import Home, Homes
from samedeal_engine.solver.line_builder import LineBuilder
from samedeal_engine.solver.stock_cost import StockCost

_FOUNDATION: Final = -1
_RESERVE: Final = -2
_WASTE: Final = -3
_KINGS: Final = tuple(card for card in range(52) if rank(card) == KING)


class Position(Struct, gc=False):
    piles: list[Pile]
    reserve: Pile
    """Holds the reserve with every card face up."""
    talon: Pile
    """Holds the waste and then the stock, face up, in the order of drawing."""
    drawn: int
    """Is the number of the talon's cards that are in the waste."""
    redeals: int | None
    home: Home


class Step(Struct, gc=False):
    source: int
    target: int
    count: int = 1
    draws: int = 0


class StockGame:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._homes = Homes(rules)
        self._taken = cards_taken(rules)
        self._cost = StockCost(rules)

    def position(self, board: Board) -> Position:
        piles, rules = board.piles, self._rules
        return Position(
            [piles[name] for name in rules.tableau_piles],
            bytes(card & ~FACE_DOWN for card in piles.get("reserve", b"")),
            piles["waste"] + turned_over(piles["stock"]),
            len(piles["waste"]),
            redeals_left(rules, board),
            self._homes.of(board),
        )

    def key(self, position: Position) -> bytes:
        drawn, talon = position.drawn, position.talon
        if position.redeals is None and (drawn % self._rules.draw == 0 or drawn == len(talon)):
            drawn = 0  # Every pass through the stock reaches this point, so it equals the start.
        counts = bytes([len(position.reserve), drawn, position.redeals or 0])
        return b"\xff".join([*sorted(position.piles), talon, counts])

    def cost(self, position: Position) -> float:
        if not position.home.missing:
            return 0
        cost = self._cost.of_table(position.piles, position.reserve, position.home)
        return cost + self._cost.of_talon(position.talon, position.drawn, position.redeals)

    def steps(self, position: Position) -> Iterator[tuple[Step, Position]]:
        targets = self._targets(position)
        yield from self._from_tableau(position, targets)
        reserve, talon = position.reserve, position.talon
        for target in targets.get(reserve[-1], ()) if reserve else ():
            after = _copy(position)
            after.reserve = reserve[:-1]
            yield Step(_RESERVE, target), self._put_down(after, reserve[-1:], target)
        for draws, drawn, redeals in self._waste_tops(position):
            card = talon[drawn - 1]
            goes_by_itself = self._rules.auto_from_waste and card in position.home.safe
            for target in [_FOUNDATION] if goes_by_itself else targets.get(card, ()):
                after = _copy(position)
                after.talon = talon[: drawn - 1] + talon[drawn:]
                after.drawn, after.redeals = drawn - 1, redeals
                step = Step(_WASTE, target, 0 if goes_by_itself else 1, draws)
                yield step, self._put_down(after, bytes([card]), target)
            if goes_by_itself:
                break

    def play(self, step: Step, line: LineBuilder) -> None:
        names = dict(enumerate(self._rules.tableau_piles))
        names |= {_FOUNDATION: "f", _RESERVE: "reserve", _WASTE: "waste"}
        for _ in range(step.draws):
            line.draw()
        if step.count:
            line.move(names[step.source], names[step.target], step.count)

    def _targets(self, position: Position) -> dict[Card, list[int]]:
        """Returns where each card could go, if it were free to move."""
        targets = {card: [_FOUNDATION] for card in position.home.wanted}
        for index, pile in enumerate(position.piles):
            if pile:
                for card in self._taken[pile[-1]]:
                    targets.setdefault(card, []).append(index)
        if b"" in position.piles:
            for card in _KINGS if self._rules.empty_pile == "king" else range(52):
                targets.setdefault(card, []).append(position.piles.index(b""))
        return targets

    def _from_tableau(
        self, position: Position, targets: dict[Card, list[int]]
    ) -> Iterator[tuple[Step, Position]]:
        for source, pile in enumerate(position.piles):
            for start in reversed(range(len(pile))):
                card, count = pile[start], len(pile) - start
                splits = start > 0 and card in self._taken[pile[start - 1]]
                for target in targets.get(card, ()):
                    if target == _FOUNDATION:
                        useful = count == 1
                    elif splits:
                        useful = pile[start - 1] in position.home.wanted
                    else:
                        useful = start > 0 or bool(position.piles[target])
                    if useful:
                        after = _copy(position)
                        after.piles[source] = _turned_up(pile[:start])
                        yield (
                            Step(source, target, count),
                            self._put_down(after, pile[start:], target),
                        )
                if not splits:
                    break

    def _waste_tops(self, position: Position) -> Iterator[tuple[int, int, int | None]]:
        """Yields the draws, the waste's size and the redeals left, for each card a draw shows."""
        size, drawn, redeals = len(position.talon), position.drawn, position.redeals
        shown = set()
        draws = 0
        while size:
            # Reaching the same card on a later pass would only cost a redeal.
            if drawn and drawn not in shown:
                shown.add(drawn)
                yield draws, drawn, redeals
            if drawn < size:
                drawn = min(drawn + self._rules.draw, size)
            elif redeals == 0 or 0 in shown:
                return
            else:
                shown.add(0)
                drawn, redeals = 0, redeals and redeals - 1
            draws += 1

    def _put_down(self, position: Position, cards: Pile, target: int) -> Position:
        """Puts the cards on the target and auto-plays, changing the position in place."""
        piles, home = position.piles, position.home
        if target == _FOUNDATION:
            home = home.after(cards[0])
        else:
            piles[target] += cards
        while home.safe:
            before = home
            for index, pile in enumerate(piles):
                if pile and pile[-1] in home.safe:
                    piles[index], home = _turned_up(pile[:-1]), home.after(pile[-1])
            reserve, talon, drawn = position.reserve, position.talon, position.drawn
            if reserve and reserve[-1] in home.safe:
                position.reserve, home = reserve[:-1], home.after(reserve[-1])
            if drawn and self._rules.auto_from_waste and talon[drawn - 1] in home.safe:
                position.talon, position.drawn = talon[: drawn - 1] + talon[drawn:], drawn - 1
                home = home.after(talon[drawn - 1])
            if home is before:
                break
        position.home = home
        return position


def _copy(old: Position) -> Position:
    return Position(old.piles.copy(), old.reserve, old.talon, old.drawn, old.redeals, old.home)


def _turned_up(pile: Pile) -> Pile:
    return pile[:-1] + turned_over(pile[-1:]) if pile and pile[-1] & FACE_DOWN else pile
