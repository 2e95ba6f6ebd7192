"""The games with cells, where every card is face up, as a space to search."""

from collections.abc import Iterator

from samedeal_engine.actions import Move
from samedeal_engine.board import Board
from samedeal_engine.cards import Pile
from samedeal_engine.moves import card_by_card
from samedeal_engine.rules import Rules
from samedeal_engine.solver.cell_cost import CellCost
from samedeal_engine.solver.cell_steps import OFF_TABLEAU, Position, Step, StepFinder
from samedeal_engine.solver.home import Home, Homes
from samedeal_engine.solver.line_builder import LineBuilder


class CellGame:
    def __init__(self, rules: Rules, *, hasty: bool = False) -> None:
        self._rules = rules
        self._homes = Homes(rules)
        self._steps = StepFinder(rules, hasty=hasty)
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
        for step in self._steps.find(position):
            yield step, _after(position, step)

    def play(self, step: Step, line: LineBuilder) -> None:
        rules, lift = self._rules, step.lift
        target = "f" if step.target == OFF_TABLEAU else rules.tableau_piles[step.target]
        for _ in range(step.parked):
            line.move(target, "c")
        if lift.source == OFF_TABLEAU:
            held = bytes([lift.card])
            line.move(next(c for c in rules.cell_piles if line.board.piles[c] == held), target)
            return
        source, home = rules.tableau_piles[lift.source], line.board.cards_home
        for _ in range(lift.parked):
            line.move(source, "c")
        if line.board.cards_home > home:  # Auto-play took the card as it was uncovered.
            return
        if rules.group == "single":
            _move_card_by_card(line, source, target, lift.count)
        else:
            line.move(source, target, lift.count)


def _after(position: Position, step: Step) -> Position:
    piles, cells, home = position.piles.copy(), position.cells, position.home
    lift, target = step.lift, step.target
    if step.parked:
        cells += piles[target][-step.parked :]
        piles[target] = piles[target][: -step.parked]
    if lift.source == OFF_TABLEAU:
        moved = bytes([lift.card])
        cells = cells.replace(moved, b"", 1)
    else:
        pile = piles[lift.source]
        end = len(pile) - lift.parked
        moved = pile[end - lift.count : end]
        cells += pile[end:]
        piles[lift.source] = pile[: end - lift.count]
    if target == OFF_TABLEAU:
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


def _move_card_by_card(line: LineBuilder, source: str, target: str, count: int) -> None:
    for move in card_by_card(line.rules, line.board, Move(source, target, count)):
        if line.board.piles[move.source]:  # Auto-play may have taken the card from its cell.
            line.move(move.source, move.target)
