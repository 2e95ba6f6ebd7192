"""Who is connected to a race, and what they are told.

Each frame is encoded from the race as it is now, and then waits for the journal. News for everyone
is coalesced, less often the larger the audience, so that no crowd can flood a healthy socket.
"""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final, Protocol

import msgspec

from samedeal_server.race.messages import (
    Error,
    FromServer,
    PlayerProgress,
    Progress,
    RaceChanged,
    RaceView,
    Refused,
)
from samedeal_server.race.players import Player
from samedeal_server.race.race import Race
from samedeal_server.race.seat import Seat
from samedeal_server.race.views import countdown_ms, race_view, snapshot
from samedeal_server.rooms.journal import Journal

_encode: Final = msgspec.json.Encoder().encode

CLOSED_FOR_GOOD: Final = 1000
RECONNECT: Final = 1012
REPLACED: Final = 4001
SIGNED_OUT: Final = 4003

_FEW: Final = 4
"""So few hear of each score at once, which costs less than a timer."""
_NEWS_DELAY: Final = 0.05
_NEWS_DELAY_PER_VISITOR: Final = 0.001


class Connection(Protocol):
    """Neither method may block or raise."""

    def send(self, frame: bytes) -> None: ...

    def close(self, code: int) -> None: ...


@dataclass(slots=True, eq=False)
class Visitor:
    connection: Connection
    player: Player | None
    address: str
    watching: bool = False
    """Asked not to be seated."""


class Audience:
    def __init__(self, race: Race, journal: Journal) -> None:
        self._race = race
        self._journal = journal
        self._visitors: dict[Visitor, None] = {}
        self._by_player: dict[str, Visitor] = {}
        self._scored: dict[Seat, None] = {}
        self._race_changed = False
        self._timer: asyncio.TimerHandle | None = None

    def __len__(self) -> int:
        return len(self._visitors)

    def __iter__(self) -> Iterator[Visitor]:
        return iter(list(self._visitors))

    def __contains__(self, visitor: Visitor) -> bool:
        return visitor in self._visitors

    def add(self, visitor: Visitor) -> None:
        self._visitors[visitor] = None
        if visitor.player and not visitor.watching:
            self._by_player[visitor.player.id] = visitor

    def remove(self, visitor: Visitor) -> None:
        del self._visitors[visitor]
        if visitor.player and not visitor.watching:
            del self._by_player[visitor.player.id]

    def of_player(self, player_id: str) -> Visitor | None:
        """The one connection on which a player can sit."""
        return self._by_player.get(player_id)

    def all_of(self, player_id: str) -> list[Visitor]:
        """Those that only watch included."""
        return [v for v in self._visitors if v.player and v.player.id == player_id]

    def seat_of(self, visitor: Visitor) -> Seat | None:
        if visitor.player is None or visitor.watching:
            return None
        return self._race.seats.get(visitor.player.id)

    def tell(self, visitor: Visitor, message: FromServer) -> None:
        self._journal.after_commit(visitor.connection.send, _encode(message))

    def refuse(self, visitor: Visitor, refusal: Refused | Error) -> None:
        self._journal.metrics.note_refusal(refusal.code)
        self.tell(visitor, refusal)

    def dismiss(self, visitor: Visitor, code: int) -> None:
        self.remove(visitor)
        self._journal.after_commit(visitor.connection.close, code)

    def send_snapshot(self, visitor: Visitor, public: RaceView | None = None) -> None:
        you = visitor.player.id if visitor.player else None
        public, now = public or race_view(self._race), self._journal.play_clock.now()
        self.tell(visitor, snapshot(self._race, public, you, self.seat_of(visitor), now))

    def send_snapshots(self) -> None:
        public = race_view(self._race)
        for visitor in self._visitors:
            self.send_snapshot(visitor, public)

    def note_score(self, seat: Seat) -> None:
        if len(self._visitors) > _FEW:
            self._scored[seat] = None
            self._plan_news()
        elif others := [v for v in self._visitors if self.seat_of(v) is not seat]:
            frame = _encode(Progress([_progress_of(seat)]))
            for visitor in others:
                self._journal.after_commit(visitor.connection.send, frame)

    def note_change(self) -> None:
        self._race_changed = True
        self._plan_news()

    def send_news(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        if self._scored:
            self._send_progress()
            self._scored.clear()
        if self._race_changed and self._visitors:
            race, now = self._race, self._journal.play_clock.now()
            frame = _encode(
                RaceChanged(race_view(race), race.elapsed_ms(now), countdown_ms(race, now))
            )
            for visitor in self._visitors:
                self._journal.after_commit(visitor.connection.send, frame)
        self._race_changed = False

    def _plan_news(self) -> None:
        if self._timer is None:
            delay = _NEWS_DELAY + _NEWS_DELAY_PER_VISITOR * len(self._visitors)
            self._timer = asyncio.get_running_loop().call_later(delay, self.send_news)

    def _send_progress(self) -> None:
        rows = {seat: _progress_of(seat) for seat in self._scored}
        frame = _encode(Progress(list(rows.values())))
        for visitor in self._visitors:
            own = self.seat_of(visitor)
            if own not in rows:
                self._journal.after_commit(visitor.connection.send, frame)
            elif len(rows) > 1:
                self.tell(visitor, Progress([row for seat, row in rows.items() if seat is not own]))


def _progress_of(seat: Seat) -> PlayerProgress:
    return PlayerProgress(seat.player.id, seat.score, seat.moves)
