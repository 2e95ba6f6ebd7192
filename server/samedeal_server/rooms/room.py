"""A live race: it feeds messages and time to the `Race`, and passes on what follows.

Nothing here awaits, so a room is never seen half changed. Every change ends in `_settle`, which
hands the race's events to the journal, tells the audience and sets the room's one timer.

A room that raises cannot be trusted. It keeps only what it had handed to the journal, and sends
everyone away to reconnect, which loads it again from the database.
"""

import logging
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Concatenate, Final, ParamSpec

from samedeal_engine.solver.hints import HintedLines
from samedeal_server.common.clock import Clock, Timer
from samedeal_server.common.errors import Problem
from samedeal_server.features.deals.service import DealPool
from samedeal_server.race import ending
from samedeal_server.race.events import DealOpened, RecordFolded
from samedeal_server.race.lobby import Lobby
from samedeal_server.race.messages import (
    ActionRequest,
    Error,
    FromClient,
    Ping,
    Pong,
    Refused,
    Requeued,
)
from samedeal_server.race.players import Player
from samedeal_server.race.race import Race
from samedeal_server.race.record import ENTRY_SIZE
from samedeal_server.rooms.audience import CLOSED_FOR_GOOD, RECONNECT, REPLACED, Audience, Visitor
from samedeal_server.rooms.control import handle_command
from samedeal_server.rooms.dealer import fetch_deal
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.room_index import RoomIndex

P = ParamSpec("P")
logger = logging.getLogger(__name__)

DESERTED_AFTER_MS: Final = 90 * 1000
RESULTS_SHOWN_MS: Final = 30 * 60 * 1000


@dataclass(frozen=True)
class Venue:
    """What all rooms share."""

    clock: Clock
    journal: Journal
    pool: DealPool
    index: "RoomIndex[Room]"
    countdown_ms: int
    release: Callable[["Room"], None]
    """Called when a room no longer needs to be in memory."""


def room_failed() -> Problem:
    return Problem("unavailable", "this race is being loaded again after a fault", retry_after=1)


def _contained(
    method: Callable[Concatenate["Room", P], None],
) -> Callable[Concatenate["Room", P], None]:
    """Marks a way into a room. A failure behind it stops that room and nothing else."""

    @wraps(method)
    def contained(room: "Room", /, *args: P.args, **kwargs: P.kwargs) -> None:
        if room.has_failed:
            return
        try:
            method(room, *args, **kwargs)
        except Problem:
            raise
        except Exception:
            logger.exception("race %s failed, and will be loaded again", room.race.code)
            room._fail()

    return contained


