"""Has a backup made whenever one is due and no other node is making it."""

import asyncio
import logging
import math
import sys
from datetime import datetime
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Final

import msgspec

from samedeal_server.common.clock import Clock
from samedeal_server.db.database import Database
from samedeal_server.db.disk import MEGABYTE
from samedeal_server.features.backups import worker
from samedeal_server.features.backups.folder import (
    backups_in,
    job_for,
    remove_abandoned_draft,
    schedule_of,
)
from samedeal_server.features.backups.queries import (
    claim_backup,
    end_attempt,
    has_players,
    read_state,
)
from samedeal_server.features.backups.rules import BackupJob, BackupName, BackupState
from samedeal_server.rooms.store.lease import Node
from samedeal_server.settings import Settings

logger = logging.getLogger(__name__)

RETRY_MINUTES: Final = 15
_LONGEST_HOURS: Final = 6
_COMMAND: Final = (sys.executable, "-P", "-m", worker.__name__)


class Backups:
    def __init__(
        self, settings: Settings, folder: Path, clock: Clock, database: Database, node: Node
    ) -> None:
        self._settings, self._folder, self._schedule = settings, folder, schedule_of(settings)
        self._clock, self._database, self._node = clock, database, node
        self._retry_at = -math.inf
        self._attempting = asyncio.Lock()
        self.state: BackupState | None = None
        """Holds what the database last said, whichever node made the backup."""

    def is_overdue(self) -> bool:
        return self.state is not None and self._schedule.is_overdue(self.state, self._clock.now())

    async def warn_if_data_lost(self) -> None:
        """Tells the log, since an empty database has no moderator to see the console."""
        found = await asyncio.to_thread(backups_in, self._folder)
        if found and not await self._database.read(has_players):
            logger.warning(
                "the database is empty, but %s has backups; if its data was lost, stop the server "
                "and run `samedeal-server restore --replace`",
                self._folder,
            )

    async def warn_if_overdue(self) -> None:
        self.state = await self._database.read(read_state)
        if self.is_overdue():
            logger.warning("the backup to %s is overdue", self._folder)

    async def make_if_due(self) -> None:
        async with self._attempting:
            await asyncio.to_thread(remove_abandoned_draft, self._folder)
            self.state = state = await self._database.read(read_state)
            last, now = state.made_at if state else None, self._clock.now()
            if self._clock.monotonic() < self._retry_at or not await self._is_due(state, now):
                return
            if claimed := await self._database.write(claim_backup, self._node, last, now):
                await self._attempt(job_for(self._settings, self._folder, claimed, now))
                self.state = await self._database.read(read_state)

    async def _is_due(self, state: BackupState | None, now: datetime) -> bool:
        if state is None:
            # An empty database may be standing in for a lost one, whose backup must stay newest.
            return await self._database.read(has_players)
        if state.node_id not in (None, self._node.id):
            return False
        if state.error or not state.made_at or self._schedule.is_due(state, now):
            return True
        if self._settings.redis:
            return False  # The last backup may be on another machine.
        # A new container may have come with a new, empty volume.
        last = BackupName(state.made_at, state.database_id)
        return last not in await asyncio.to_thread(backups_in, self._folder)

    async def _attempt(self, job: BackupJob) -> None:
        # This is set first, so that not even an outage of the database brings a run of attempts.
        self._retry_at = self._clock.monotonic() + 60 * RETRY_MINUTES
        try:
            async with asyncio.timeout(3600 * _LONGEST_HOURS):
                answer = await _run_worker(job)
        except TimeoutError:
            answer = f"it took over {_LONGEST_HOURS} hours; check the disk and the processor's load"
        except OSError as error:
            answer = f"its process could not start: {error}"
        if isinstance(answer, int):
            self._retry_at = -math.inf
            logger.info("saved %s, of %.1f MB", self._folder / str(job.name), answer / MEGABYTE)
        else:
            logger.error("the backup failed, and will be tried again: %s", answer)
        await self._database.write(end_attempt, self._node, job.name.made_at, answer)


async def _run_worker(job: BackupJob) -> int | str:
    """Returns the backup's size, or why it failed. Cancelling this ends the process at once."""
    # The event loop's own way to start a process would hold up moves while it forks.
    process = await asyncio.to_thread(lambda: Popen(_COMMAND, stdin=PIPE, stdout=PIPE, bufsize=0))
    try:
        return await asyncio.to_thread(_exchange, process, job)
    finally:
        await asyncio.to_thread(_clean_up, process, job)


def _exchange(process: Popen[bytes], job: BackupJob) -> int | str:
    assert process.stdin is not None
    assert process.stdout is not None
    process.stdin.write(msgspec.json.encode(job) + b"\n")
    if not (output := process.stdout.read()):
        return f"its process ended with status {process.wait()}; see the server's log"
    answer: int | str = msgspec.json.decode(output, type=int | str)
    return answer


def _clean_up(process: Popen[bytes], job: BackupJob) -> None:
    with process:  # Leaving the block closes the pipes and waits.
        process.kill()
    remove_abandoned_draft(Path(job.folder))
