"""A player, and their part in one race."""

from dataclasses import dataclass, field

from msgspec import Struct

from samedeal_engine.solitaire import Solitaire
from samedeal_server.race.record import ENTRY_SIZE
from samedeal_server.race.standings import Hold, SeatKind, Standing, State, rank_key


class Player(Struct, frozen=True, gc=False):
    id: str
    name: str
    bot_account: bool = False
    """The player is a program, by their own declaration."""

    def named(self, name: str) -> "Player":
        return Player(self.id, name, self.bot_account)


@dataclass(slots=True, eq=False)
class Seat:
    number: int
    player: Player
    state: State = "waiting"
    record: bytearray = field(default_factory=bytearray)
    hold: Hold | None = None
    score: int = 0
    score_ms: int = 0
    """Holds the time at which `score` was first reached. For a winner, that is the win."""
    away_since: int | None = None
    """The player has had no connection since this time."""
    checkpointed: int = 0
    """This many bytes of `record` are stored with the seat, rather than only in the log."""
    game: Solitaire | None = None
    """The game is rebuilt from `record` when it is first needed."""
    kind: SeatKind = "person"
    ghost_of: str | None = None
    script: bytes = b""
    """Holds the whole record that a ghost or bot will play."""
    next_change_ms: int = -1
    """A ghost or bot will next score, or else stop, at this race time."""

    @property
    def moves(self) -> int:
        return len(self.record) // ENTRY_SIZE

    @property
    def has_ended(self) -> bool:
        return self.state in ("won", "resigned", "timed_out")

    @property
    def time_ms(self) -> int | None:
        return self.score_ms if self.has_ended and self.record else None

    @property
    def rank_key(self) -> int:
        return rank_key(
            won=self.state == "won", score=self.score, score_ms=self.score_ms, moves=self.moves
        )

    def standing(self, place: int | None) -> Standing:
        player = self.player
        return Standing(
            player.id,
            player.name,
            self.state,
            place,
            self.score,
            self.moves,
            self.time_ms,
            self.hold.sentence(self.time_ms) if self.hold else None,
            self.kind,
            self.hold.code if self.hold else None,
            self.ghost_of,
            player.bot_account,
        )
