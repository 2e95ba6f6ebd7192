"""What the API shows of a tournament."""

from datetime import datetime
from typing import Literal, TypeAlias

from msgspec import Struct

from samedeal_server.features.tournaments.rules.knockout import TieReason
from samedeal_server.features.tournaments.rules.repeating import RepeatPeriod
from samedeal_server.race.config import HouseRules
from samedeal_server.race.seat import Player

TournamentFormat: TypeAlias = Literal["league", "knockout"]
TournamentStatus: TypeAlias = Literal["open", "running", "finished", "cancelled"]
CancelReason: TypeAlias = Literal["by_organiser", "too_few", "not_started", "organiser_gone"]
Departure: TypeAlias = Literal["withdrew", "removed", "banned", "deleted", "left_club"]
TournamentRaceState: TypeAlias = Literal["lobby", "started", "finished", "expired", "cancelled"]
Ruling: TypeAlias = Literal["release", "strike"]


class Repeat(Struct, frozen=True):
    every: RepeatPeriod
    zone: str
    """In this IANA time zone, each start has the time of day of the first."""


class TournamentClub(Struct, frozen=True):
    id: str
    name: str


class TournamentRace(Struct, frozen=True):
    code: str | None
    """A race that expired has no code."""
    state: TournamentRaceState
    winner: str | None
    """Only a sole first place is a win."""


class Tie(Struct, frozen=True):
    """Two places in a bracket. One is empty for a bye, or until an earlier tie is decided."""

    players: list[str | None]
    wins: list[int]
    winner: str | None
    reason: TieReason | None
    races: list[TournamentRace]


class TournamentRound(Struct, frozen=True):
    number: int
    game: str
    race: TournamentRace | None
    """Only a league has one race for the whole round."""
    ties: list[Tie]
    """Only a knockout has ties. The winners of ties 2k and 2k + 1 meet in the next round's k."""


class RoundScore(Struct, frozen=True):
    place: int
    points: int
    held: bool


class TournamentStanding(Struct, frozen=True):
    player: str
    name: str
    place: int
    seed: int | None
    """A knockout has seeds once it has started."""
    points: int
    """In a knockout this counts the ties won, byes aside."""
    wins: int
    """Counts the races won."""
    scores: list[RoundScore | None]
    """In a league, holds one item for each round so far. A round that was missed is None."""
    active: bool
    """The player has neither left nor been knocked out."""
    left: Departure | None
    disqualified: bool
    """The player was removed or banned, or had a win in a knockout struck, and is placed last."""
    held: bool
    """A held win keeps the player off the podium until it is released."""


class PodiumPlace(Struct, frozen=True):
    place: int
    player: str
    name: str


class HeldWin(Struct, frozen=True):
    code: str
    round: int
    player: str
    name: str
    why: str
    can_strike: bool
    """It can be struck until the next round begins, and released at any time."""


class StruckWin(Struct, frozen=True):
    code: str
    round: int
    player: str
    name: str


class TournamentSummary(Struct, frozen=True, kw_only=True):
    id: str
    name: str
    format: TournamentFormat
    status: TournamentStatus
    game: str
    games: list[str]
    """The rounds rotate through these, of which `game` is the first."""
    club: TournamentClub | None
    organiser: Player
    entrants: int
    max_entrants: int
    round: int
    """This is 0 before the start."""
    rounds: int
    """Until a knockout starts, this follows the number of entrants."""
    first_to: int | None
    starts_at: datetime | None
    """Without a set time, it starts at the organiser's word."""
    ended_at: datetime | None
    repeat: Repeat | None
    paused: bool
    next_round_at: datetime | None
    """This is set between rounds. In a pause, it is when the pause runs out."""
    entered: bool = False
    """The caller has entered, and has not left."""
    your_race: str | None = None
    to_judge: int = 0
    """The caller is the organiser, and this many held wins of others wait for their ruling."""


class Tournament(TournamentSummary, frozen=True, kw_only=True):
    now: datetime
    """The server's time lets a device with a wrong clock count down."""
    break_seconds: int
    ready_seconds: int
    time_limit: int | None
    """None stands for each game's usual limit."""
    last_call: int
    house_rules: HouseRules
    cancelled_because: CancelReason | None
    next: str | None
    """Holds the id of the next tournament of one that repeats."""
    standings: list[TournamentStanding]
    schedule: list[TournamentRound]
    """Holds every round, played or to come. A knockout's is empty until it starts."""
    podium: list[PodiumPlace]
    held: list[HeldWin]
    struck: list[StruckWin]
    """Holds the organiser's strikes of held wins, for as long as they can be undone."""


class TournamentList(Struct):
    tournaments: list[TournamentSummary]


class PodiumFinish(Struct):
    tournament: str
    name: str
    format: TournamentFormat
    game: str
    place: int
    entrants: int
    ended_at: datetime


class PodiumFinishes(Struct):
    podiums: list[PodiumFinish]


class TournamentChanged(Struct, tag_field="type", tag="changed"):
    """Tells a page to ask for the tournament again."""
