"""The facts about results that features can hook, and how the journal runs those hooks.

One commit holds the moves of all races, so a hook that fails must not keep it from being stored.
When a hook raises, the transaction is rolled back and tried again. If the same hook raises twice,
the commit goes ahead without it, and notes in `pending_hooks` the races that it has missed.
`catch_up` gives those races to the hooks as `ResultsRevised`, until they succeed. So no win is
lost, and nothing is counted in part or twice.
"""

import logging
from collections.abc import Awaitable, Callable, Collection, Sequence
from datetime import datetime
from functools import partial
from typing import Any, Final, TypeAlias

from msgspec import Struct
from sqlalchemy import Connection, delete, func, insert, select

from samedeal_server.common.clock import Clock
from samedeal_server.common.failures import Failures, name_of
from samedeal_server.db.database import Database, check_not_aborted
from samedeal_server.db.hooks import HookFunction, Hooks
from samedeal_server.db.tables.races import pending_hooks, results
from samedeal_server.race.config import RaceConfig
from samedeal_server.rooms.store.results import lock_result

logger = logging.getLogger(__name__)

_MAX_TRIES: Final = 2
_MAX_RACES_PER_CATCH_UP: Final = 200


class StoredResult(Struct, frozen=True):
    race_id: int
    config: RaceConfig
    player_id: str
    won: bool
    points: int | None
    is_held: bool
    rank_key: int


class ResultsStored(Struct, frozen=True):
    """These games have ended in one commit. A player may have several of them.

    There may be hundreds, so a hook should take the same few statements for any number.
    """

    results: list[StoredResult]


class PlacesStored(Struct, frozen=True):
    """The last game of each of these races has ended, and each result has its place."""

    races: dict[int, RaceConfig]
    now: datetime


class LobbyClosing(Struct, frozen=True):
    """A lobby has expired, and its race is about to be deleted. A failed hook is not retried."""

    race_id: int
    showed_up: list[str]
    now: datetime


class ResultsRevised(Struct, frozen=True):
    """A player's stored results may disagree with what follows from them, as after a strike.

    A hook for this works from the tables, and changes nothing if all is in order. A feature that
    hooks `ResultsStored` or `PlacesStored` must hook this too.
    """

    player_id: str
    race_id: int | None
    """None stands for all of the player's attempts at challenges."""
    in_challenge: bool
    now: datetime


RaceFact: TypeAlias = ResultsStored | PlacesStored | LobbyClosing | ResultsRevised
RunHooks: TypeAlias = Callable[[Connection, RaceFact], None]


class HookFailed(Exception):
    """Hides the cause from `Database`, which would take some errors in SQL for an outage."""

    def __init__(self, function: HookFunction[Any]) -> None:
        super().__init__(name_of(function))
        self.function = function


class ResultHooks:
    def __init__(self, hooks: Hooks, failures: Failures) -> None:
        self._hooks, self._failures = hooks, failures

    async def commit(self, write: Callable[[RunHooks], Awaitable[None]]) -> None:
        """Calls `write` until its transaction succeeds, leaving out hooks that keep failing."""
        failed: dict[HookFunction[Any], int] = {}
        while True:
            skipped = {function for function, count in failed.items() if count == _MAX_TRIES}
            try:
                return await write(partial(self._run, skipped=skipped))
            except HookFailed as failure:
                failed[failure.function] = failed.get(failure.function, 0) + 1
                if failed[failure.function] == _MAX_TRIES:
                    self._failures.report("hook", str(failure))
                else:  # A conflict with another node, or an outage, is no fault of the hook.
                    logger.warning("the hook %s raised, so the commit is tried again", failure)

    async def catch_up(self, database: Database, clock: Clock) -> None:
        """Runs the hooks for the races that they have missed, in one transaction for each."""
        for race_id in await database.read(_pending_races):
            try:
                await database.write(self._revise, race_id, clock.now())
            except HookFailed as failure:
                self._failures.report("hook", str(failure))

    def _run(
        self, connection: Connection, fact: RaceFact, skipped: Collection[object] = ()
    ) -> None:
        for function in self._hooks.of(fact):
            if function in skipped:
                for race_id in _races_of(fact):
                    _forget_pending(connection, race_id)
                    connection.execute(insert(pending_hooks), {"race_id": race_id})
                continue
            try:
                function(connection, fact)
                check_not_aborted(connection)
            except Exception as error:
                raise HookFailed(function) from error

    def _revise(self, connection: Connection, race_id: int, now: datetime) -> None:
        stored = connection.execute(select(results).filter_by(race_id=race_id)).all()
        for result in stored:
            lock_result(connection, result)
        _forget_pending(connection, race_id)
        for result in stored:
            in_challenge = result.challenge_id is not None
            self._run(connection, ResultsRevised(result.player_id, race_id, in_challenge, now))


def _races_of(fact: RaceFact) -> Collection[int | None]:
    if isinstance(fact, ResultsStored):
        return {result.race_id for result in fact.results}
    return fact.races if isinstance(fact, PlacesStored) else [fact.race_id]


def _pending_races(connection: Connection) -> Sequence[int]:
    """Picks at random, so that races whose hooks keep failing hold up no others."""
    some = select(pending_hooks.c.race_id).order_by(func.random()).limit(_MAX_RACES_PER_CATCH_UP)
    return connection.scalars(some).all()


def _forget_pending(connection: Connection, race_id: int | None) -> None:
    connection.execute(delete(pending_hooks).filter_by(race_id=race_id))
