"""A race and its rematches. They share a host, a roster and a list of those removed."""

from dataclasses import dataclass, field
from typing import Final

from samedeal_server.race.match import Match
from samedeal_server.race.seat import Player

MAX_REMOVED: Final = 200


@dataclass(slots=True)
class Series:
    """The state of a series. Only the one round that is a lobby holds and changes its two lists."""

    id: int
    host: str
    finished_rounds: int = 0
    match: Match | None = None
    """Holds the score, if the series is a match."""
    roster: dict[str, Player] = field(default_factory=dict)
    """Holds the last round's players by id. Each keeps a seat until they leave or are removed."""
    removed: dict[str, Player] = field(default_factory=dict)
    """Holds by id the players who may not take a seat until the host readmits them."""
