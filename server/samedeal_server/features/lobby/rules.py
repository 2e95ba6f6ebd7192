"""What the public lobby shows, and which races it shows first."""

from collections.abc import Iterable
from datetime import datetime
from typing import Final

import msgspec
from msgspec import Struct

from samedeal_server.race.kinds import RaceKind
from samedeal_server.race.messages import RaceView
from samedeal_server.race.seat import Player
from samedeal_server.race.views import has_free_seat

MAX_RACES: Final = 30
MAX_RACE_BYTES: Final = 56 * 1024
"""Two lists of this size fit in what a node may publish on one topic in a second."""
MAX_WAITING: Final = 20
MAX_RECENT: Final = 10


class WaitingPlayer(Struct, frozen=True):
    player: Player | None
    """It is null for a player who hides that they are online, or who has blocked anyone."""
    games: list[str]


class RecentFinish(Struct, frozen=True):
    """A finished listed race whose replay anyone may see."""

    code: str
    game: str
    kind: RaceKind
    players: int
    winner: Player | None
    """It is null if the first place was shared."""
    time_ms: int | None
    """Is the winner's time, if they solved the deal."""
    ended_at: datetime


class LobbyView(Struct, frozen=True):
    online: int
    queues: dict[str, int]
    """Counts the players who wait for a quick match in each game."""
    races: list[RaceView]
    more_races: int
    """Counts the listed races that did not fit in `races`."""
    waiting: list[WaitingPlayer]
    recent: list[RecentFinish]


class LobbyChanged(LobbyView, frozen=True, tag="lobby"):
    pass


def best_races(races: Iterable[RaceView]) -> list[RaceView]:
    """Returns as many as fit: those to join, then those to watch, each with the fullest first."""
    chosen, room = list[RaceView](), MAX_RACE_BYTES
    for race in sorted(races, key=lambda race: (_rank(race), -len(race.standings), race.code)):
        if len(chosen) == MAX_RACES:
            break
        if (size := len(msgspec.json.encode(race))) <= room:
            chosen.append(race)
            room -= size
    return chosen


def _rank(race: RaceView) -> int:
    if race.status != "lobby":
        return 1
    return 0 if has_free_seat(race) else 2