class Room:
    def __init__(self, race: Race, venue: Venue) -> None:
        self.race = race
        self.audience = Audience(race, venue.journal)
        self.lapsed = self.has_failed = False
        self._venue = venue
        self._now = venue.journal.play_clock.now
        self.lobby = Lobby(race)
        self._used_at = self._finished_at = self._now()
        self._timer: Timer | None = None
        self._announced = race.status
        self._open()

    @property
    def is_deserted(self) -> bool:
        return not self.audience and self._now() >= self._used_at + DESERTED_AFTER_MS

    @cached_property
    def hinted_lines(self) -> HintedLines:
        return HintedLines()

    def check_sound(self) -> None:
        if self.has_failed:
            raise room_failed()

    def wake(self) -> None:
        """Keeps the room in memory for a while, and does whatever is due."""
        self._used_at = self._now()
        self._on_time()

    def join(self, visitor: Visitor) -> None:
        if self.lapsed or self.has_failed:
            visitor.connection.close(CLOSED_FOR_GOOD if self.lapsed else RECONNECT)
            return
        player = None if visitor.watching else visitor.player
        if player and (replaced := self.audience.of_player(player.id)):
            self.audience.dismiss(replaced, REPLACED)
        self.audience.add(visitor)
        self._welcome(visitor)

    @_contained
    def leave(self, visitor: Visitor) -> None:
        if visitor not in self.audience:
            return
        self.audience.remove(visitor)
        now = self._used_at = self._now()
        seat, in_lobby = self.audience.seat_of(visitor), self.race.status == "lobby"
        self._note_if_host(visitor)
        if in_lobby:
            if seat:
                self.lobby.step_away(seat, now)
            if not self.audience:
                self.lobby.keep(now)
        elif seat:
            seat.away_since = now
        self._settle(changed=in_lobby and seat is not None)

    @_contained
    def receive(self, visitor: Visitor, message: FromClient) -> None:
        if visitor not in self.audience:
            return
        now = self._now()
        if (due := self.race.next_due()) is not None and now >= due:
            self._settle(changed=False, now=now)
        if isinstance(message, ActionRequest):
            self._act(visitor, message, now)
        elif isinstance(message, Ping):
            self.audience.tell(visitor, Pong(self.race.elapsed_ms(now)))
        else:
            try:
                handle_command(self, visitor, message, now)
            except Problem as problem:
                self.audience.refuse(visitor, Error(problem.code, problem.message))
            else:
                self._settle()

    @_contained
    def hold_seat(self, player: Player) -> None:
        """For a player who is about to connect."""
        is_new = self.race.status == "lobby" and player.id not in self.race.seats
        if is_new and (seat := self.lobby.sit(player)):
            self._venue.index.add(self, "player", player.id)
            self.lobby.step_away(seat, self._now())
            self._settle()

    @_contained
    def amend(self, change: Callable[[Race], object]) -> None:
        """Changes the race from outside, then stores and announces it."""
        change(self.race)
        self._settle()

    @_contained
    def fold(self) -> None:
        self.race.fold()
        self._log_events()

    @_contained
    def lapse(self, let_down: Collection[str] = ()) -> None:
        """Ends a lobby for good. Those whom a quick match has `let_down` go back to the queue."""
        if self.race.status != "lobby" or self.lapsed:
            return
        self.lapsed = True
        self.lobby.lapse(list(let_down))
        self._log_events()
        for player_id in let_down if self.race.terms.rated else ():
            if visitor := self.audience.of_player(player_id):
                self.audience.tell(visitor, Requeued())
        self._dismiss_everyone()
        self._venue.release(self)

    def close(self) -> None:
        self._venue.index.remove(self)
        self._venue.pool.stop_waiting(self._on_time)
        if self._timer:
            self._timer.cancel()

    @_contained
    def _open(self) -> None:
        race, now = self.race, self._now()
        self._venue.index.add_race(self, race)
        for seat in race.seats.values():
            if race.status != "lobby":
                seat.away_since = now
            elif seat is not race.ghost:
                self.lobby.step_away(seat, now)
        race.advance(now)
        self._announced = race.status
        self._look_for_host()
        self._settle(changed=False)

    def _fail(self) -> None:
        """The log is read only when a server starts, so the records are stored with the seats."""
        race, self.has_failed = self.race, True
        people = (seat for seat in race.seats.values() if seat.kind == "person" and seat.record)
        self._venue.journal.log_events(
            [RecordFolded(race.id, seat.number, bytes(seat.record)) for seat in people]
        )
        self._dismiss_everyone(RECONNECT)
        self._venue.release(self)

    @_contained
    def _welcome(self, visitor: Visitor) -> None:
        player, in_lobby = visitor.player, self.race.status == "lobby"
        if player:
            self._venue.index.add(self, "player", player.id)
        self._note_if_host(visitor)
        if in_lobby and player and not visitor.watching:
            self.lobby.sit(player)
        if seat := self.audience.seat_of(visitor):
            seat.away_since = None
            if in_lobby:
                self.lobby.set_ready(seat, False)
        changed = self._note_waits(self._now())
        self._log_events()
        self.audience.send_snapshot(visitor)
        self._settle(changed=changed or (in_lobby and seat is not None))

    def _note_if_host(self, came_or_went: Visitor) -> None:
        series, player = self.race.series, came_or_went.player
        if series and player and player.id == series.host:
            self._look_for_host()

    def _look_for_host(self) -> None:
        """A host who is in a round that is still being played has not left the series' lobby."""
        if not (series := self.race.series):
            return
        rounds = self._venue.index.rooms("series", series.id)
        unfinished = [room for room in rounds if room.race.status != "finished"]
        is_here = any(room.audience.all_of(series.host) for room in unfinished)
        for room in unfinished:
            if room.race.status == "lobby":
                room.lobby.note_host(is_here=is_here, now=self._now())
                if room is not self:
                    room._on_time()

    def _note_waits(self, now: int) -> bool:
        """Updates what an absence allows the others to do. Returns whether that has changed."""
        race = self.race
        before = race.host_away, race.can_end
        race.host_away = race.status == "lobby" and self.lobby.is_host_away(now)
        race.can_end = ending.can_end(race, now)
        return (race.host_away, race.can_end) != before

    def _act(self, visitor: Visitor, request: ActionRequest, now: int) -> None:
        seat = self.audience.seat_of(visitor)
        score, moves = (seat.score, seat.moves) if seat else (0, 0)
        try:
            answer = self.race.act(seat, request, now)
        except Problem as problem:
            self.audience.refuse(visitor, Refused(request.seq, problem.code, problem.message))
            return
        except Exception:
            if seat:  # a winning move must not be stored without its result
                del seat.record[moves * ENTRY_SIZE :]
            raise
        assert seat is not None
        self._venue.journal.log_action(self.race.id, seat)
        self._log_events()
        self.audience.tell(visitor, answer)
        if seat.score != score:
            self.audience.note_score(seat)
        if seat.has_ended:
            self._settle()

    @_contained
    def _on_time(self) -> None:
        self._settle(changed=False)

    def _settle(self, *, changed: bool = True, now: int | None = None) -> None:
        race, now = self.race, self._now() if now is None else now
        if race.status == "lobby" and not self.lapsed:
            changed |= self._tend_lobby(now)
        if self.lapsed:
            return
        self._advance(now)
        changed |= self._log_events() | self._note_waits(now)
        if race.status != self._announced:
            self._announce_status(now)
        elif changed:
            self.audience.note_change()
        if race.status == "finished" and now >= self._finished_at + RESULTS_SHOWN_MS:
            self._dismiss_everyone()
            self._finished_at = now
        self._set_timer(now)
        if self.is_deserted:
            self.fold()
            self._venue.release(self)

    def _advance(self, now: int) -> None:
        ghost = self.race.ghost
        score, state = (ghost.score, ghost.state) if ghost else (None, None)
        self.race.advance(now)
        if ghost and ghost.score != score:
            self.audience.note_score(ghost)
        if ghost and ghost.state != state:
            self.audience.note_change()

    def _tend_lobby(self, now: int) -> bool:
        """Returns whether the race has begun or ceased to wait for a deal."""
        race, challenge = self.race, self.race.terms.challenge
        if now >= race.due_ms and self.audience:
            self.lobby.keep(now)
        if now >= race.due_ms or (challenge and self._venue.clock.now() >= challenge.closes_at):
            self.lapse([id_ for id_, seat in race.seats.items() if seat.state == "ready"])
            return False
        self.lobby.advance(now)
        was_waiting = race.waiting_for_deal
        if dealing := fetch_deal(race, self.lobby, self.audience, self._venue.pool, self._on_time):
            self.lobby.drop_unready()
            race.start(dealing, now + self._venue.countdown_ms)
        return race.waiting_for_deal != was_waiting

    def _log_events(self) -> bool:
        race = self.race
        if not race.events:
            return False
        events, race.events = race.events, []
        self._venue.journal.log_events(events)
        if race.dealing and any(isinstance(event, DealOpened) for event in events):
            self._venue.pool.reuse(race.terms.game, race.dealing)
        return True

    def _announce_status(self, now: int) -> None:
        self._announced = self.race.status
        if self._announced == "running":
            self.audience.send_snapshots()
        elif self._announced == "finished":
            self._finished_at = now
            self._look_for_host()
        self.audience.note_change()
        self.audience.send_news()

    def _dismiss_everyone(self, code: int = CLOSED_FOR_GOOD) -> None:
        for visitor in self.audience:
            self.audience.dismiss(visitor, code)

    def _set_timer(self, now: int) -> None:
        status = self.race.status
        times = [self.lobby.next_due() if status == "lobby" else self.race.next_due()]
        times.append(ending.can_end_from(self.race))
        if not self.audience:
            times.append(self._used_at + DESERTED_AFTER_MS)
        elif status == "finished":
            times.append(self._finished_at + RESULTS_SHOWN_MS)
        if self._timer:
            self._timer.cancel()
        soonest = min((time for time in times if time is not None and time > now), default=None)
        play_clock = self._venue.journal.play_clock
        self._timer = None if soonest is None else play_clock.call_at(soonest, self._on_time)
