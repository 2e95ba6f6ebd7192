"""What players and organisers can do. Each action runs between catching up and moving on."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import TypeAlias

from sqlalchemy import Connection, delete, insert

from samedeal_server.common.errors import ApiError
from samedeal_server.db.tables.tournaments import tournament_rulings
from samedeal_server.features.audit.queries import Act, Subject, last_line_id, log_action, result_id
from samedeal_server.features.tournaments.state import UNFINISHED, State, StoredRace
from samedeal_server.features.tournaments.store import entries, lifecycle
from samedeal_server.features.tournaments.store.lists import summary_of
from samedeal_server.features.tournaments.store.loading import load, lock
from samedeal_server.features.tournaments.store.progress import Remaining, caught_up, move_on
from samedeal_server.features.tournaments.store.rounds import decide_ties
from samedeal_server.features.tournaments.views import Ruling
from samedeal_server.race.seat import Player
from samedeal_server.rooms.store.new_races import Placement


@dataclass(frozen=True)
class Actor:
    """One player, acting on a tournament that is locked and that they may see."""

    connection: Connection
    state: State
    player: Player
    now: datetime

    def enter(self) -> None:
        entries.enter(self.connection, self.state, self.player)

    def withdraw(self) -> None:
        self._check_unfinished()
        if self.player.id in self.state.staying:
            entries.depart(self.connection, self.state, self.player.id, "withdrew")

    def remove(self, player_id: str) -> None:
        self._check_organiser()
        self._check_unfinished()
        if player_id not in self.state.entries:
            raise ApiError("not_found", "that player has not entered the tournament")
        entries.depart(self.connection, self.state, player_id, "removed")

    def start(self) -> None:
        self._check_organiser()
        self._check_unfinished()
        if self.state.head.status == "running":
            return
        if len(self.state.staying) < lifecycle.MIN_ENTRANTS:
            raise ApiError("not_open", "a tournament needs two entrants to start")
        if self.state.head.repeat_every:
            lifecycle.check_room_for_another(self.connection, self.player.id)
        lifecycle.start(self.connection, self.state, self.now)

    def pause(self) -> None:
        self._check_organiser()
        self._check_running()
        if self.state.head.round == self.state.rounds:
            raise ApiError("not_open", "the last round has begun, so there is no break to pause in")
        self.state.head.paused = True

    def resume(self) -> None:
        self._check_organiser()
        self._check_running()
        self.state.head.paused = False

    def cancel(self) -> None:
        self._check_organiser()
        if self.state.head.status != "cancelled":
            self._check_unfinished()
            lifecycle.cancel(self.connection, self.state, "by_organiser", self.now)

    def stop_repeating(self) -> None:
        self._check_organiser()
        lifecycle.stop_repeating(self.connection, self.state.head)

    def rule(self, code: str, player_id: str, verdict: Ruling) -> None:
        """Decides a held win for this tournament only. The site's own boards keep their hold."""
        self._check_organiser()
        held = {(race.code, finish.player): race for race, finish in self.state.held_wins()}
        if (code, player_id) not in held:
            raise ApiError("not_found", "that player has no undecided held win in that race")
        race = held[code, player_id]
        if verdict == "release" and player_id == self.player.id:
            raise ApiError("not_organiser", "only a moderator can release your own win")
        if verdict == "strike" and not self.state.can_strike(race, self.now):
            raise ApiError("not_open", "it is too late to strike that win, so it stands")
        key = {"tournament_id": self.state.head.id, "race_id": race.race_id, "player_id": player_id}
        self.connection.execute(insert(tournament_rulings), key | {"verdict": verdict})
        log_action(
            self.connection, self._act, f"tournament_{verdict}", self._result(code, player_id)
        )
        self._recount(race)

    def undo_strike(self, code: str, player_id: str) -> None:
        """Makes a win that the organiser has struck an undecided one again."""
        self._check_organiser()
        struck = {(race.code, f.player): race for race, f in self.state.strikes_to_undo(self.now)}
        if (race := struck.get((code, player_id))) is None:
            raise ApiError("not_open", "that win is not struck, or it is too late to undo that")
        ruling = delete(tournament_rulings).filter_by(race_id=race.race_id, player_id=player_id)
        self.connection.execute(ruling)
        subject, action = self._result(code, player_id), "tournament_strike"
        line_id = last_line_id(self.connection, action, subject)
        log_action(self.connection, self._act, "undo", subject, {"undone_action": action}, line_id)
        self._recount(race)

    @property
    def _act(self) -> Act:
        return Act(self.player.id, self.now, as_organiser=True)

    def _result(self, code: str, player_id: str) -> Subject:
        name = self.state.entries[player_id].name
        return Subject("result", result_id(code, player_id), name, player_id)

    def _recount(self, race: StoredRace) -> None:
        stored = load(self.connection, self.state.head.id).races
        race.finishes[:] = next(each.finishes for each in stored if each.race_id == race.race_id)
        # Nothing else decides a tie during a break, and the opponent must see that they go on.
        decide_ties(self.connection, self.state)

    def _check_organiser(self) -> None:
        if self.player.id != self.state.organiser_id:
            raise ApiError("not_organiser", "only the tournament's organiser can do that")

    def _check_unfinished(self) -> None:
        if self.state.head.status not in UNFINISHED:
            raise ApiError("not_open", f"the tournament is {self.state.head.status}")

    def _check_running(self) -> None:
        self._check_unfinished()
        if self.state.head.status == "open":
            raise ApiError("not_open", "the tournament has not started")


Action: TypeAlias = Callable[[Actor], None]


def act(
    connection: Connection, tournament_id: str, player: Player, action: Action, placement: Placement
) -> Remaining:
    lock(connection, tournament_id)
    summary_of(connection, tournament_id, player.id)  # This refuses anyone who may not see it.
    state = caught_up(connection, tournament_id)
    action(Actor(connection, state, player, placement.now))
    return move_on(connection, state, placement)
