"""Removes guests who never played and have stayed away."""

import logging
from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Final

from samedeal_server.common.clock import Clock
from samedeal_server.db.database import Database
from samedeal_server.features.players.cleanup_queries import (
    mark_all_seen,
    remove_if_unused,
    unused_guests,
)
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.registry import Rooms

logger = logging.getLogger(__name__)

UNUSED_GUEST_LIFE: Final = timedelta(days=90)
_PLAYERS_PER_WRITE: Final = 200  # Small writes let the journal commit in between.


async def remove_unused_guests(
    clock: Clock, database: Database, rooms: Rooms, journal: Journal
) -> None:
    now = clock.now()
    # A socket signs in only once, however long it lasts, and may take a seat at any moment.
    connected = {c.player.id for room in rooms for c in room.audience if c.player}
    for ids in _in_batches(list(connected)):
        await database.write(mark_all_seen, ids, now)
    await journal.stored()  # Someone who has just left may have a seat that is not stored yet.

    removed, unseen_since = 0, now - UNUSED_GUEST_LIFE
    for ids in _in_batches(await database.read(unused_guests, unseen_since)):
        removed += await database.write(remove_if_unused, ids, unseen_since)
    if removed:
        logger.info("removed %d guests who never played", removed)


def _in_batches(ids: Sequence[str]) -> Iterator[Sequence[str]]:
    for start in range(0, len(ids), _PLAYERS_PER_WRITE):
        yield ids[start : start + _PLAYERS_PER_WRITE]
