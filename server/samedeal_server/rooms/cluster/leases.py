"""Notices that another node has stopped, and retires it.

No clocks are compared. A node commits every second, and each other node counts how many of its own
checks, a second apart, have found the same batch number. Checks made while play is paused do not
count, so an outage that stops everyone retires nobody.
"""

import logging
from typing import Final

from samedeal_server.db.database import Database
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.store.nodes import Lease, leases, retire

logger = logging.getLogger(__name__)

LEASE_SECONDS: Final = 5


class LeaseWatch:
    def __init__(self, database: Database, journal: Journal) -> None:
        self._database, self._journal = database, journal
        self._checks: dict[Lease, int] = {}

    async def check(self) -> None:
        journal, before = self._journal, self._checks
        self._checks = {}
        if journal.is_paused:
            return
        found = await self._database.read(leases)
        self._checks = {
            lease: before.get(lease, 0) + 1 for lease in found if lease.node_id != journal.node.id
        }
        for lease, checks in self._checks.items():
            if checks >= LEASE_SECONDS and await self._database.write(retire, lease):
                logger.warning("node %s has stopped; its races go on elsewhere", lease.node_id)
