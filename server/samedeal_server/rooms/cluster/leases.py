"""Noticing that a node has stopped, and retiring it.

No clocks are compared. A node commits every second, and each other node counts how many of its own
looks, a second apart, have found the same batch number. Looks made while play is paused do not
count, so an outage that stops everyone retires nobody.
"""

import logging
from typing import Final

from samedeal_server.common.clock import Clock
from samedeal_server.db.database import Database
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.store.nodes import Lease, leases, retire

logger = logging.getLogger(__name__)

LEASE_SECONDS: Final = 5


class LeaseWatch:
    def __init__(self, clock: Clock, database: Database, journal: Journal) -> None:
        self._clock, self._database, self._journal = clock, database, journal
        self._looks: dict[Lease, int] = {}

    async def look(self) -> None:
        journal, before = self._journal, self._looks
        self._looks = {}
        if journal.is_paused:
            return
        found = await self._database.read(leases)
        self._looks = {
            lease: before.get(lease, 0) + 1 for lease in found if lease.node_id != journal.node.id
        }
        for lease, looks in self._looks.items():
            if looks >= LEASE_SECONDS and await self._database.write(
                retire, lease, self._clock.now()
            ):
                logger.warning("node %s has stopped; its races go on elsewhere", lease.node_id)
