"""The lobby, in which players take and leave seats before a race starts."""

from typing import Final

from samedeal_server.common.errors import ApiError
from samedeal_server.race.config import MAX_SEATS, PUBLIC
from samedeal_server.race.events import (
    CheckInChanged,
    DueMoved,
    LobbyExpired,
    MatchForfeited,
    RosterChanged,
    SeatFreed,
    SeatTaken,
)
from samedeal_server.race.match import FORFEIT_MS
from samedeal_server.race.race import Race
from samedeal_server.race.seat import Player, Seat
from samedeal_server.race.series import MAX_REMOVED

SEAT_KEPT_MS: Final = 60 * 1000
HOST_AWAITED_MS: Final = 60 * 1000
RECONNECT_MS: Final = 20 * 1000


class Lobby:
    """The part of a `Race` that matters while its status is `lobby`."""

    def __init__(self, race: Race) -> None:
        self._race, self._kind = race, race.config.kind_rules
        self._start_ordered = False
        self._host_left_at: int | None = None

    @property
    def can_start(self) -> bool:
        race, ready = self._race, self._ready()
        if len(ready) < race.config.min_players:
            return False
        if (contenders := self._contenders()) is not None:
            return all(player_id in ready for player_id in contenders)
        return len(ready) == race.config.seats or self._start_ordered

    @property
    def walkover(self) -> list[str] | None:
        """Returns who is left, if so many have forfeited that the race cannot be played."""
        left = self._contenders()
        return left if left is not None and len(left) < self._race.config.min_players else None

    def take_seat(self, player: Player) -> Seat | None:
        """Returns the player's own seat, or else a free one, or None if they cannot sit."""
        race, config = self._race, self._race.config
        if player.id in race.seats:
            return race.seats[player.id]
        if player.bot_account and not config.bots:
            return None
        if (contenders := self._contenders()) is not None and player.id not in contenders:
            return None
        kept_for_others = sum(other.id != player.id for other in race.missing())
        is_full = len(race.seats) + kept_for_others >= (config.seats or MAX_SEATS)
        if is_full or (race.series and player.id in race.series.removed):
            return None
        taken = {seat.number for seat in race.seats.values()}
        number = min(set(range(len(taken) + 1)) - taken)
        race.seats[player.id] = seat = Seat(number, player)
        race.events.append(SeatTaken(race.id, number, player.id, race.privacy != PUBLIC))
        return seat

    def set_ready(self, seat: Seat, ready: bool) -> None:
        if self._kind.forfeits and ready != (seat.state == "ready"):
            self._race.events.append(CheckInChanged(self._race.id, seat.number, ready))
        seat.state = "ready" if ready else "waiting"
        self._start_ordered &= self.can_start

    def drop_readiness(self, seat: Seat) -> None:
        """A player who has lost or replaced their connection must say again that they are ready."""
        if not self._kind.forfeits:
            self.set_ready(seat, False)

    def mark_away(self, seat: Seat, now: int) -> None:
        self.drop_readiness(seat)
        if seat.player.id != self._race.config.host and self._kind.seats == "open":
            seat.away_since = now

    def free_seat(self, seat: Seat) -> None:
        self.set_ready(seat, False)
        if self._kind.seats == "open" or self._kind.forfeits:
            del self._race.seats[seat.player.id]
            self._race.events.append(SeatFreed(self._race.id, seat.number))

    def leave(self, player_id: str) -> None:
        """Gives up the player's seat, and any claim to one from the last round."""
        if seat := self._race.seats.get(player_id):
            self.free_seat(seat)
        if self._race.series and self._race.series.roster.pop(player_id, None):
            self._note_roster(player_id, removed=False)

    def note_host(self, *, is_here: bool, now: int) -> None:
        """Notes whether the host is connected. A host who only watches counts as connected."""
        if is_here or self._kind.host != "runs":
            self._host_left_at = None
        elif self._host_left_at is None:
            self._host_left_at = now

    def is_host_away(self, now: int) -> bool:
        return self._host_left_at is not None and now >= self._host_left_at + HOST_AWAITED_MS

    def order_start(self, player: Player | None) -> None:
        race = self._race
        replaces_host = race.host_away and player and player.id in race.seats
        if not replaces_host:
            self._check_host(player, "start the race")
        if not self._ready():
            raise ApiError("nobody_ready", "nobody is ready yet")
        if len(self._ready()) < race.config.min_players:
            raise ApiError("nobody_ready", "a match needs two players who are ready")
        if self._contenders() is not None and not self.can_start:
            raise ApiError("nobody_ready", "a match goes on when all its players are ready")
        self._start_ordered = True

    def remove(self, by: Player | None, player_id: str) -> None:
        """Removes a player for the rest of the series. They may stay and watch."""
        self._check_host(by, "remove a player")
        if self._contenders() is not None:
            raise ApiError("already_started", "nobody can be removed once a match has begun")
        series, seat = self._race.series, self._race.seats.get(player_id)
        player = seat.player if seat else series and series.roster.get(player_id)
        if not series or not player or player_id == self._race.config.host:
            raise ApiError("not_seated", "no other player with that id has a seat")
        if len(series.removed) >= MAX_REMOVED:
            raise ApiError("limit_reached", f"{MAX_REMOVED} players are out; start a new race")
        series.roster.pop(player_id, None)
        series.removed[player_id] = player
        self._note_roster(player_id, removed=True)
        if seat:
            self.free_seat(seat)

    def readmit(self, by: Player | None, player_id: str) -> bool:
        """Lets a removed player take a seat again, and returns whether they had been removed."""
        self._check_host(by, "let a player back")
        if not self._race.series or not self._race.series.removed.pop(player_id, None):
            return False
        self._note_roster(player_id, removed=False)
        return True

    def drop_unready(self) -> None:
        for seat in list(self._race.seats.values()):
            if seat.state != "ready":
                self.free_seat(seat)

    def next_due(self) -> int:
        away = [s.away_since for s in self._race.seats.values() if s.away_since is not None]
        times = [self._race.due_ms, *(since + SEAT_KEPT_MS for since in away)]
        if self._host_left_at is not None and not self._race.host_away:
            times.append(self._host_left_at + HOST_AWAITED_MS)
        if self._race.forfeit_at is not None:
            times.append(self._race.forfeit_at)
        return min(times)

    def advance(self, now: int) -> None:
        for seat in list(self._race.seats.values()):
            if seat.away_since is not None and now >= seat.away_since + SEAT_KEPT_MS:
                self.free_seat(seat)
        if (contenders := self._contenders()) is None:
            return
        race, ready = self._race, self._ready()
        deadline = race.due_ms if self._kind.forfeits else race.forfeit_at
        if deadline is not None and now >= deadline and (ready or self._kind.forfeits):
            for player_id in contenders:
                if player_id not in ready:
                    self.leave(player_id)
        if not ready or self.can_start or self._kind.forfeits:
            race.forfeit_at = None
        elif race.forfeit_at is None:
            race.forfeit_at = now + FORFEIT_MS

    def keep(self, now: int) -> None:
        """Puts off the lobby's expiry. One with a deadline is kept only to wait for a deal."""
        if not self._kind.ready_within or self.can_start:
            self._move_due(now + self._race.config.lobby_ms)

    def reopen(self, now: int) -> None:
        """Resumes a lobby that has just been loaded. After a restart, check-ins need more time."""
        for seat in self._race.seats.values():
            if seat is not self._race.ghost:
                self.mark_away(seat, now)
        if self._kind.forfeits and self._race.due_ms < now + RECONNECT_MS:
            self._move_due(now + RECONNECT_MS)

    def expiry(self, now: int, *, is_attended: bool) -> list[str] | None:
        """Returns who showed up if the lobby must expire now. One that is in use is kept."""
        # A match's lobby waits for someone to hear who has won.
        if is_attended or self._kind.forfeits:
            if (left := self.walkover) is not None:
                return left
            if now >= self._race.due_ms:
                self.keep(now)
        return list(self._ready()) if now >= self._race.due_ms else None

    def expire(self, showed_up: list[str]) -> None:
        race, series = self._race, self._race.series
        left = self.walkover
        if series and series.match and race.config.round > 1 and left:
            series.match = series.match.forfeited_to(left[0])
            race.events.append(
                MatchForfeited(race.id, series.id, series.finished_rounds, series.match)
            )
        race.events.append(LobbyExpired(race.id, showed_up))

    def _ready(self) -> set[str]:
        return {id_ for id_, seat in self._race.seats.items() if seat.state == "ready"}

    def _contenders(self) -> list[str] | None:
        """Returns those who must play or forfeit, or None if the race can do without anyone."""
        race = self._race
        if self._kind.forfeits:
            return list(race.seats)
        if race.series and race.config.first_to and race.config.round > 1:
            return list(race.series.roster)
        return None

    def _move_due(self, due_ms: int) -> None:
        self._race.due_ms = due_ms
        self._race.events.append(DueMoved(self._race.id, due_ms))

    def _note_roster(self, player_id: str, *, removed: bool) -> None:
        race = self._race
        assert race.series is not None
        race.events.append(RosterChanged(race.id, race.series.id, player_id, removed))

    def _check_host(self, player: Player | None, what: str) -> None:
        config = self._race.config
        if self._race.status != "lobby":
            raise ApiError("already_started", "the race has already started")
        if self._kind.host == "none":
            raise ApiError("not_host", f"nobody can {what} here; it starts when all are ready")
        if player is None or player.id != config.host:
            raise ApiError("not_host", f"only the host can {what}")
