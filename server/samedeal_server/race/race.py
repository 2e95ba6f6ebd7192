"""A race as a state machine.

    status      on                                         becomes
    lobby       `start`, once `lobby.can_start`            countdown
    countdown   its end                                    running
    running     the last game ending, or the time limit    finished

Methods take `now`, the milliseconds of a clock that stands still during outages. They raise
`ApiError` or change the race, and add to `events` what must be stored. `advance` does whatever is
due, and must be called before any other method.
"""

import math
from dataclasses import dataclass, field
from functools import cached_property

from samedeal_engine.actions import IllegalMove
from samedeal_engine.board import Board, redeals_left
from samedeal_engine.deals import lay_out
from samedeal_engine.moves import is_stuck
from samedeal_engine.rules import GAMES, Rules
from samedeal_engine.solitaire import Solitaire
from samedeal_engine.view import diff
from samedeal_server.common.errors import ApiError
from samedeal_server.race import ghosts, points
from samedeal_server.race.config import (
    ALL_ALLOWED,
    MAX_MOVES,
    PUBLIC,
    AssignedDeal,
    Privacy,
    RaceConfig,
)
from samedeal_server.race.events import (
    DealOpened,
    DueMoved,
    Event,
    GameEnded,
    HintTaken,
    RaceFinished,
    RaceStarted,
    RecordCheckpointed,
    RoundFinished,
)
from samedeal_server.race.fair_play import judge
from samedeal_server.race.messages import ActionRequest, Diff, Status
from samedeal_server.race.record import actions_of, best_score, pack_entry
from samedeal_server.race.seat import Player, Seat
from samedeal_server.race.series import Series
from samedeal_server.race.standings import State, places


