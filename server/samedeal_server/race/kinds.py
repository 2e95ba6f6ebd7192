"""The kinds of race. Whatever differs from one kind to the next is a column of this table."""

from typing import Final, Literal, NamedTuple, TypeAlias

RaceKind: TypeAlias = Literal[
    "practice", "friendly", "quick_match", "daily", "event", "ghost", "tournament"
]


class KindRules(NamedTuple):
    seats: Literal["open", "reserved"]
    """Anyone may take an open seat. Reserved ones are filled from a list when the race is made."""
    host: Literal["none", "starts", "runs"]
    """A race starts when all its seats are ready, or sooner if its host starts it.

    A host who runs the race may also end it early, and is replaced when away from the lobby.
    """
    ready_within: int | None
    """All must be ready within these seconds, unless the race sets its own."""
    last_call: int | None
    """The first win leaves the others this many seconds, unless the race sets its own."""
    counts_for: Literal["nothing", "best_times", "ratings", "daily_boards", "event_table"]
    """Every value but `nothing` also counts for a player's best times."""
    seen_by: Literal["anyone", "club", "as_source"]
    """A race that is for no club is public. One that is made from another is as private as that."""
    rematch: RaceKind | None
    """Names the kind of the next round. Only the server pairs players for a rated race."""
    is_practice: bool = False
    """Practice offers hints, and may get a deal that has been played before."""
    forfeits: bool = False
    """Whoever resigns or misses the deadline loses their seat, where another lobby would expire.

    Being ready is then a check-in, which outlasts a lost connection and a restart.
    """


# fmt: off
KINDS: Final[dict[RaceKind, KindRules]] = {
    #                         seats       host      ready last  counts_for      seen_by      rematch
    "practice":    KindRules("open",     "starts", None, None, "best_times",   "as_source", "practice", is_practice=True),
    "friendly":    KindRules("open",     "runs",   None, None, "best_times",   "anyone",    "friendly"),
    "quick_match": KindRules("reserved", "none",   20,   60,   "ratings",      "anyone",    "friendly"),
    "daily":       KindRules("reserved", "starts", None, None, "daily_boards", "anyone",    None),
    "event":       KindRules("reserved", "starts", None, None, "event_table",  "club",      None),
    "ghost":       KindRules("reserved", "none",   None, None, "nothing",      "as_source", None),
    "tournament":  KindRules("reserved", "none",   60,   60,   "best_times",   "club",      None, forfeits=True),
}
# fmt: on

RATED_KINDS: Final = [kind for kind, rules in KINDS.items() if rules.counts_for == "ratings"]
