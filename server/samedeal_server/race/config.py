"""A race's config, and the deal that it is played on."""

from datetime import date, datetime
from typing import Final, Literal, TypeAlias, TypeVar

from msgspec import Struct
from msgspec.structs import force_setattr, replace

from samedeal_engine.actions import Action, Draw, Move, Restart, Undo
from samedeal_engine.deals import Deal
from samedeal_engine.solver.proof import Grade
from samedeal_server.common.errors import ApiError
from samedeal_server.race.kinds import KINDS, KindRules, RaceKind

MAX_SEATS: Final = 100
MAX_MOVES: Final = 5000
MAX_FIRST_TO: Final = 10
MAX_TIME_LIMIT: Final = 24 * 60 * 60
ATTEMPT_SECONDS: Final = 2 * 60 * 60
EMPTY_LOBBY_SECONDS: Final = 24 * 60 * 60

AnyAction = TypeVar("AnyAction", bound=Action)
Boards: TypeAlias = Literal["hidden", "host", "everyone"]
"""Says who may watch the boards while the race runs: see `watching.py`."""


class AssignedDeal(Struct, frozen=True):
    """A deal that has been given to a race, and where it came from."""

    deal: Deal
    pool_id: int | None = None
    """A deal that a player chose has no pool id."""
    grade: Grade | None = None
    fresh: bool = False
    """A deal is fresh if nobody can have seen it before."""
    line: bytes = b""
    """Holds the solver's winning line, packed."""


class Challenge(Struct, frozen=True):
    """A deal at which each player has one attempt, within a window of time."""

    id: int
    day: date | None
    """Only a daily has a day."""
    closes_at: datetime
    par_ms: int


class Privacy(Struct, frozen=True):
    """Names the club's event or the club whose members alone may see a race."""

    challenge: int | None = None
    club: str | None = None


PUBLIC: Final = Privacy()


class HouseRules(Struct, frozen=True):
    """These say what the players may use."""

    undo: bool = True
    restart: bool = True
    auto: bool = True

    @property
    def moves_are_final(self) -> bool:
        return not (self.undo or self.restart)

    def applied_to(self, action: AnyAction) -> AnyAction:
        """Refuses a forbidden undo or restart, and takes a forbidden `auto` off the action."""
        if isinstance(action, Undo) and not self.undo:
            raise ApiError("house_rule", "this race is played without undo")
        if isinstance(action, Restart) and not self.restart:
            raise ApiError("house_rule", "this race is played without restart")
        if isinstance(action, Move | Draw) and not self.auto:
            return replace(action, auto=False)
        return action


ALL_ALLOWED: Final = HouseRules()


class NewHouseRules(HouseRules, frozen=True):
    """House rules in a request, where an unknown field is refused."""

    def chosen(self) -> HouseRules:
        return HouseRules(self.undo, self.restart, self.auto)


class RaceConfig(Struct, frozen=True, kw_only=True):
    """The choices that are fixed when a race is made, and are stored with it."""

    kind: RaceKind
    game: str
    host: str
    seats: int | None
    time_limit: int
    last_call: int | None = None
    """The first win leaves the others this many seconds. The default is that of the kind."""
    house_rules: HouseRules = ALL_ALLOWED
    listed: bool = False
    boards: Boards = "hidden"
    bots: bool = False
    """Bot accounts may sit, and the race is unranked."""
    first_to: int | None = None
    """The series is a match, which ends when a player has this many wins."""
    ready_within: int | None = None
    """The lobby's deadline comes after this many seconds. The default is that of the kind."""
    tournament: str | None = None
    branched: bool = False
    """The deal is a position from another game."""
    grade: Grade | None = None
    """Holds the grade that the host asked for."""
    challenge: Challenge | None = None
    series: int | None = None
    """In a rematch, holds the id of the series' first race."""
    round: int = 1

    def __post_init__(self) -> None:
        force_setattr(self, "last_call", self.last_call or self.kind_rules.last_call)
        force_setattr(self, "ready_within", self.ready_within or self.kind_rules.ready_within)
        if self.house_rules == ALL_ALLOWED:  # Each move then needs only a test of identity.
            force_setattr(self, "house_rules", ALL_ALLOWED)

    @property
    def kind_rules(self) -> KindRules:
        return KINDS[self.kind]

    @property
    def min_players(self) -> int:
        return 2 if self.first_to else 1

    @property
    def lobby_ms(self) -> int:
        """Returns how long a lobby lasts, from when it is made or last in use."""
        return (self.ready_within or EMPTY_LOBBY_SECONDS) * 1000
