"""A room holds a live race. It gives the `Race` messages and time, and passes on what follows.

No change awaits, so a room is never seen half changed. Every change ends in `_update`, which hands
the race's events to the journal, tells the audience and sets the room's one timer.

A room that raises cannot be trusted. It keeps only what it had handed to the journal, and tells its
clients to reconnect, which loads it again from the database.
"""

import logging
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Concatenate, Final, ParamSpec

from samedeal_engine.solver.hinted_lines import HintedLines
from samedeal_server.common.clock import Clock, Timer
from samedeal_server.common.errors import ApiError
from samedeal_server.race import ending
from samedeal_server.race.events import DealOpened, RecordCheckpointed
from samedeal_server.race.lobby import Lobby
from samedeal_server.race.messages import (
    ActionRequest,
    Error,
    Follow,
    FromClient,
    Ping,
    Pong,
    Refused,
    Requeued,
)
from samedeal_server.race.race import Race
from samedeal_server.race.seat import Player
from samedeal_server.rooms.audience import CLOSED_FOR_GOOD, RECONNECT, REPLACED, Audience
from samedeal_server.rooms.clients import Client
from samedeal_server.rooms.control import give_up_seat, handle_control
from samedeal_server.rooms.dealer import DealSource, fetch_deal
from samedeal_server.rooms.inbox import PLAYER
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.room_notices import apply_notice, topics_of
from samedeal_server.rooms.rounds import Rounds
from samedeal_server.rooms.store.notices import AccessChanged, Notice, PlayerGone
from samedeal_server.rooms.topics import Topics

P = ParamSpec("P")
logger = logging.getLogger(__name__)

IDLE_AFTER_MS: Final = 90 * 1000
RESULTS_SHOWN_MS: Final = 30 * 60 * 1000


@dataclass(frozen=True)
class RoomContext:
    """The services and settings that all rooms share."""

    clock: Clock
    journal: Journal
    pool: DealSource
    topics: Topics
    may_see: Callable[[Race, str], Awaitable[bool]]
    countdown_ms: int
    release: Callable[["Room"], None]
    """A room calls this when it no longer needs to be in memory."""
    rounds: "Rounds[Room]" = field(default_factory=Rounds)


def room_failed() -> ApiError:
    return ApiError("unavailable", "this race is being loaded again after a fault", retry_after=1)


def _contained(
    method: Callable[Concatenate["Room", P], None],
) -> Callable[Concatenate["Room", P], None]:
    """Marks an entry point of a room. An exception in it stops that room and nothing else."""

    @wraps(method)
    def contained(room: "Room", /, *args: P.args, **kwargs: P.kwargs) -> None:
        if room.has_failed:
            return
        try:
            method(room, *args, **kwargs)
        except ApiError:
            raise
        except Exception:
            logger.exception("race %s failed, and will be loaded again", room.race.code)
            room._context.journal.metrics.note_failure("room")
            room._fail()

    return contained