@dataclass(eq=False, kw_only=True)
class Race:
    id: int
    code: str
    config: RaceConfig
    due_ms: int
    """An empty lobby expires at this time. From the start on, it is when time is up."""
    status: Status = "lobby"
    assigned: AssignedDeal | None = None
    sealed: bool = True
    """The deal is secret, because someone may still play it for a result."""
    ranked: bool = True
    start_ms: int = 0
    end_ms: int = 0
    called_ms: int | None = None
    """Holds the `elapsed_ms` to which the host has brought the end forward."""
    rematch: str | None = None
    series: Series | None = None
    privacy: Privacy = PUBLIC
    owner: str | None = None
    """Names the node that owned the race when it was read."""
    waiting_for_deal: bool = False
    host_away: bool = False
    can_end: bool = False
    forfeit_at: int | None = None
    """Between a match's races, whoever is not ready at this time forfeits."""
    fair_play: bool = True
    track_records: dict[str, float | None] = field(default_factory=dict)
    """Maps the id of each player who may sit to their track record: see `fair_play.py`."""
    seats: dict[str, Seat] = field(default_factory=dict)
    """Maps each player's id to their seat."""
    events: list[Event] = field(default_factory=list)
    rules: Rules = field(init=False)

    def __post_init__(self) -> None:
        self.rules = GAMES[self.config.game]

    @cached_property
    def dealt(self) -> Board:
        assert self.assigned is not None
        return lay_out(self.rules, self.assigned.deal)

    @cached_property
    def ghost(self) -> Seat | None:
        return next((seat for seat in self.seats.values() if seat.kind != "person"), None)

    @property
    def ends_ms(self) -> int:
        limit = self.called_ms or self.config.time_limit * 1000
        wins = [seat.score_ms for seat in self.seats.values() if seat.state == "won"]
        last_call = self.config.last_call
        return min(limit, min(wins) + last_call * 1000) if wins and last_call else limit

    def missing(self) -> list[Player]:
        """Returns the players for whom a seat is kept, and who have not taken it."""
        roster = self.series.roster.values() if self.series else ()
        return [player for player in roster if player.id not in self.seats]

    def rename(self, player: Player) -> None:
        if player.id in self.seats:
            self.seats[player.id].player = player
        for listed in (self.series.roster, self.series.removed) if self.series else ():
            if player.id in listed:
                listed[player.id] = player
        if self.series and self.series.match:
            self.series.match = self.series.match.renaming(player)

    def elapsed_ms(self, now: int) -> int:
        if self.status == "running":
            return now - self.start_ms
        return self.end_ms - self.start_ms if self.status == "finished" else 0

    def game_of(self, seat: Seat) -> Solitaire:
        if seat.game is None:
            seat.game = Solitaire(self.rules, self.dealt, actions_of(seat.record))
        return seat.game

    def score_seats(self) -> None:
        """Works out the scores from the records."""
        for seat in self.seats.values():
            seat.score, seat.score_ms = best_score(seat.record, self.dealt.cards_home)
        if self.status == "finished":
            self._move_ghost(math.inf)

    def start(self, assigned: AssignedDeal, start_ms: int) -> None:
        self.status, self.assigned = "countdown", assigned
        self.ranked &= assigned.fresh
        self.start_ms, self.due_ms = start_ms, start_ms + self.config.time_limit * 1000
        for seat in self.seats.values():
            seat.state = "ready"
        self.score_seats()
        self.events.append(RaceStarted(self.id, assigned, self.ranked, self.start_ms, self.due_ms))
        if (bot := self.ghost) and not bot.script:
            bot.script = ghosts.bot_script(self.rules, self.dealt, assigned.line)
            self.events.append(RecordCheckpointed(self.id, bot.number, bot.script))

    def next_due(self) -> int | None:
        """Returns the time at which `advance` will next have something to do."""
        if self.status == "countdown":
            return self.start_ms
        if self.status != "running":
            return None
        if (ghost := self.ghost) and not ghost.has_ended:
            return min(self.due_ms, self.start_ms + ghost.next_change_ms)
        return self.due_ms

    def advance(self, now: int) -> None:
        if self.status == "countdown" and now >= self.start_ms:
            self.status = "running"
            for seat in self.seats.values():
                if not seat.has_ended:
                    seat.state = "playing"
        if self.status == "running":
            self._move_ghost(now - self.start_ms)
        if self.status == "running" and now >= self.due_ms:
            for seat in self.seats.values():
                if not seat.has_ended:
                    self._end_game(seat, "timed_out", self.due_ms)

    def act(self, seat: Seat | None, request: ActionRequest, now: int) -> Diff:
        if seat is None or seat.state != "playing":
            raise ApiError("not_playing", _why_not_playing(seat))
        seq = seat.moves + 1
        if request.seq != seq:
            raise ApiError("out_of_sequence", f"the next action has seq {seq}")
        house_rules = self.config.house_rules
        if house_rules is not ALL_ALLOWED:
            request = house_rules.applied_to(request)
        game = self.game_of(seat)
        before = game.board
        try:
            changed = game.apply(request)
        except IllegalMove as refusal:
            raise ApiError("illegal_move", str(refusal)) from None

        board, at_ms = game.board, now - self.start_ms
        cards_home = board.cards_home
        seat.record += pack_entry(at_ms, request, cards_home)
        if cards_home > seat.score:
            seat.score, seat.score_ms = cards_home, at_ms
        if cards_home == self.rules.cards:
            self._end_game(seat, "won", now)
        elif seq == MAX_MOVES:
            self._end_game(seat, "timed_out", now)
        elif (
            house_rules is not ALL_ALLOWED
            and house_rules.moves_are_final
            and is_stuck(self.rules, board)
        ):
            self._end_game(seat, "resigned", now)
        redeals = redeals_left(self.rules, board)
        return Diff(seq, diff(before, board, changed), seat.score, redeals, game.can_undo)

    def resign(self, seat: Seat, now: int) -> None:
        if seat.has_ended:
            raise ApiError("not_playing", _why_not_playing(seat))
        self._end_game(seat, "resigned", max(now, self.start_ms))

    def seat_of(self, player: Player) -> Seat:
        if player.id not in self.seats:
            raise ApiError("not_in_race", "you have no seat in this race")
        return self.seats[player.id]

    def open_for_hint(self, player: Player) -> None:
        """Unranks the race and unseals its deal, since a hinted game cannot count for a result."""
        if not self.config.kind_rules.is_practice:
            raise ApiError("not_practice", "hints are for solo practice, not a race or a daily")
        seat = self.seat_of(player)
        if seat.state != "playing":
            raise ApiError("not_playing", "hints are for a game that is in play")
        self._checkpoint(seat)  # The solver reads the record from the database.
        self.events.append(HintTaken(self.id))
        if self.sealed or self.ranked:
            self.ranked = False
            self._open_deal()

    def checkpoint(self) -> None:
        """Stores each record with its seat, so that the log rows behind it can go."""
        for seat in self.seats.values():
            self._checkpoint(seat)

    def places(self) -> list[int]:
        """Returns each seat's place, in the order of `seats`."""
        return places([seat.rank_key for seat in self.seats.values()])

    def _move_ghost(self, elapsed_ms: float) -> None:
        if self.ghost and not self.ghost.has_ended:
            ghosts.follow_script(self.ghost, self.rules, elapsed_ms)

    def _checkpoint(self, seat: Seat) -> None:
        if seat.checkpointed < len(seat.record) and seat is not self.ghost:
            seat.checkpointed = len(seat.record)
            self.events.append(RecordCheckpointed(self.id, seat.number, bytes(seat.record)))

    def _end_game(self, seat: Seat, state: State, now: int) -> None:
        seat.state = state
        if self.fair_play and self.ranked and self.assigned:
            seat.hold = judge(
                self.rules,
                self.dealt.cards_home,
                self.assigned.line,
                bytes(seat.record),
                self.track_records.get(seat.player.id),
            )
        self._checkpoint(seat)
        standing, points = seat.standing(None), self._points(seat)
        self.events.append(
            GameEnded(
                self.id,
                seat.number,
                self.config,
                standing,
                seat.rank_key,
                self.ranked,
                points,
                seat.hold,
            )
        )
        self._move_ghost(math.inf)  # How its run ends is known, so nobody need wait for it.
        if all(other.has_ended for other in self.seats.values()):
            self._finish(now)
        elif self.start_ms + self.ends_ms < self.due_ms:
            self.due_ms = self.start_ms + self.ends_ms
            self.events.append(DueMoved(self.id, self.due_ms))

    def _finish(self, now: int) -> None:
        self.status, self.end_ms = "finished", now
        numbers = (seat.number for seat in self.seats.values())
        by_seat = dict(zip(numbers, self.places(), strict=True))
        self.events.append(RaceFinished(self.id, by_seat, self.end_ms, self.config))
        if series := self.series:
            series.finished_rounds += 1
            if series.match and self.config.first_to:
                rank_keys = [(seat.player, seat.rank_key) for seat in self.seats.values()]
                series.match = series.match.after_race(rank_keys, self.config.first_to)
            has_other_rounds = self.config.round > 1 or self.rematch is not None
            self.events.append(RoundFinished(self.id, series.id, has_other_rounds, series.match))
        if self.sealed and self.config.challenge is None:
            self._open_deal()

    def _open_deal(self) -> None:
        assert self.assigned is not None
        self.sealed = False
        self.events.append(DealOpened(self.id, self.assigned.pool_id, self.ranked))

    def _points(self, seat: Seat) -> int | None:
        if self.config.challenge is None:
            return None
        if seat.state == "won":
            return points.points_for_win(seat.score_ms, self.config.challenge.par_ms)
        dealt_home = self.dealt.cards_home
        return points.points_for_cards(seat.score - dealt_home, self.rules.cards - dealt_home)


def _why_not_playing(seat: Seat | None) -> str:
    if seat is None:
        return "you are watching this race"
    return "your game is over" if seat.has_ended else "the race has not started"
