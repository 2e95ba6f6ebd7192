"""Defines a review, and works out from a game's moves where its time went."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import median
from typing import Final, Literal

from msgspec import Struct

from samedeal_engine.actions import Action, Restart, Undo
from samedeal_server.features.deals.solver_verdicts import LETTERS

MAX_PAUSES: Final = 5
_MIN_PAUSE_MS: Final = 2000
_USUAL_MOVES_IN_A_PAUSE: Final = 2


class ReviewedMove(Struct, frozen=True, gc=False):
    number: int
    """Counts every action from 1, undos and restarts included."""
    text: str
    spent_ms: int
    """Is the time before it."""
    undone: bool
    """A later undo or restart took it back."""
    at_ms: int
    score: int
    cards: list[str]
    """Names the cards that moved, and then those that auto-play sent home."""


class Pause(Struct, frozen=True):
    move: int
    ms: int


class MoveSpan(Struct, frozen=True):
    """The moves from `first` to `last`, and the time that they took."""

    first: int
    last: int
    ms: int


class Stretch(MoveSpan, frozen=True):
    """The game could not be won after any of these moves, or the solver could not tell.

    Move 0 stands for the deal. The time runs until the move that ended it, or the game's last.
    """

    verdict: Literal["lost", "unknown"]


def pauses(moves: Sequence[ReviewedMove]) -> list[Pause]:
    """Returns the longest waits that stand out from this player's pace, longest first."""
    slowest, least = sorted(moves, key=lambda move: -move.spent_ms), _least_pause_ms(moves)
    return [Pause(m.number, m.spent_ms) for m in slowest[:MAX_PAUSES] if m.spent_ms >= least]


def final_pause_ms(moves: Sequence[ReviewedMove], ended_ms: int) -> int:
    """Returns the wait from the last move to the game's end, or 0 unless it stands out."""
    waited = ended_ms - moves[-1].at_ms if moves else 0
    return waited if waited >= _least_pause_ms(moves) else 0


def taken_back(moves: Sequence[ReviewedMove], actions: Sequence[Action]) -> list[MoveSpan]:
    """Returns each run of moves that were taken back, with the undos or restart that did so."""
    grouped = groupby(moves, lambda move: _is_taking_back(move, actions))
    runs = (list(run) for is_taking_back, run in grouped if is_taking_back)
    return [_span(run) for run in runs if any(move.undone for move in run)]


def circles(
    moves: Sequence[ReviewedMove], actions: Sequence[Action], positions: Sequence[int]
) -> list[MoveSpan]:
    """Returns the runs of moves that led back to where they began, with no undo or restart.

    `positions` has a key for the deal, and then one for the board after each move.
    """
    found: list[tuple[int, int]] = []
    reached_by = {positions[0]: 0}
    for move, position in zip(moves, positions[1:], strict=True):
        if _is_taking_back(move, actions):
            reached_by.clear()
        if (since := reached_by.setdefault(position, move.number)) < move.number:
            while next(reversed(reached_by)) != position:
                reached_by.popitem()
            while found and found[-1][0] >= since:
                found.pop()
            found.append((since, move.number))
    return [_span(moves[since:last]) for since, last in found]


def stretches(moves: Sequence[ReviewedMove], verdicts: str) -> Iterator[Stretch]:
    times, first = [0, *(move.at_ms for move in moves)], 0
    for letter, run in groupby(verdicts):
        after = first + len(list(run))
        if letter != LETTERS["winnable"]:
            ms = times[min(after, len(moves))] - times[first]
            yield Stretch(first, after - 1, ms, "lost" if letter == LETTERS["lost"] else "unknown")
        first = after


def _least_pause_ms(moves: Sequence[ReviewedMove]) -> float:
    usual = median(sorted(move.spent_ms for move in moves)[:-1] or [0])
    return max(_MIN_PAUSE_MS, _USUAL_MOVES_IN_A_PAUSE * usual)


def _span(run: Sequence[ReviewedMove]) -> MoveSpan:
    return MoveSpan(run[0].number, run[-1].number, sum(move.spent_ms for move in run))


def _is_taking_back(move: ReviewedMove, actions: Sequence[Action]) -> bool:
    return move.undone or isinstance(actions[move.number - 1], Undo | Restart)
