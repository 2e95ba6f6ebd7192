"""Defines games, players and races as the protocol sends them. Unknown fields are ignored."""

from datetime import date
from hashlib import sha256
from typing import TypeAlias

from msgspec import Struct

from samedeal_client.kinds import KindTraits, traits_of

Board: TypeAlias = dict[str, list[str]]
"""A board maps each pile's name to its cards, bottom first. A face-down card is `??`."""


class Game(Struct, frozen=True):
    id: str
    name: str
    piles: list[str]
    cards: int
    draw: int
    how_to_play: list[str]
    build: str
    empty_pile: str

    @property
    def title(self) -> str:
        """Returns the name, with any rule that sets this game apart from others of that name."""
        is_variant = (self.build, self.empty_pile) == ("in_suit", "king")
        return f"{self.name} (Kings only)" if is_variant else self.name


class Labelled(Struct, frozen=True, kw_only=True):
    """An answer that names a player, and says whether they are a program."""

    bot_account: bool = False


class Player(Labelled, frozen=True):
    id: str
    name: str


class Guest(Player, frozen=True):
    token: str
    claimed: bool = False
    """The answer to signing up leaves this out, since a new guest has claimed nothing."""

    def __repr__(self) -> str:
        # The token is left out, to keep it out of logs.
        return f"Guest(id={self.id!r}, name={self.name!r})"


class Recovered(Guest, frozen=True, kw_only=True):
    recovery_code: str


class Claim(Player, frozen=True):
    recovery_code: str


class Rating(Struct, frozen=True):
    rating: int
    races: int
    provisional: bool
    on_ladder: bool


class Profile(Player, frozen=True):
    claimed: bool
    ratings: dict[str, Rating] = {}
    """Ratings are keyed by game. Only `Client.player` fills them in."""


class Site(Struct, frozen=True):
    name: str = "Samedeal"
    notice: str | None = None
    contact_url: str | None = None
    privacy_url: str | None = None
    private: bool = False
    admitted: bool = True


class Session(Struct, frozen=True):
    player: Profile | None
    share_url: str | None
    site: Site = Site()


class Deal(Struct, frozen=True, omit_defaults=True):
    number: int | None = None
    seed: str | None = None
    layout: str | None = None

    def commitment(self, game: str) -> str:
        return sha256(f"{game}:{self.seed}".encode()).hexdigest()


class Standing(Struct):
    player: str
    name: str
    state: str
    place: int | None
    score: int
    moves: int
    time_ms: int | None
    held: str | None
    """This sentence says why the result is kept off the boards. Compare `held_code`, not this."""
    kind: str
    held_code: str | None
    """The code is `too_fast`, `unconfirmed`, `struck` or `banned`, or None if it counts."""
    ghost_of: str | None
    """A ghost replays the run of the player who has this name."""
    bot_account: bool = False
    """The player is someone's program. Its `kind` is `person`, since `bot` is the server's own."""

    @property
    def over(self) -> bool:
        return self.state not in ("waiting", "ready", "playing")


class HouseRules(Struct, frozen=True):
    """Each field says whether the players may use that feature."""

    undo: bool = True
    restart: bool = True
    auto: bool = True


class MatchWins(Labelled, frozen=True):
    player: str
    name: str
    wins: int


class Match(Struct, frozen=True):
    score: list[MatchWins]
    winner: str | None
    by_forfeit: bool


class Race(Struct, frozen=True):
    code: str
    game: str
    status: str
    seats: int | None
    time_limit: int
    standings: list[Standing]
    deal: Deal | None
    commitment: str | None
    host: str
    grade: str | None
    waiting_for_deal: bool
    ranked: bool
    rated: bool
    daily: date | None
    event: bool
    round: int
    rematch: str | None
    ends_ms: int
    kind: str
    finished_rounds: int
    missing: list[Player]
    """In a lobby, these players of the last round are absent. Their seats are kept."""
    removed: list[Player]
    """In a lobby, these are the players whom the host has removed from the series."""
    host_away: bool
    """While the host is away, any seated player may start the race."""
    can_end: bool
    """The host may end the round now."""
    last_call: int | None
    """The first win leaves the others this many seconds."""
    house_rules: HouseRules
    listed: bool
    boards: str
    """This says who may follow the boards: `hidden`, `host` or `everyone`."""
    open_boards: list[str]
    """Anyone who is not playing may follow these players' boards now."""
    first_to: int | None
    match: Match | None
    tournament: str | None
    bots: bool = False
    """Bot accounts may sit, and the race is unranked."""

    @property
    def traits(self) -> KindTraits:
        return traits_of(self.kind)

    @property
    def limit_ms(self) -> int:
        """Returns when time is up. A last call or the host's `end` brings it forward."""
        return self.ends_ms

    @property
    def attempt(self) -> bool:
        """Returns whether this is a player's one try at a daily or at a club event's deal."""
        return self.traits.attempt

    @property
    def ghost(self) -> Standing | None:
        """Returns the standing of the ghost or the bot, if the race is against one."""
        return next((each for each in self.standings if each.kind != "person"), None)

    def standing_of(self, player: str | None) -> Standing | None:
        return next((each for each in self.standings if each.player == player), None)


class Lobby(Struct, frozen=True):
    online: int
    queues: dict[str, int]
    """This counts the players who wait for a quick match, by game."""
    races: list[Race]


class Change(Struct, frozen=True):
    pile: str
    keep: int
    add: list[str]


def apply_changes(board: Board, changes: list[Change]) -> Board:
    """Returns the board after a diff, and leaves the old board unchanged."""
    return board | {each.pile: board[each.pile][: each.keep] + each.add for each in changes}
