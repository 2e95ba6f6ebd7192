"""Proves that a deal can be won, and grades it.

Knowing the face-down cards, the solver wins deals that no player could be expected to. So a deal
with such cards is kept only if a simulated player who cannot see them wins it too.
"""

from random import Random
from typing import Final, Literal

from msgspec import Struct

from samedeal_engine.actions import Draw, Move
from samedeal_engine.board import Board, is_won
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.moves import play
from samedeal_engine.rules import Rules
from samedeal_engine.solver import blind_player
from samedeal_engine.solver.solver import Solver

Grade = Literal["easy", "medium", "hard"]
GRADES: Final[tuple[Grade, ...]] = ("easy", "medium", "hard")

_TRIES: Final = 20
_TRIES_FOR_A_FIRST_WIN: Final = 10


class _Thresholds(Struct, frozen=True):
    states: int = 8_000
    """Is the search's budget. Past it, another seed is the cheaper way to a proof."""
    easy_dives: int = 2
    medium_dives: int = 5
    """Where every card shows, a deal is graded by the dives that the search needed."""
    easy_wins: int = 12
    medium_wins: int = 5
    """With a stock, a deal is graded by how many of its tries the blind player wins."""


_THRESHOLDS: Final = {
    "double-forecell": _Thresholds(states=10_000, easy_dives=10, medium_dives=24),
    "bakers-game": _Thresholds(states=2_000, easy_dives=5, medium_dives=20),
}
"""Every grade must come up often, as the pool proves deals until it has enough of each."""


class ProvenDeal(Struct, frozen=True):
    game: str
    seed: str
    grade: Grade
    line: list[Move | Draw]
    """Holds a win from the deal. Every action in it has auto-play on."""


def prove(rules: Rules, seed: str) -> ProvenDeal | None:
    """Returns None if the deal is lost, undecided within the budget, or never won blind."""
    solver, board = Solver(rules), lay_out(rules, Deal(seed=seed))
    thresholds, grade = _THRESHOLDS.get(rules.id, _Thresholds()), None
    if rules.draw and not (grade := _grade_by_blind_play(thresholds, rules, board)):
        return None
    outcome = solver.look_for_win(board, thresholds.states)
    for action in outcome.line:
        board = play(rules, board, action)
    if not is_won(rules, board):
        return None
    return ProvenDeal(
        rules.id, seed, grade or _grade_by_dives(thresholds, outcome.dives), outcome.line
    )


def _grade_by_blind_play(thresholds: _Thresholds, rules: Rules, board: Board) -> Grade | None:
    chance = Random(0)  # A fixed seed gives a deal the same grade every time.
    wins = 0
    for tried in range(_TRIES):
        if tried == _TRIES_FOR_A_FIRST_WIN and not wins:
            return None
        wins += is_won(rules, blind_player.try_to_win(rules, board, chance).board)
    if wins >= thresholds.easy_wins:
        return "easy"
    return "medium" if wins >= thresholds.medium_wins else "hard"


def _grade_by_dives(thresholds: _Thresholds, dives: int) -> Grade:
    if dives <= thresholds.easy_dives:
        return "easy"
    return "medium" if dives <= thresholds.medium_dives else "hard"
