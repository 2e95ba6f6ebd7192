"""What differs between the kinds of race. The rest of the package reads this table."""

from typing import Final, Literal, TypeAlias

from msgspec import Struct

NextRace: TypeAlias = Literal["rematch", "deal", "queue", "ghost", "tournament"]


class KindTraits(Struct, frozen=True):
    name: str
    """Lists of games show this name."""
    title: str = "{code}"
    """This template heads the screen. It may use `code`, `daily` and `opponent`."""
    attempt: bool = False
    """The race is a player's one try at a deal that others play too."""
    rated: bool = False
    """The result changes the players' ratings."""
    has_opponents: bool = True
    """Other people play at the same time."""
    open_seats: bool = False
    """Anyone who has the code may sit, and the host may start the race."""
    keeps_seat: bool = False
    """A player who resigns in the lobby keeps the seat."""
    auto_ready: bool = False
    """The terminal gets the player ready without asking."""
    shows_time_limit: bool = True
    next_race: NextRace | None = None
    """This is where `new` leads after the game. None means that nothing follows."""


_KINDS: Final = {
    "practice": KindTraits(
        "practice",
        "practice",
        has_opponents=False,
        auto_ready=True,
        shows_time_limit=False,
        next_race="deal",
    ),
    "friendly": KindTraits("race", open_seats=True, next_race="rematch"),
    "quick_match": KindTraits(
        "quick match", "{code} · rated", rated=True, auto_ready=True, next_race="queue"
    ),
    "daily": KindTraits(
        "daily", "daily {daily}", attempt=True, has_opponents=False, keeps_seat=True
    ),
    "event": KindTraits(
        "club event", "club event", attempt=True, has_opponents=False, keeps_seat=True
    ),
    "ghost": KindTraits(
        "ghost race",
        "against a {opponent}",
        has_opponents=False,
        keeps_seat=True,
        next_race="ghost",
    ),
    "tournament": KindTraits("tournament", "tournament", next_race="tournament"),
}


def traits_of(kind: str) -> KindTraits:
    """Returns the default traits for a kind that a newer server has added."""
    return _KINDS.get(kind) or KindTraits(kind.replace("_", " "))
