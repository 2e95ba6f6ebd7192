"""The events of a race: everything that must be stored, other than a player's action."""

from typing import TypeAlias

from msgspec import Struct

from samedeal_server.race.config import AssignedDeal, RaceConfig
from samedeal_server.race.match import Match
from samedeal_server.race.standings import Hold, Standing


class _Event(Struct, frozen=True):
    race_id: int


class SeatTaken(_Event, frozen=True):
    seat: int
    player: str
    is_private: bool


class SeatFreed(_Event, frozen=True):
    seat: int


class CheckInChanged(_Event, frozen=True):
    seat: int
    is_ready: bool


class DueMoved(_Event, frozen=True):
    due_ms: int


class RosterChanged(_Event, frozen=True):
    series_id: int
    player: str
    removed: bool
    """If false, the player left or was readmitted, and is now treated like any newcomer."""


class EndCalled(_Event, frozen=True):
    due_ms: int
    ends_ms: int


class LobbyExpired(_Event, frozen=True):
    showed_up: list[str]


class RaceStarted(_Event, frozen=True):
    assigned: AssignedDeal
    ranked: bool
    start_ms: int
    due_ms: int


class RecordCheckpointed(_Event, frozen=True):
    seat: int
    record: bytes


class GameEnded(_Event, frozen=True):
    seat: int
    config: RaceConfig
    standing: Standing
    rank_key: int
    ranked: bool
    points: int | None
    hold: Hold | None


class RaceFinished(_Event, frozen=True):
    places: dict[int, int]
    """Maps each seat's number to its place."""
    end_ms: int
    config: RaceConfig


class RoundFinished(_Event, frozen=True):
    series_id: int
    has_other_rounds: bool
    match: Match | None


class MatchForfeited(_Event, frozen=True):
    series_id: int
    finished_rounds: int
    match: Match


class RaceReleased(_Event, frozen=True):
    """A finished race has left memory, and needs no owner."""


class HintTaken(_Event, frozen=True):
    pass


class DealOpened(_Event, frozen=True):
    pool_id: int | None
    ranked: bool


Event: TypeAlias = (
    SeatTaken
    | SeatFreed
    | CheckInChanged
    | RaceStarted
    | RecordCheckpointed
    | DueMoved
    | RosterChanged
    | EndCalled
    | LobbyExpired
    | GameEnded
    | RaceFinished
    | RoundFinished
    | MatchForfeited
    | HintTaken
    | DealOpened
    | RaceReleased
)
