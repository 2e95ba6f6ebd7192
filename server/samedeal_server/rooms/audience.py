"""The clients that are connected to a race, and the messages that they are sent.

Each frame is encoded from the race as it is now, and then waits for the journal's commit. Updates
for everyone are coalesced, and go out less often the larger the audience is, so that a crowd cannot
flood a healthy socket.
"""

import asyncio
from collections.abc import Callable, Iterator
from typing import Final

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
from samedeal_server.race.race import Race
from samedeal_server.race.seat import Seat
from samedeal_server.race.views import countdown_ms, deadline_ms, race_view, snapshot
from samedeal_server.rooms.clients import Client
from samedeal_server.rooms.followers import Followers
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.topics import Topic

_encode: Final = msgspec.json.Encoder().encode

CLOSED_FOR_GOOD: Final = 1000
RECONNECT: Final = 1012
REPLACED: Final = 4001
SIGNED_OUT: Final = 4003

CLOSE_SOCKETS: Final = Topic[int]("close-sockets", int)
"""Each of this node's websockets is closed with the code that is delivered here."""

_SMALL_AUDIENCE: Final = 4
"""An audience this small is sent each score at once, which costs less than a timer."""
_FLUSH_DELAY: Final = 0.05
_FLUSH_DELAY_PER_CLIENT: Final = 0.001


class Audience:
    def __init__(self, race: Race, journal: Journal) -> None:
        self.followers: Followers | None = None
        """Most races have none, so this is made when someone first asks."""
        self._race = race
        self._journal = journal
        self._clients: dict[Client, None] = {}
        self._by_player: dict[str, Client] = {}
        self._scored: dict[Seat, None] = {}
        self._race_changed = False
        self._timer: asyncio.TimerHandle | None = None

    def __len__(self) -> int:
        return len(self._clients)

    def __iter__(self) -> Iterator[Client]:
        return iter(list(self._clients))

    def __contains__(self, client: Client) -> bool:
        return client in self._clients

    @property
    def is_attended(self) -> bool:
        return any(not client.passive for client in self._clients)

    def add(self, client: Client) -> None:
        self._clients[client] = None
        if client.player and not client.watching:
            self._by_player[client.player.id] = client

    def remove(self, client: Client) -> None:
        del self._clients[client]
        if self.followers:
            self.followers.remove(client)
        if client.player and not client.watching:
            del self._by_player[client.player.id]

    def of_player(self, player_id: str) -> Client | None:
        """Returns the one client through which a player can take a seat."""
        return self._by_player.get(player_id)

    def all_of(self, player_id: str) -> list[Client]:
        """Returns all of a player's clients, including those that only watch."""
        return [each for each in self._clients if each.player and each.player.id == player_id]

    def seat_of(self, client: Client) -> Seat | None:
        if client.player is None or client.watching:
            return None
        return self._race.seats.get(client.player.id)

    def send(self, client: Client, message: FromServer) -> None:
        self._journal.after_commit(client.socket.send, _encode(message))

    def broadcast(self, message: FromServer, to: Callable[[Client], bool] | None = None) -> None:
        frame = _encode(message)
        for client in filter(to, self._clients):
            self._journal.after_commit(client.socket.send, frame)

    def follow(self, client: Client, player_ids: list[str]) -> None:
        self.followers = self.followers or Followers(self._race, self._journal)
        self.followers.follow(client, player_ids)

    def refuse(self, client: Client, refusal: Refused | Error) -> None:
        self._journal.metrics.note_refusal(refusal.code)
        self.send(client, refusal)

    def disconnect(self, client: Client, code: int) -> None:
        self.remove(client)
        self._journal.after_commit(client.socket.close, code)

    def send_snapshot(self, client: Client, public: RaceView | None = None) -> None:
        you = client.player.id if client.player else None
        public, now = public or race_view(self._race), self._journal.play_clock.now()
        self.send(client, snapshot(self._race, public, you, self.seat_of(client), now))

    def send_snapshots(self) -> None:
        public = race_view(self._race)
        for client in self._clients:
            self.send_snapshot(client, public)

    def note_score(self, seat: Seat) -> None:
        if len(self._clients) > _SMALL_AUDIENCE:
            self._scored[seat] = None
            self._schedule_flush()
        elif others := [each for each in self._clients if self.seat_of(each) is not seat]:
            frame = _encode(Progress([_progress_of(seat)]))
            for client in others:
                self._journal.after_commit(client.socket.send, frame)

    def note_change(self) -> None:
        self._race_changed = True
        self._schedule_flush()

    def flush(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        if self._scored:
            self._send_progress()
            self._scored.clear()
        if self._race_changed and self._clients:
            race, now = self._race, self._journal.play_clock.now()
            times = race.elapsed_ms(now), countdown_ms(race, now), deadline_ms(race, now)
            self.broadcast(RaceChanged(race_view(race), *times))
        self._race_changed = False

    def _schedule_flush(self) -> None:
        if self._timer is None:
            delay = _FLUSH_DELAY + _FLUSH_DELAY_PER_CLIENT * len(self._clients)
            self._timer = asyncio.get_running_loop().call_later(delay, self.flush)

    def _send_progress(self) -> None:
        rows = {seat: _progress_of(seat) for seat in self._scored}
        frame = _encode(Progress(list(rows.values())))
        for client in self._clients:
            own = self.seat_of(client)
            if own not in rows:
                self._journal.after_commit(client.socket.send, frame)
            elif len(rows) > 1:
                self.send(client, Progress([row for seat, row in rows.items() if seat is not own]))


def _progress_of(seat: Seat) -> PlayerProgress:
    return PlayerProgress(seat.player.id, seat.score, seat.moves)
