"""A race and its rematches. They share a host, a roster and a list of those removed."""

from dataclasses import dataclass, field
from typing import Final

from samedeal_server.race.seat import Player

MAX_REMOVED: Final = 200


@dataclass(slots=True)
class Series:
    """Only one round at a time is a lobby, so only that round holds and changes the two lists."""

    id: int
    host: str
    finished_rounds: int = 0
    roster: dict[str, Player] = field(default_factory=dict)
    """The last round's players by id. Each has a seat kept until they leave or are removed."""
    removed: dict[str, Player] = field(default_factory=dict)
    """Those who may not take a seat, by id, until the host lets them back."""
