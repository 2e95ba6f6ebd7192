"""The facts about results that features can hook, and how the journal runs those hooks.

One commit holds the moves of all races, so one failing hook must not fail it. A commit is first
tried plainly, since savepoints cost round trips. If a hook raises, it is tried again with each hook
in a savepoint. A hook that raises again is then rolled back whole, and its race is noted in
`pending_hooks` by the same commit. `catch_up` later gives that race to the hooks as
`ResultsRevised`, until they succeed. So no win is lost, and nothing is counted in part or twice.
"""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Final, TypeAlias

from msgspec import Struct
from sqlalchemy import Connection, delete, func, insert, select

from samedeal_server.common.clock import Clock
from samedeal_server.common.failures import Failures, name_of
from samedeal_server.db.database import Database
from samedeal_server.db.hooks import Hooks
from samedeal_server.db.tables import pending_hooks, results
from samedeal_server.race.config import RaceConfig
from samedeal_server.rooms.store.results import lock_result

_MAX_RACES_PER_CATCH_UP: Final = 200


class ResultStored(Struct, frozen=True):
    """One player's game has ended."""

    race_id: int
    config: RaceConfig
    player_id: str
    won: bool
    points: int | None
    is_held: bool


class PlacesStored(Struct, frozen=True):
    """The last game of a race has ended, and each result has its place."""

    race_id: int
    config: RaceConfig
    now: datetime


class LobbyClosing(Struct, frozen=True):
    """A lobby has expired, and its race is about to be deleted."""

    race_id: int
    showed_up: list[str]
    now: datetime


class ResultsRevised(Struct, frozen=True):
    """A player's stored results may disagree with what follows from them, as after a strike.

    A hook for this works from the tables, and changes nothing if all is in order. A feature that
    hooks `ResultStored` or `PlacesStored` must hook this too.
    """

    player_id: str
    race_id: int | None
    """None stands for all of the player's attempts at challenges."""
    in_challenge: bool
    now: datetime


RaceFact: TypeAlias = ResultStored | PlacesStored | LobbyClosing | ResultsRevised
RunHooks: TypeAlias = Callable[[Connection, RaceFact], None]


class HookFailed(Exception):
    """Hides a hook's error from `Database`, which would take some errors in SQL for an outage."""


class ResultHooks:
    def __init__(self, hooks: Hooks, failures: Failures) -> None:
        self._hooks, self._failures = hooks, failures

    def run_plainly(self, connection: Connection, fact: RaceFact) -> None:
        for function in self._hooks.of(fact):
            try:
                function(connection, fact)
            except Exception as error:
                raise HookFailed(f"{name_of(function)} raised {type(error).__name__}") from error

    def run_in_savepoints(self, connection: Connection, fact: RaceFact) -> None:
        for function in self._hooks.of(fact):
            savepoint = connection.begin_nested()
            try:
                function(connection, fact)
            except Exception:
                savepoint.rollback()  # This raises if the whole transaction is lost.
                self._failures.report("hook", name_of(function))
                _forget_pending(connection, fact.race_id)
                connection.execute(insert(pending_hooks), {"race_id": fact.race_id})
            else:
                savepoint.commit()

    async def catch_up(self, database: Database, clock: Clock) -> None:
        """Runs the hooks again for races whose hooks have failed, one transaction for each."""
        for race_id in await database.read(_pending_races):
            await database.write(self._revise, race_id, clock.now())

    def _revise(self, connection: Connection, race_id: int, now: datetime) -> None:
        stored = connection.execute(select(results).filter_by(race_id=race_id)).all()
        for result in stored:
            lock_result(connection, result)
        _forget_pending(connection, race_id)
        for result in stored:
            in_challenge = result.challenge_id is not None
            revised = ResultsRevised(result.player_id, race_id, in_challenge, now)
            self.run_in_savepoints(connection, revised)


def _pending_races(connection: Connection) -> Sequence[int]:
    """Picks at random, so that races whose hooks keep failing hold up no others."""
    some = select(pending_hooks.c.race_id).order_by(func.random()).limit(_MAX_RACES_PER_CATCH_UP)
    return connection.scalars(some).all()


def _forget_pending(connection: Connection, race_id: int | None) -> None:
    connection.execute(delete(pending_hooks).filter_by(race_id=race_id))
