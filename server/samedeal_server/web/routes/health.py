"""For load balancers and container health checks."""

from typing import Literal

from msgspec import Struct

from samedeal_server.web.endpoints import Call, Routes
from samedeal_server.web.errors import database_away

routes = Routes()


class Health(Struct):
    status: Literal["alive", "ready"]


@routes.get("/healthz")
async def alive() -> Health:
    """Succeeds while the process answers."""
    return Health("alive")


@routes.get("/readyz")
async def ready(call: Call) -> Health:
    """Succeeds while the server can host races."""
    if call.site.journal.stalled:
        raise database_away()
    return Health("ready")
