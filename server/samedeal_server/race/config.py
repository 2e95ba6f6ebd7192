"""What a race is played on and under."""

from datetime import date, datetime
from typing import Final, Literal, TypeAlias

from msgspec import Struct

from samedeal_engine.deals import Deal
from samedeal_engine.solver.proof import Grade

MAX_SEATS: Final = 100
MAX_MOVES: Final = 5000
MAX_TIME_LIMIT: Final = 24 * 60 * 60
ATTEMPT_SECONDS: Final = 2 * 60 * 60

RaceKind: TypeAlias = Literal["practice", "friendly", "quick_match", "daily", "event", "ghost"]


def kind_of(
    *, seats: int | None, rated: bool, against_ghost: bool, is_attempt: bool, day: date | None
) -> RaceKind:
    if is_attempt:
        return "daily" if day else "event"
    if rated:
        return "quick_match"
    if against_ghost:
        return "ghost"
    return "practice" if seats == 1 else "friendly"


class AssignedDeal(Struct, frozen=True):
    """A deal and where it came from."""

    deal: Deal
    pool_id: int | None = None
    """None for a deal that a player chose."""
    grade: Grade | None = None
    fresh: bool = False
    """Nobody can have seen it before."""
    line: bytes = b""
    """The solver's win, packed."""


class Challenge(Struct, frozen=True):
    """A deal, a window of time and one attempt each."""

    id: int
    day: date | None
    """For a daily."""
    closes_at: datetime
    par_ms: int


class RaceConfig(Struct, frozen=True, kw_only=True):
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
    rated: bool = False
    """A quick match."""
    against_ghost: bool = False

    @property
    def kind(self) -> RaceKind:
        return kind_of(
            seats=self.seats,
            rated=self.rated,
            against_ghost=self.against_ghost,
            is_attempt=self.challenge is not None,
            day=self.challenge.day if self.challenge else None,
        )

    @property
    def has_series(self) -> bool:
        """A rematch can follow it."""
        return self.kind in ("practice", "friendly", "quick_match")

    @property
    def is_reserved(self) -> bool:
        """Its players are settled when it is made, and it has no host to speak of."""
        return self.rated or self.against_ghost or self.challenge is not None

    @property
    def is_practice(self) -> bool:
        return self.kind == "practice"
