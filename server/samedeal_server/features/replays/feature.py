"""Mounts the `replays` feature on the server."""

from typing import Final

from samedeal_server.common.limits import Limits
from samedeal_server.features.feature import Feature
from samedeal_server.features.replays import routes
from samedeal_server.features.replays.service import Replays


async def start(limits: Limits) -> Replays:
    return Replays(limits)


FEATURE: Final = Feature(routes=[routes.routes], start=start)
