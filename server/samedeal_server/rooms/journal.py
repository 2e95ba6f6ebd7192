"""Group commit: one transaction stores what all rooms have done since the last one.

A room changes in memory at once and hands the change to the journal. Whatever it then sends waits
in `after_commit` until that change is stored, so nobody sees what a crash could undo. A commit that
fails is tried again until it succeeds, with the play clock paused meanwhile. Memory therefore never
has to be rolled back.
"""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Final, TypeVar

from samedeal_server.common.clock import Clock, PlayClock
from samedeal_server.common.metrics import Metrics
from samedeal_server.db.database import Database, DatabaseUnavailable, Fenced
from samedeal_server.race.events import Event
from samedeal_server.race.record import ENTRY_SIZE
from samedeal_server.race.seat import Seat
from samedeal_server.rooms.store.lease import Node
from samedeal_server.rooms.store.log import LOG_ENTRY, commit_batch
from samedeal_server.rooms.store.result_hooks import ResultHooks

T = TypeVar("T")
logger = logging.getLogger(__name__)

_COMMIT_SPACING: Final = 0.01  # A commit costs as much CPU as a dozen moves.
_RETRY_AFTER: Final = 0.25
_STALLED_AFTER: Final = 2.0
_NO_DATABASE: Final = "the database"


@dataclass(slots=True)
class _Batch:
    actions: bytearray = field(default_factory=bytearray)
    events: list[Event] = field(default_factory=list)
    waiting: list[tuple[Callable[[Any], object], Any]] = field(default_factory=list)
    opened_at: float = field(default_factory=time.perf_counter)


class Journal:
    def __init__(
        self, database: Database, node: Node, clock: Clock, metrics: Metrics, hooks: ResultHooks
    ) -> None:
        self.node = node
        self.metrics = metrics
        self.play_clock = PlayClock(clock, node.clock_ms)
        self.committed = 0
        """Counts the batches that this epoch has stored."""
        self.is_paused = False
        """While this is true, nothing may be played and the play clock stands still."""
        self._paused_for: set[str] = set()
        self._is_finished = False
        self._database = database
        self._clock = clock
        self._hooks = hooks
        self._open: _Batch | None = None
        self._newest: _Batch | None = None  # This batch is open, or is being committed.
        self._has_work = asyncio.Event()

    def log_action(self, race_id: int, seat: Seat) -> None:
        """Adds the seat's latest action to the open batch."""
        entry = seat.record[-ENTRY_SIZE:]
        self._batch().actions += LOG_ENTRY.pack(race_id, seat.number, seat.moves, entry)

    def log_events(self, events: list[Event]) -> None:
        self._batch().events += events

    def tick(self) -> None:
        """Opens a batch, so that the play clock is stored even if nothing else has happened."""
        if not self.is_paused:
            self._batch()

    async def stored_clock(self) -> int:
        """Reads the play clock, and returns once no crash can set it back behind that reading."""
        reading = self.play_clock.now()
        self._batch()
        await self.stored()
        return reading

    def pause(self, cause: str, why: str) -> None:
        """Pauses play until `resume` is called for every cause. `why` goes in the log."""
        if cause not in self._paused_for:
            logger.warning("play is paused: %s", why)
        self._paused_for.add(cause)
        self.is_paused = True
        self.play_clock.pause()

    def resume(self, cause: str) -> None:
        if cause in self._paused_for:
            self._paused_for.remove(cause)
            logger.info("%s is back", cause)
            if not self._paused_for:
                self.is_paused = False
                self.play_clock.resume()

    async def finish(self) -> None:
        """Pauses for good, and commits for the last time."""
        self._paused_for.add("stopping")
        self.is_paused = True
        self.play_clock.pause()
        try:
            if not self._is_finished:
                await self.stored_clock()
        finally:
            self._is_finished = True

    def after_commit(self, callback: Callable[[T], object], argument: T) -> None:
        """Calls back, in the order asked, once all that is logged so far is stored."""
        if self._newest is None:
            callback(argument)
        else:
            self._newest.waiting.append((callback, argument))

    async def stored(self) -> None:
        done = asyncio.Event()
        self.after_commit(asyncio.Event.set, done)
        await done.wait()

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        self.play_clock.resume()
        while await self._has_work.wait() and not self._is_finished:
            self._has_work.clear()
            batch, self._open = self._batch(), None
            next_at = loop.time() + _COMMIT_SPACING
            began = time.perf_counter()
            await self._commit(batch)
            self.metrics.note_commit(time.perf_counter() - began)
            self.committed += 1
            for callback, argument in batch.waiting:
                try:
                    callback(argument)
                except Exception:
                    logger.exception("a client could not be told what was stored")
                    self.metrics.note_failure("room")
            if count := len(batch.actions) // LOG_ENTRY.size:
                self.metrics.note_actions(count, time.perf_counter() - batch.opened_at)
            self._newest = self._open
            if (pause := next_at - loop.time()) > 0:
                await asyncio.sleep(pause)

    def _batch(self) -> _Batch:
        if self._open is None:
            self._open = self._newest = _Batch()
            self._has_work.set()
        return self._open

    async def _commit(self, batch: _Batch) -> None:
        commit = partial(
            commit_batch,
            node=self.node,
            batch=self.committed + 1,
            clock_ms=self.play_clock.now(),
            now=self._clock.now(),
            actions=bytes(batch.actions),
            events=batch.events,
        )
        overdue = asyncio.get_running_loop().call_later(
            _STALLED_AFTER, self.pause, _NO_DATABASE, "the database is not answering"
        )
        try:
            while True:
                try:
                    await self._hooks.commit(
                        lambda hooks: self._database.write_next(partial(commit, run_hooks=hooks))
                    )
                    break
                except DatabaseUnavailable as error:
                    self.pause(_NO_DATABASE, str(error))
                    await asyncio.sleep(_RETRY_AFTER)
        except Fenced:
            self._is_finished = True
            raise
        finally:
            overdue.cancel()
        self.resume(_NO_DATABASE)
