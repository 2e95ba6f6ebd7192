"""How the players finished in one race, which is all that a tournament needs to know of it."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from msgspec import Struct

from samedeal_server.race.standings import winning_key

Key = TypeVar("Key", bound=int | tuple[Any, ...])


class Finish(Struct, frozen=True):
    player: str
    rank_key: int
    struck: bool = False
    held: str | None = None
    """Says why the result is held, until it is released or struck."""
    struck_by_ruling: bool = False


def ranked(keys: Mapping[str, Key]) -> dict[str, int]:
    """Returns each player's place, lowest key first. Equal keys share one, as in 1, 1, 3."""
    first_with: dict[Key, int] = {}
    ordered = sorted(keys, key=lambda player: keys[player])
    return {player: first_with.setdefault(keys[player], n) for n, player in enumerate(ordered, 1)}


def sole_first(finishes: Sequence[Finish]) -> Finish | None:
    """Returns the winner, even if struck."""
    best = winning_key([finish.rank_key for finish in finishes])
    return next((finish for finish in finishes if finish.rank_key == best), None)
