"""A duel is one player's challenge to another. Its race is a friendly one that keeps both seats."""

from datetime import datetime, timedelta
from typing import Final, Literal, TypeAlias

from msgspec import Struct

from samedeal_server.race.config import HouseRules
from samedeal_server.race.seat import Player

DuelStatus: TypeAlias = Literal[
    "pending", "accepted", "started", "declined", "cancelled", "expired"
]

OPEN: Final[tuple[DuelStatus, ...]] = ("pending", "accepted")
LIFE: Final = timedelta(days=1)


class Duel(Struct, frozen=True):
    code: str
    """Is the code of its race."""
    challenger: Player
    opponent: Player
    game: str
    first_to: int | None
    house_rules: HouseRules
    status: DuelStatus
    created_at: datetime
    expires_at: datetime
    """It expires then, unless it has been accepted."""


class Circumstances(Struct, frozen=True, kw_only=True):
    """What has become of an open duel's race and players, apart from the duel's own routes."""

    race_status: str | None
    """It is None once the lobby has been deleted."""
    challenger_stays: bool
    """A player stays for as long as they have a seat, or one is kept for them."""
    opponent_stays: bool
    opponent_sits: bool
    is_barred: bool
    """One of the two is banned or deleted, or the challenger blocked or removed the other."""


def status_after(duel: Duel, found: Circumstances, now: datetime) -> DuelStatus:
    """Taking the seat accepts a duel, and giving it up declines or cancels it."""
    if found.race_status is None:
        return "expired"
    if found.race_status != "lobby":
        return "started" if found.opponent_sits else "cancelled"
    if found.is_barred or not found.challenger_stays:
        return "cancelled"
    if not found.opponent_stays:
        return "declined"
    if found.opponent_sits or duel.status == "accepted":
        return "accepted"
    return "expired" if now >= duel.expires_at else "pending"
