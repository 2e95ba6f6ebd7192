"""Mounts the `evidence` feature on the server."""

from typing import Final

from samedeal_server.common.clock import Clock
from samedeal_server.common.failures import Failures
from samedeal_server.db.database import Database
from samedeal_server.db.hooks import Hook
from samedeal_server.features.evidence import queries
from samedeal_server.features.evidence.service import TIDY_EVERY, Evidence
from samedeal_server.features.feature import Feature
from samedeal_server.features.players.queries import PlayerDeleted
from samedeal_server.periodic import PeriodicTasks
from samedeal_server.rooms.store.result_hooks import ResultsRevised, ResultsStored
from samedeal_server.settings import Settings

_EXAMINE_SECONDS: Final = 30


async def start(
    tasks: PeriodicTasks, settings: Settings, clock: Clock, database: Database, failures: Failures
) -> Evidence:
    evidence = Evidence(clock, database, failures, enabled=settings.fair_play)
    tasks.every(_EXAMINE_SECONDS, evidence.examine_due)
    tasks.every(TIDY_EVERY.total_seconds(), evidence.tidy)
    return evidence


FEATURE: Final = Feature(
    start=start,
    hooks=[
        Hook(ResultsStored, queries.queue_results),
        Hook(ResultsRevised, queries.queue_if_missed),
        Hook(PlayerDeleted, queries.forget_player),
    ],
)
