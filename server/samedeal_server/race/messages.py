"""The messages of a race's socket, by direction. Validation and the JSON Schemas come from here."""

from datetime import date, datetime
from typing import Annotated, Final, Literal, TypeAlias

from msgspec import Meta, Struct

from samedeal_engine.actions import Draw, Move, Restart, Undo
from samedeal_engine.deals import Deal
from samedeal_engine.solver.proof import Grade
from samedeal_engine.view import Change, View
from samedeal_server.common.errors import ErrorCode
from samedeal_server.race.config import ALL_ALLOWED, Boards, HouseRules
from samedeal_server.race.kinds import RaceKind
from samedeal_server.race.match import Match
from samedeal_server.race.seat import Player
from samedeal_server.race.standings import Standing

MAX_FOLLOWED: Final = 16

Status: TypeAlias = Literal["lobby", "countdown", "running", "finished"]


class RaceView(Struct, frozen=True):
    """What anyone may know of a race."""

    code: str
    game: str
    status: Status
    seats: int | None
    time_limit: int
    ends_ms: int
    """Time is up at this `elapsed_ms`. A last call, or `end`, moves it."""
    host: str
    """It is empty in a tournament's race, which has no host."""
    deal: Deal | None
    commitment: str | None
    grade: Grade | None
    waiting_for_deal: bool
    ranked: bool
    rated: bool
    daily: date | None
    event: bool
    round: int
    rematch: str | None
    standings: list[Standing]
    # These have defaults so that a replay which was saved without them can be read.
    kind: RaceKind = "friendly"
    last_call: int | None = None
    """The first win leaves the others this many seconds."""
    house_rules: HouseRules = ALL_ALLOWED
    requested_grade: Grade | None = None
    finished_rounds: int = 0
    """Counts the series' finished rounds. The series' table changes when this does."""
    missing: list[Player] = []
    """In a lobby, lists the last round's players who are not here. Their seats are kept."""
    removed: list[Player] = []
    """In a lobby, lists the players who have been removed from the series."""
    host_away: bool = False
    """The lobby has been without its host for a minute, so any seated player may start."""
    can_end: bool = False
    """The host may send `end`."""
    listed: bool = False
    """The race is shown in the public lobby."""
    boards: Boards = "hidden"
    open_boards: list[str] = []
    """Lists the players whom anyone who is not playing may follow now."""
    first_to: int | None = None
    match: Match | None = None
    """Holds the match's score as it is now, in each of its races."""
    tournament: str | None = None
    branched: bool = False
    """The race is practice from a position of another game."""
    bots: bool = False
    """Bot accounts may sit, and the race is unranked."""


# A client sends these.


class Ready(Struct, tag="ready"):
    pass


class Unready(Struct, tag="unready"):
    pass


class Start(Struct, tag="start"):
    pass


class Resign(Struct, tag="resign"):
    pass


class Remove(Struct, tag="remove"):
    player: str


class Readmit(Struct, tag="readmit"):
    player: str


class End(Struct, tag="end"):
    pass


class Follow(Struct, tag="follow"):
    """Asks for these players' boards, in place of any that were asked for before."""

    players: Annotated[list[str], Meta(max_length=MAX_FOLLOWED)]


class Ping(Struct, tag="ping"):
    pass


class MoveRequest(Move, frozen=True, kw_only=True, tag="move"):
    seq: int


class DrawRequest(Draw, frozen=True, kw_only=True, tag="draw"):
    seq: int


class UndoRequest(Undo, frozen=True, kw_only=True, tag="undo"):
    seq: int


class RestartRequest(Restart, frozen=True, kw_only=True, tag="restart"):
    seq: int


ActionRequest: TypeAlias = MoveRequest | DrawRequest | UndoRequest | RestartRequest
ControlMessage: TypeAlias = Ready | Unready | Start | Resign | Remove | Readmit | End
FromClient: TypeAlias = ActionRequest | ControlMessage | Follow | Ping


# The server sends these.


class Snapshot(Struct, tag="snapshot"):
    race: RaceView
    seq: int
    board: View | None
    elapsed_ms: int
    countdown_ms: int | None
    you: str | None
    redeals_left: int | None
    can_undo: bool
    deadline_ms: int | None
    """Those who are not ready after this many more milliseconds lose their seats."""
    out_of_moves: bool
    """The house rules have ended the player's game, which its state shows as `resigned`."""


class Diff(Struct, tag="diff", gc=False):
    seq: int
    changes: list[Change]
    score: int
    redeals_left: int | None
    can_undo: bool


class Refused(Struct, tag="refused"):
    seq: int
    code: ErrorCode
    message: str


class PlayerProgress(Struct, gc=False):
    player: str
    score: int
    moves: int


class Progress(Struct, tag="progress"):
    players: list[PlayerProgress]


class RaceChanged(Struct, tag="race"):
    race: RaceView
    elapsed_ms: int
    countdown_ms: int | None
    deadline_ms: int | None


class FollowedBoard(Struct, tag="board"):
    player: str
    seq: int
    board: View


class BoardDiff(Struct, tag="board_diff"):
    """The changes since the last frame about this board, which may span several actions."""

    player: str
    seq: int
    changes: list[Change]


class Reaction(Struct, tag="reaction"):
    player: str
    name: str
    reaction: str
    bot_account: bool = False


class Announcement(Struct, tag="announcement"):
    player: str
    name: str
    text: str
    bot_account: bool = False


class Pong(Struct, tag="pong"):
    elapsed_ms: int


class Error(Struct, tag="error"):
    code: ErrorCode
    message: str


class Requeued(Struct, tag="requeued"):
    """The other player of a quick match did not come."""


FromServer: TypeAlias = (
    Snapshot
    | Diff
    | Refused
    | Progress
    | RaceChanged
    | FollowedBoard
    | BoardDiff
    | Reaction
    | Announcement
    | Pong
    | Error
    | Requeued
)


# The server sends these on the quick-match queue's socket.


class Matched(Struct, tag="matched"):
    code: str


class GhostOffer(Struct, tag="ghost_offer"):
    game: str


class MatchLimit(Struct, tag="match_limit"):
    """Another player in the queue has had the day's last match with you, so you are not paired."""

    matches: int
    until: datetime


FromQueue: TypeAlias = Matched | GhostOffer | MatchLimit | Requeued
