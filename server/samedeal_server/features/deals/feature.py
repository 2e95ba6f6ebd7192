"""Mounts the `deals` feature on the server."""

from functools import partial
from itertools import product
from typing import Final

from prometheus_client import Gauge

from samedeal_engine.rules import GAMES
from samedeal_engine.solver.proof import GRADES
from samedeal_server.common.metrics import Metrics
from samedeal_server.db.database import Database
from samedeal_server.features.deals.reserve import DealReserve
from samedeal_server.features.deals.service import DealPool
from samedeal_server.features.feature import Feature
from samedeal_server.periodic import PeriodicTasks
from samedeal_server.rooms.store.lease import Node


async def start(
    tasks: PeriodicTasks, database: Database, node: Node, pool: DealPool, metrics: Metrics
) -> DealReserve:
    """Fills the pool, which `app.py` has already made because rooms depend on it."""
    await pool.load()
    tasks.every(1, pool.run)
    tasks.every(1, pool.serve_waiting)
    depth = Gauge(
        "samedeal_pool_deals", "Fresh deals", ["game", "grade"], registry=metrics.registry
    )
    for game, grade in product(GAMES, GRADES):
        depth.labels(game, grade).set_function(partial(pool.depth, game, grade))
    return DealReserve(database, node, pool)


FEATURE: Final = Feature(start=start)
