"""The routes that load balancers and containers use as health checks."""

from typing import Literal

from msgspec import Struct

from samedeal_server.common.errors import play_is_paused
from samedeal_server.rooms.journal import Journal
from samedeal_server.web.endpoints import Routes

routes = Routes("health")


class Health(Struct):
    status: Literal["alive", "ready"]


@routes.get("/healthz")
async def alive() -> Health:
    """Succeeds while the process answers."""
    return Health("alive")


@routes.get("/readyz")
async def ready(journal: Journal) -> Health:
    """Succeeds while the server can host races."""
    if journal.is_paused:
        raise play_is_paused()
    return Health("ready")
