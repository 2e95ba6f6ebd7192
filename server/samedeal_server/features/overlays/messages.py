"""The messages of an overlay's socket.

Each struct lists what an overlay may know, so a field that is added to a race or a tournament
stays out until it is added here. Every player's id in them is an alias: see `rules.py`.
"""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from samedeal_server.features.tournaments.views import (
    PodiumPlace,
    TournamentFormat,
    TournamentStatus,
)
from samedeal_server.race.config import Boards, HouseRules
from samedeal_server.race.kinds import RaceKind
from samedeal_server.race.match import Match
from samedeal_server.race.messages import (
    BoardDiff,
    Error,
    Follow,
    FollowedBoard,
    Ping,
    Pong,
    Progress,
    Status,
)
from samedeal_server.race.seat import Player
from samedeal_server.race.standings import Standing


class OverlayRace(Struct, frozen=True):
    game: str
    kind: RaceKind
    status: Status
    round: int
    time_limit: int
    ends_ms: int
    last_call: int | None
    house_rules: HouseRules
    first_to: int | None
    match: Match | None
    boards: Boards
    open_boards: list[str]
    host: str
    standings: list[Standing]
    missing: list[Player]


class OverlayEntrant(Struct, frozen=True):
    player: str
    name: str
    place: int
    points: int
    active: bool


class OverlayTie(Struct, frozen=True):
    players: list[str | None]
    wins: list[int]
    winner: str | None


class OverlayTournament(Struct, frozen=True):
    name: str
    format: TournamentFormat
    status: TournamentStatus
    round: int
    rounds: int
    paused: bool
    standings: list[OverlayEntrant]
    ties: list[OverlayTie]
    """Holds the ties of a knockout's current round, without the byes."""
    podium: list[PodiumPlace]


class Watch(Struct, tag="watch"):
    """The key comes in a message, because proxies log addresses."""

    key: Annotated[str, Meta(max_length=200)]


ToOverlay: TypeAlias = Watch | Follow | Ping


class Hello(Struct, tag="hello"):
    """The socket is open, and waits for the key."""


class OverlayRaceChanged(Struct, tag="race"):
    race: OverlayRace | None
    """This is null while there is no race to show."""
    cause: Literal["joined", "changed"]
    """After `joined`, which may be to another race, no board is followed."""
    you: str
    """Names the key's maker."""
    elapsed_ms: int = 0
    countdown_ms: int | None = None


class OverlayTournamentChanged(Struct, tag="tournament"):
    tournament: OverlayTournament | None


FromOverlay: TypeAlias = (
    Hello
    | OverlayRaceChanged
    | OverlayTournamentChanged
    | Progress
    | FollowedBoard
    | BoardDiff
    | Pong
    | Error
)
