"""Ranks players. One integer holds a player's rank, so rooms and SQL cannot disagree on ties."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Final, Literal, TypeAlias, assert_never

from msgspec import Struct

State: TypeAlias = Literal["waiting", "ready", "playing", "won", "resigned", "timed_out"]
SeatKind: TypeAlias = Literal["person", "ghost", "bot"]
HeldCode: TypeAlias = Literal["too_fast", "unconfirmed", "struck", "banned"]

TRACK_RECORD_DAYS: Final = 3

# Keys are stored. A day's milliseconds fit in 27 bits, and 5,000 moves in 13.
_UNFINISHED: Final = 1 << 48
FORFEIT: Final = 1 << 49


class Hold(Struct, frozen=True):
    """A hold keeps a result off the boards. Only its code is compared, never its sentence."""

    code: HeldCode
    moves: int | None = None
    """For `too_fast`, this many actions were judged."""
    reason: str | None = None
    """For `struck`, a reason may be given."""
    by_moderator: bool = False
    """For `struck`, a moderator decided, and not the operator."""

    def sentence(self, time_ms: int | None) -> str:
        match self.code:
            case "too_fast":
                return (
                    f"{self.moves} moves in {(time_ms or 0) / 1000:.1f} seconds is faster than a "
                    "person can play, so this result is held off the leaderboards"
                )
            case "unconfirmed":
                return (
                    "this result is exceptionally fast, so it is unconfirmed and stays off the "
                    "leaderboards for now. A moderator can confirm it. Results like it count at "
                    "once for a player who has ranked wins in this game, nearly as fast, on "
                    f"{TRACK_RECORD_DAYS} earlier days"
                )
            case "struck":
                who = "a moderator" if self.by_moderator else "the operator"
                return f"struck by {who}" + (f": {self.reason}" if self.reason else "")
            case "banned":
                return "the player is banned"
            case _:
                assert_never(self.code)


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
    held_code: HeldCode | None = None
    ghost_of: str | None = None
    """A ghost replays the run of the player with this name."""
    bot_account: bool = False
    """The player is someone's program. Its `kind` is `person`, since `bot` is the server's own."""


def rank_key(*, won: bool, score: int, score_ms: int, moves: int) -> int:
    """Returns a key to sort results by. Lower is better, and equal keys share a place."""
    if won:
        return score_ms << 13 | moves
    if moves:
        return _UNFINISHED | (255 - score) << 27 | score_ms
    return FORFEIT


def winning_key(keys: Sequence[int]) -> int | None:
    """Returns the key that is alone in first place. Someone who made no move has not won."""
    best = min(keys, default=FORFEIT)
    return best if best != FORFEIT and keys.count(best) == 1 else None


def places(keys: Sequence[int]) -> list[int]:
    """Returns the place of each key. Ties share one, as in 1, 1, 3."""
    ordered = sorted(keys)
    return [bisect_left(ordered, key) + 1 for key in keys]
