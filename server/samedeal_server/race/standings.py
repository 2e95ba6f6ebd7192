"""The order of players. One integer holds it, so that rooms and SQL cannot disagree on ties."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Final, Literal, TypeAlias

from msgspec import Struct

State: TypeAlias = Literal["waiting", "ready", "playing", "won", "resigned", "timed_out"]
SeatKind: TypeAlias = Literal["person", "ghost", "bot"]

# Keys are stored. A day's milliseconds fit in 27 bits, and 5,000 moves in 13.
_UNFINISHED: Final = 1 << 48
FORFEIT: Final = 1 << 49


class Standing(Struct, frozen=True, gc=False):
    player: str
    name: str
    state: State
    place: int | None
    score: int
    moves: int
    time_ms: int | None
    held: str | None
    kind: SeatKind = "person"


def rank_key(*, won: bool, score: int, score_ms: int, moves: int) -> int:
    """Lower is better, and equal keys share a place."""
    if won:
        return score_ms << 13 | moves
    if moves:
        return _UNFINISHED | (255 - score) << 27 | score_ms
    return FORFEIT


def places(keys: Sequence[int]) -> list[int]:
    """The place of each key, as in 1, 1, 3."""
    ordered = sorted(keys)
    return [bisect_left(ordered, key) + 1 for key in keys]