class Room:
    def __init__(self, race: Race, context: RoomContext) -> None:
        self.race = race
        self.audience = Audience(race, context.journal)
        self.expired = self.has_failed = False
        self._context = context
        self._now = context.journal.play_clock.now
        self.lobby = Lobby(race)
        self._used_at = self._finished_at = self._now()
        self._timer: Timer | None = None
        self._announced = race.status
        self._notices = context.topics.subscribe(self._on_notice, *topics_of(race))
        context.rounds.add(self)
        self._open()

    @property
    def is_idle(self) -> bool:
        is_unused = not self.audience and self._now() >= self._used_at + IDLE_AFTER_MS
        # Only memory knows how long the players have been offline.
        return is_unused and ending.abandoned_at(self.race) is None

    @cached_property
    def hinted_lines(self) -> HintedLines:
        return HintedLines()

    def check_not_failed(self) -> None:
        if self.has_failed:
            raise room_failed()

    def touch(self) -> None:
        """Keeps the room in memory for a while, and does whatever is due."""
        self._used_at = self._now()
        self._run_due()

    def join(self, client: Client) -> None:
        if self.expired or self.has_failed:
            client.socket.close(CLOSED_FOR_GOOD if self.expired else RECONNECT)
            return
        player = None if client.watching else client.player
        if player and (replaced := self.audience.of_player(player.id)):
            self.audience.disconnect(replaced, REPLACED)
        self.audience.add(client)
        self._on_join(client)

    @_contained
    def leave(self, client: Client) -> None:
        if client not in self.audience:
            return
        self.audience.remove(client)
        now = self._used_at = self._now()
        seat, in_lobby = self.audience.seat_of(client), self.race.status == "lobby"
        self._note_if_host(client)
        if in_lobby:
            if seat:
                self.lobby.mark_away(seat, now)
            if not (client.passive or self.audience.is_attended):
                self.lobby.keep(now)
        elif seat:
            seat.away_since = now
        self._update(changed=in_lobby and seat is not None)

    @_contained
    def receive(self, client: Client, message: FromClient) -> None:
        if client not in self.audience:
            return
        now = self._now()
        if (due := self.race.next_due()) is not None and now >= due:
            self._update(changed=False, now=now)
        if isinstance(message, ActionRequest):
            self._act(client, message, now)
        elif isinstance(message, Ping):
            self.audience.send(client, Pong(self.race.elapsed_ms(now)))
        elif isinstance(message, Follow):
            self.audience.follow(client, message.players)
        else:
            try:
                handle_control(self, client, message, now)
            except ApiError as error:
                self.audience.refuse(client, Error(error.code, error.message))
            else:
                self._update()

    @_contained
    def hold_seat(self, player: Player) -> None:
        """Keeps a seat for a player who is about to connect."""
        is_new = self.race.status == "lobby" and player.id not in self.race.seats
        if is_new and (seat := self.lobby.take_seat(player)):
            self._notices.add(PLAYER.of(player.id))
            self.lobby.mark_away(seat, self._now())
            self._update()

    @_contained
    def give_up_seat(self, player_id: str) -> None:
        give_up_seat(self, player_id, self._now())
        self._update()

    @_contained
    def amend(self, change: Callable[[Race], object]) -> None:
        """Changes the race from outside, then stores and announces it."""
        change(self.race)
        self._update()

    @_contained
    def checkpoint(self) -> None:
        self.race.checkpoint()
        self._log_events()

    @_contained
    def expire(self, showed_up: Collection[str] = ()) -> None:
        """Ends a lobby for good. In a quick match, those who showed up are requeued."""
        if self.race.status != "lobby" or self.expired:
            return
        self.expired = True
        self.lobby.expire(list(showed_up))
        self._log_events()
        if self.lobby.walkover is not None:
            self.audience.note_change()
            self.audience.flush()
        for player_id in showed_up if self.race.config.kind == "quick_match" else ():
            if client := self.audience.of_player(player_id):
                self.audience.send(client, Requeued())
        self._disconnect_all()
        self._context.release(self)

    def close(self) -> None:
        self._notices.close()
        self._context.rounds.remove(self)
        self._context.pool.stop_waiting(self._run_due)
        if self._timer:
            self._timer.cancel()

    @_contained
    def _open(self) -> None:
        race, now = self.race, self._now()
        if race.status == "lobby":
            self.lobby.reopen(now)
        else:
            for seat in race.seats.values():
                seat.away_since = now
        race.advance(now)
        self._announced = race.status
        self._look_for_host()
        self._update(changed=False)

    def _fail(self) -> None:
        """Stops the room. It checkpoints the records, since loading does not read the log."""
        race, self.has_failed = self.race, True
        people = (seat for seat in race.seats.values() if seat.kind == "person" and seat.record)
        self._context.journal.log_events(
            [RecordCheckpointed(race.id, seat.number, bytes(seat.record)) for seat in people]
        )
        self._disconnect_all(RECONNECT)
        self._context.release(self)

    @_contained
    def _on_join(self, client: Client) -> None:
        player, in_lobby = client.player, self.race.status == "lobby"
        if player:
            self._notices.add(PLAYER.of(player.id))
        self._note_if_host(client)
        if in_lobby and player and not client.watching:
            self.lobby.take_seat(player)
        if seat := self.audience.seat_of(client):
            seat.away_since = None
            if in_lobby:
                self.lobby.drop_readiness(seat)
        changed = self._update_absence_flags(self._now())
        self._log_events()
        self.audience.send_snapshot(client)
        self._update(changed=changed or (in_lobby and seat is not None))

    async def _on_notice(self, notice: Notice) -> None:
        self._apply(notice)
        for player_id in notice.player_ids if isinstance(notice, AccessChanged) else ():
            clients = self.audience.all_of(player_id)
            if clients and not await self._context.may_see(self.race, player_id):
                for client in clients:
                    self.leave(client)
                    client.socket.close(CLOSED_FOR_GOOD)

    @_contained
    def _apply(self, notice: Notice) -> None:
        apply_notice(self.race, self.audience, notice)
        if isinstance(notice, PlayerGone):  # A match may have been waiting for them.
            self._update(changed=False)

    def _note_if_host(self, client: Client) -> None:
        series, player = self.race.series, client.player
        if series and player and player.id == series.host:
            self._look_for_host()

    def _look_for_host(self) -> None:
        if series := self.race.series:
            for room in self._context.rounds.look_for_host(series, self._now()):
                if room is not self:
                    room._run_due()

    def _update_absence_flags(self, now: int) -> bool:
        """Updates what an absence allows the others to do. Returns whether that has changed."""
        race = self.race
        before = race.host_away, race.can_end
        race.host_away = race.status == "lobby" and self.lobby.is_host_away(now)
        race.can_end = ending.can_end(race, now)
        return (race.host_away, race.can_end) != before

    def _act(self, client: Client, request: ActionRequest, now: int) -> None:
        seat = self.audience.seat_of(client)
        score, recorded = (seat.score, len(seat.record)) if seat else (0, 0)
        try:
            answer = self.race.act(seat, request, now)
        except ApiError as error:
            self.audience.refuse(client, Refused(request.seq, error.code, error.message))
            return
        except Exception:
            if seat:  # A winning move must not be stored without its result.
                del seat.record[recorded:]
            raise
        assert seat is not None
        self._context.journal.log_action(self.race.id, seat)
        self._log_events()
        self.audience.send(client, answer)
        if self.audience.followers:
            self.audience.followers.note_action(seat)
        if seat.score != score:
            self.audience.note_score(seat)
        if seat.has_ended:
            self._update()

    @_contained
    def _run_due(self) -> None:
        self._update(changed=False)

    def _update(self, *, changed: bool = True, now: int | None = None) -> None:
        race, now = self.race, self._now() if now is None else now
        if race.status == "lobby" and not self.expired:
            changed |= self._update_lobby(now)
        if self.expired:
            return
        self._advance(now)
        changed |= self._log_events() | self._update_absence_flags(now)
        if race.status != self._announced:
            self._announce_status(now)
        elif changed:
            self.audience.note_change()
        if self.audience.followers:
            self.audience.followers.check_again()
        if race.status == "finished" and now >= self._finished_at + RESULTS_SHOWN_MS:
            self._disconnect_all()
            self._finished_at = now
        self._set_timer(now)
        if self.is_idle:
            self.checkpoint()
            self._context.release(self)

    def _advance(self, now: int) -> None:
        ghost = self.race.ghost
        score, state = (ghost.score, ghost.state) if ghost else (None, None)
        self.race.advance(now)
        ending.end_if_abandoned(self.race, now)
        if ghost and ghost.score != score:
            self.audience.note_score(ghost)
        if ghost and ghost.state != state:
            self.audience.note_change()

    def _update_lobby(self, now: int) -> bool:
        """Expires or starts the lobby if it is time. Returns whether what it waits for changed."""
        race, challenge = self.race, self.race.config.challenge
        before = race.waiting_for_deal, race.forfeit_at
        self.lobby.advance(now)
        is_closed = challenge is not None and self._context.clock.now() >= challenge.closes_at
        showed_up = self.lobby.expiry(now, is_attended=self.audience.is_attended)
        if showed_up is not None or is_closed:
            self.expire(showed_up or ())
            return False
        if assigned := fetch_deal(
            race, self.lobby, self.audience, self._context.pool, self._run_due
        ):
            self.lobby.drop_unready()
            race.start(assigned, now + self._context.countdown_ms)
            for player_id, seat in race.seats.items() if race.config.kind_rules.forfeits else ():
                seat.away_since = None if self.audience.of_player(player_id) else now
        return (race.waiting_for_deal, race.forfeit_at) != before

    def _log_events(self) -> bool:
        race = self.race
        if not race.events:
            return False
        events, race.events = race.events, []
        self._context.journal.log_events(events)
        if race.assigned and any(isinstance(event, DealOpened) for event in events):
            self._context.pool.reuse(race.config.game, race.assigned)
        return True

    def _announce_status(self, now: int) -> None:
        self._announced = self.race.status
        if self._announced == "running":
            self.audience.send_snapshots()
        elif self._announced == "finished":
            self._finished_at = now
            self._look_for_host()
        self.audience.note_change()
        self.audience.flush()

    def _disconnect_all(self, code: int = CLOSED_FOR_GOOD) -> None:
        for client in self.audience:
            self.audience.disconnect(client, code)

    def _set_timer(self, now: int) -> None:
        status = self.race.status
        times = [self.lobby.next_due() if status == "lobby" else self.race.next_due()]
        times += ending.can_end_from(self.race), ending.abandoned_at(self.race)
        if not self.audience:
            times.append(self._used_at + IDLE_AFTER_MS)
        elif status == "finished":
            times.append(self._finished_at + RESULTS_SHOWN_MS)
        if self._timer:
            self._timer.cancel()
        soonest = min((time for time in times if time is not None and time > now), default=None)
        play_clock = self._context.journal.play_clock
        self._timer = None if soonest is None else play_clock.call_at(soonest, self._run_due)
