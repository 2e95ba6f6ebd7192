"""A simulated player of the games with a stock, who sees only the view and never undoes.

It takes the most attractive move, with enough chance mixed in that no two tries are alike.
"""

from collections.abc import Iterator
from random import Random
from typing import Final

from samedeal_engine.board import Board, is_won, redeals_left
from samedeal_engine.cards import KING, Pile, rank
from samedeal_engine.moves import run_length
from samedeal_engine.rules import FOUNDATIONS, Rules
from samedeal_engine.solver.building import cards_taken
from samedeal_engine.solver.line_builder import LineBuilder
from samedeal_engine.view import seen

Plan = tuple[tuple[str, str, int], ...]
"""Holds the moves to make in a row, each as a source, a target and a count."""

_UNCOVER: Final = 3.0
_FROM_RESERVE: Final = 3.0
_TO_FOUNDATION: Final = 1.2
_FROM_WASTE: Final = 1.8
_CHANCE: Final = 2.0
"""Is the most that chance adds to a move's appeal. A draw has no appeal of its own."""
_MAX_IDLE_DRAWS: Final = 30
"""The player gives up after this many draws in a row, which is three passes or more."""


def try_to_win(rules: Rules, board: Board, chance: Random) -> LineBuilder:
    line = LineBuilder(rules, board)
    idle_draws = 0
    while idle_draws < _MAX_IDLE_DRAWS and not is_won(rules, line.board):
        piles = {name: seen(pile) for name, pile in line.board.piles.items()}
        can_draw = piles["stock"] or (piles["waste"] and redeals_left(rules, line.board) != 0)
        options = [*_options(rules, piles), *([(0.0, ())] if can_draw else [])]
        if not options:
            break
        _, plan = max(options, key=lambda option: option[0] + _CHANCE * chance.random())
        home = line.board.cards_home
        if plan:
            line.move(*plan[0])
        else:
            line.draw()
        # The second move is left out if auto-play has already made it.
        if len(plan) > 1 and line.board.cards_home == home:
            line.move(*plan[1])
        idle_draws = 0 if plan or line.board.cards_home > home else idle_draws + 1
    return line


def _options(rules: Rules, piles: dict[str, Pile]) -> Iterator[tuple[float, Plan]]:
    taken = cards_taken(rules)
    wanted = [len(piles[name]) * 4 + index for index, name in enumerate(FOUNDATIONS)]
    places = {}
    empty = None
    for name in rules.tableau_piles:
        if pile := piles[name]:
            for card in taken[pile[-1]]:
                places[card] = name
        else:
            empty = name

    for source in rules.sources:
        if not (pile := piles[source]):
            continue
        appeal = {"waste": _FROM_WASTE, "reserve": _FROM_RESERVE}.get(source)
        count = 1 if appeal else run_length(rules, pile)
        if pile[-1] in wanted:
            yield (appeal or _UNCOVER) if count == 1 else _TO_FOUNDATION, ((source, "f", 1),)
        target = places.get(pile[-count])
        if rank(pile[-count]) == KING and (appeal or count < len(pile)):
            target = empty
        if target:
            yield appeal or _UNCOVER, ((source, target, count),)
        for above in range(1, count):
            if pile[-above - 1] in wanted and pile[-above] in places:
                yield _TO_FOUNDATION, ((source, places[pile[-above]], above), (source, "f", 1))
