"""Taking and leaving seats before a race starts."""

from typing import Final

from samedeal_server.race.events import LobbyKept, LobbyLapsed, SeatFreed, SeatTaken
from samedeal_server.race.players import Player
from samedeal_server.race.problems import Problem
from samedeal_server.race.race import Race
from samedeal_server.race.seat import Seat
from samedeal_server.race.terms import MOST_SEATS

LIFE_MS: Final = 24 * 60 * 60 * 1000
SEAT_KEPT_MS: Final = 60 * 1000


class Lobby:
    """The side of a `Race` that matters while its status is `lobby`."""

    def __init__(self, race: Race) -> None:
        self._race = race
        self._start_ordered = False

    @property
    def can_start(self) -> bool:
        ready = sum(seat.state == "ready" for seat in self._race.seats.values())
        return ready == self._race.terms.seats or (self._start_ordered and ready > 0)

    def sit(self, player: Player) -> Seat | None:
        """The player's own seat, or else a free one if there is any."""
        race, terms = self._race, self._race.terms
        if player.id in race.seats:
            return race.seats[player.id]
        reserved = terms.challenge is not None and player.id != terms.host
        if reserved or len(race.seats) >= (terms.seats or MOST_SEATS):
            return None
        taken = {seat.number for seat in race.seats.values()}
        number = min(set(range(len(taken) + 1)) - taken)
        race.seats[player.id] = seat = Seat(number, player)
        race.events.append(SeatTaken(race.id, number, player.id))
        return seat

    def set_ready(self, seat: Seat, ready: bool) -> None:
        seat.state = "ready" if ready else "waiting"
        self._start_ordered &= self.can_start

    def step_away(self, seat: Seat, now: int) -> None:
        self.set_ready(seat, False)
        if seat.player.id != self._race.terms.host:
            seat.away_since = now

    def stand_up(self, seat: Seat) -> None:
        self.set_ready(seat, False)
        if self._race.terms.challenge is None:
            del self._race.seats[seat.player.id]
            self._race.events.append(SeatFreed(self._race.id, seat.number))

    def order_start(self, player: Player | None) -> None:
        if player is None or player.id != self._race.terms.host:
            raise Problem("not_host", "only the host can start the race")
        if not any(seat.state == "ready" for seat in self._race.seats.values()):
            raise Problem("nobody_ready", "nobody is ready yet")
        self._start_ordered = True

    def drop_unready(self) -> None:
        for seat in list(self._race.seats.values()):
            if seat.state != "ready":
                self.stand_up(seat)

    def next_due(self) -> int | None:
        away = [s.away_since for s in self._race.seats.values() if s.away_since is not None]
        return min(away) + SEAT_KEPT_MS if away else None

    def advance(self, now: int) -> None:
        for seat in list(self._race.seats.values()):
            if seat.away_since is not None and now >= seat.away_since + SEAT_KEPT_MS:
                self.stand_up(seat)

    def keep(self, now: int) -> None:
        self._race.due_ms = now + LIFE_MS
        self._race.events.append(LobbyKept(self._race.id, self._race.due_ms))

    def lapse(self) -> None:
        self._race.events.append(LobbyLapsed(self._race.id))
