"""What a race is played on and under."""

from datetime import date, datetime
from typing import Final

from msgspec import Struct

from samedeal_server.game.deals import Deal
from samedeal_server.solver.proof import Grade

MOST_SEATS: Final = 100
MOST_MOVES: Final = 5000
LONGEST_TIME_LIMIT: Final = 24 * 60 * 60


class Dealing(Struct, frozen=True):
    """A deal and where it came from."""

    deal: Deal
    pool_id: int | None = None
    """None for a deal that a player chose."""
    grade: Grade | None = None
    fresh: bool = False
    """Nobody can have seen it before."""


class Challenge(Struct, frozen=True):
    """A deal, a window of time and one attempt each."""

    id: int
    day: date
    closes_at: datetime
    par_ms: int


class Terms(Struct, frozen=True, kw_only=True):
    """What is fixed when a race is made."""

    game: str
    host: str
    seats: int | None
    time_limit: int
    grade: Grade | None = None
    """The grade asked for."""
    challenge: Challenge | None = None
    series: int | None = None
    """The id of the race that this is a rematch of, however far back."""
    round: int = 1

    @property
    def is_practice(self) -> bool:
        return self.seats == 1 and self.challenge is None
